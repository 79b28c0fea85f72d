//! Reads each input as the kind of file that `KIND` names. Errors are fine; `./run` looks for
//! panics, hangs and exhausted memory.
#![no_main]

use clips::{Form, PreparedClip, Recipe, Voxels};
use datasets::{Dataset, SceneOptions, Source};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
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
        "bvh" => {
            let motion = bodies::Motion::from_bvh(str::from_utf8(bytes)?)?;
            let rng = &mut ChaCha8Rng::from_seed([0; 32]);
            let poses = bodies::Repertoire::of([&motion]).ok_or("no poses")?;
            bodies::Snapshot::random(&poses, rng);
            return Ok(());
        }
        "csv" => "clips.csv",
        "toml" => "dataset.toml",
        "camera" => "camera.json",
        "json" => "prepared.json",
        "zip" => "nturgbd_depth_s001.zip",
        "yaml" => {
            let camera = folder.join("lens.yaml");
            fs::write(&camera, bytes)?;
            let scene = SceneOptions {
                camera: Some(camera),
                depth_unit: Some(0.001),
                ..Default::default()
            };
            return use_clip(&Source::open(folder.join("wave/1.npy"), &scene)?);
        }
        kind => {
            let path = folder.join("clip").with_extension(kind);
            fs::write(&path, bytes)?;
            // The topics of the bags among the seeds, of which one has several.
            let topics: &[_] = match kind {
                "bag" | "db3" | "mcap" => &[None, Some("radar/points"), Some("camera/depth/image")],
                _ => &[None],
            };
            for topic in topics {
                let scene = SceneOptions { topic: topic.map(Into::into), ..Default::default() };
                drop(use_clip(&Source::open(&path, &scene)?));
            }
            return Ok(());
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

fn recipes() -> [Recipe; 3] {
    let voxels = Voxels { size: 0.035, augment_first: false };
    let form = Form::Ranks(clips::RankForm { appearance_frames: 1, voxels });
    let channels = clips::Channels::new(["velocity"]).unwrap();
    let sensing = clips::Sensing { channels, level: true, declutter: true };
    [
        Recipe::of_frames(2, 4),
        Recipe { form, ..Recipe::of_frames(5, 4) },
        Recipe { sensing, ..Recipe::of_frames(3, 4) },
    ]
}
