//! The cache of prepared clips.

mod common;

use clips::{PreparedClip, Recipe};
use common::*;
use datasets::{Cache, Dataset, Entry, PreparedSet, SceneOptions, Source};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use tempfile::tempdir;

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn through(cache: &Cache, source: &Source, recipe: &Recipe) -> PreparedClip {
    cache.prepare(source, recipe).unwrap().load().unwrap().into_owned()
}

#[test]
fn an_entry_is_used_and_a_damaged_one_is_rebuilt() {
    let (data, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let [a, b] = [2, 3]
        .map(|frames| open(&write(data.path().join(format!("{frames}.mat")), mat(&video(frames)))));
    let cached = |source| through(&Cache::new(folder.path()), source, &recipe());
    cached(&b);
    let of_b = fs::read(&entries(folder.path())[0]).unwrap();
    fs::remove_dir_all(folder.path()).unwrap();
    assert_eq!(cached(&a), a.prepare(recipe().storage()).unwrap());

    // Only an entry that is really read can make one clip come back as another.
    let entry = write(&entries(folder.path())[0], &of_b);
    assert_eq!(cached(&a), b.prepare(recipe().storage()).unwrap());
    let mut flipped = of_b.clone();
    flipped[100] ^= 1;
    for damaged in [&flipped[..], &of_b[..50], &[]] {
        write(&entry, damaged);
        assert_eq!(cached(&a), a.prepare(recipe().storage()).unwrap());
    }
}

#[test]
fn a_changed_clip_is_read_again_even_with_the_same_size_and_time() {
    let (data, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let cache = Cache::new(folder.path());
    let path = write(data.path().join("clip.bin"), bin(&video(2)));
    let before = through(&cache, &open(&path), &recipe());
    let time = fs::metadata(&path).unwrap().modified().unwrap();
    write(&path, bin(&(video(2) / 2)));
    File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();

    let after = through(&cache, &open(&path), &recipe());
    assert_ne!(after, before);
    assert_eq!(after, open(&path).prepare(recipe().storage()).unwrap());
}

#[test]
fn the_scene_and_the_recipe_are_part_of_the_key() {
    let (data, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let path = write(data.path().join("clip.mat"), mat(&video(2)));
    let other_unit =
        Source::open(&path, &SceneOptions { depth_unit: Some(0.002), ..utd_camera() }).unwrap();
    let denser = Recipe::of_frames(4, 1024);
    for (source, recipe) in [(open(&path), recipe()), (other_unit, recipe()), (open(&path), denser)]
    {
        let cached = through(&Cache::new(folder.path()), &source, &recipe);
        assert_eq!(cached, source.prepare(recipe.storage()).unwrap());
    }
    assert_eq!(entries(folder.path()).len(), 3);
}

#[test]
fn an_entry_that_is_deleted_during_a_run_is_made_again() {
    let (data, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let source = open(&write(data.path().join("clip.mat"), mat(&video(2))));
    let stored = Cache::new(folder.path()).prepare(&source, &recipe()).unwrap();
    fs::remove_dir_all(folder.path()).unwrap();
    assert_eq!(*stored.load().unwrap(), source.prepare(recipe().storage()).unwrap());

    fs::remove_dir_all(folder.path()).unwrap();
    write(source.path(), mat(&video(3)));
    assert!(stored.load().unwrap_err().to_string().contains("has changed during the run"));
}

#[test]
fn a_prepared_set_moves_and_keeps_its_protocols_without_the_recordings() {
    let folder = tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    for subject in 1..=7 {
        write(at(&format!("raw/a01_s0{subject}_e01_sdepth.mat")), mat(&video(subject)));
    }
    let raw = Dataset::open(at("raw"), &Default::default()).unwrap();
    let set = PreparedSet::begin(at("set")).unwrap();
    let clips: Vec<_> =
        raw.entries().iter().map(|e| set.cache().prepare(&e.source, &recipe()).unwrap()).collect();
    set.finish(&raw, &clips).unwrap();
    let expected = clips[6].load().unwrap().into_owned();
    assert!(PreparedSet::begin(at("raw")).is_err());
    fs::remove_dir_all(at("raw")).unwrap();
    fs::rename(at("set"), at("moved")).unwrap();

    let split =
        Dataset::open(at("moved"), &Default::default()).unwrap().split(Some("first-five")).unwrap();
    assert_eq!(Entry::subjects(&split.test), ["6", "7"]);
    assert_eq!(through(&Cache::none(), &split.test[1].source, &recipe()), expected);
    let denser = Cache::none().prepare(&split.test[1].source, &Recipe::of_frames(4, 1024));
    assert!(denser.unwrap_err().to_string().contains("this model needs 1024 random points"));
    assert!(Dataset::open(at("moved"), &utd_camera()).is_err());
}
