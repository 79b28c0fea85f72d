//! Reads each input as the kind of file that `KIND` names. Errors are fine; `./run` looks for
//! panics, hangs and exhausted memory.
#![no_main]

use clips::{Form, PreparedClip, Recipe, Voxels};
use datasets::{Dataset, SceneOptions, Source};
use std::error::Error;
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};
use tempfile::TempDir;

/// The camera of the readers' test files.
const CAMERA: &str = r#"{"width": 20, "height": 18, "depth_scale": 1000, "intrinsic_matrix": [10,0,0,0,10,0,0,0,1]}"#;

static KIND: LazyLock<String> = LazyLock::new(|| env::var("KIND").expect("KIND is set"));
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("camera.json"), CAMERA).unwrap();
    fs::create_dir(folder.path().join("wave")).unwrap();
    let clip = include_bytes!("../../tests/files/depth.npy");
    fs::write(folder.path().join("wave/1.npy"), clip).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(read(bytes, FOLDER.path())));

fn read(bytes: &[u8], folder: &Path) -> Result<(), Box<dyn Error>> {
    let name = match KIND.as_str() {
        "prepared" => {
            let checksum = xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes();
            return draw(&PreparedClip::from_bytes(&[bytes, &checksum].concat())?);
        }
        "csv" => "clips.csv",
        "toml" => "dataset.toml",
        "camera" => "camera.json",
        "json" => "prepared.json",
        "zip" => "nturgbd_depth_s001.zip",
        kind => {
            let path = folder.join("clip").with_extension(kind);
            fs::write(&path, bytes)?;
            return use_clip(&Source::open(path, &SceneOptions::default())?);
        }
    };
    fs::write(folder.join(name), bytes)?;
    let dataset = Dataset::open(folder, &SceneOptions::default())?;
    for name in dataset.splits() {
        drop(dataset.split(Some(name))?.fold(1, 2));
    }
    dataset.entries().iter().try_for_each(|entry| use_clip(&entry.source))
}

fn use_clip(source: &Source) -> Result<(), Box<dyn Error>> {
    // Without regard to the camera, so that frames of any size are decoded.
    source.for_each_stored_frame(|_| Ok(()))?;
    recipes().iter().try_for_each(|recipe| draw(&source.prepare(recipe.storage())?))
}

fn draw(clip: &PreparedClip) -> Result<(), Box<dyn Error>> {
    recipes().iter().for_each(|recipe| drop(recipe.input(clip, 0)));
    Ok(())
}

fn recipes() -> [Recipe; 2] {
    let voxels = Voxels { size: 0.035, augment_first: false };
    let form = Form::Ranks(clips::RankForm { appearance_frames: 1, voxels });
    [Recipe::of_frames(2, 4), Recipe { form, ..Recipe::of_frames(5, 4) }]
}
