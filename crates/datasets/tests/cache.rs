//! The cache of prepared clips.

mod common;

use common::*;
use datasets::{Cache, SceneOptions, Source};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use tempfile::tempdir;

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn an_entry_is_used_and_a_damaged_one_is_rebuilt() {
    let (data, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let [a, b] = [2, 3]
        .map(|frames| open(&write(data.path().join(format!("{frames}.mat")), mat(&video(frames)))));
    let cached = |source| Cache::new(folder.path()).prepare(source, &recipe()).unwrap();
    cached(&b);
    let of_b = fs::read(&entries(folder.path())[0]).unwrap();
    fs::remove_dir_all(folder.path()).unwrap();
    assert_eq!(cached(&a), a.prepare(&recipe()).unwrap());

    // Only an entry that is really read can make one clip come back as another.
    let entry = write(&entries(folder.path())[0], &of_b);
    assert_eq!(cached(&a), b.prepare(&recipe()).unwrap());
    let mut flipped = of_b.clone();
    flipped[100] ^= 1;
    for damaged in [&flipped[..], &of_b[..50], &[]] {
        write(&entry, damaged);
        assert_eq!(cached(&a), a.prepare(&recipe()).unwrap());
    }
}

#[test]
fn a_changed_clip_is_read_again_even_with_the_same_size_and_time() {
    let (data, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let cache = Cache::new(folder.path());
    let path = write(data.path().join("clip.bin"), bin(&video(2)));
    let before = cache.prepare(&open(&path), &recipe()).unwrap();
    let time = fs::metadata(&path).unwrap().modified().unwrap();
    write(&path, bin(&(video(2) / 2)));
    File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();

    let after = cache.prepare(&open(&path), &recipe()).unwrap();
    assert_ne!(after, before);
    assert_eq!(after, open(&path).prepare(&recipe()).unwrap());
}

#[test]
fn the_scene_and_the_recipe_are_part_of_the_key() {
    let (data, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let path = write(data.path().join("clip.mat"), mat(&video(2)));
    let other_unit =
        Source::open(&path, &SceneOptions { depth_unit: Some(0.002), ..utd_camera() }).unwrap();
    let denser = clips::Recipe { stored_points: 128, ..recipe() };
    for (source, recipe) in [(open(&path), recipe()), (other_unit, recipe()), (open(&path), denser)]
    {
        let cached = Cache::new(folder.path()).prepare(&source, &recipe).unwrap();
        assert_eq!(cached, source.prepare(&recipe).unwrap());
    }
    assert_eq!(entries(folder.path()).len(), 3);
}
