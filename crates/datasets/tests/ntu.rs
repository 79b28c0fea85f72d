//! NTU RGB+D's layout and protocols, on synthetic frames under its names.

mod common;

use common::{png, write, zip};
use datasets::{Cache, Dataset, Entry};
use ndarray::Array2;
use tempfile::tempdir;

const MASKED: &str = "nturgb+d_depth_masked";

fn frame(depth: u16) -> Vec<u8> {
    png(Array2::from_shape_fn((424, 512), |(v, u)| if v < 9 && u < 9 { depth } else { 0 }).view())
}

#[test]
fn zips_and_folders_give_the_same_clips_and_say_how_partial_they_are() {
    let files = |root: &str, prefix: &str| {
        let clips = ["S001C001P001R001A043", "S001C002P003R002A001"];
        let frames = clips.into_iter().flat_map(|clip| [10, 1, 2].map(|number| (clip, number)));
        let file =
            |(clip, n): (_, u16)| (format!("{root}/{clip}/{prefix}-{n:08}.png"), frame(1000 * n));
        frames.map(file).collect::<Vec<_>>()
    };
    let folder = tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    write(at("masked/nturgbd_depth_masked_s001.zip"), zip(files(MASKED, "MDepth")));
    write(at("masked/nturgbd_rgb_s001.zip"), "not depth");
    write(at("full/nturgbd_depth_s001.zip"), zip(files("nturgb+d_depth", "Depth")));
    for (name, bytes) in files(MASKED, "MDepth") {
        write(at("unpacked/nturgbd_depth_masked_s001").join(name), bytes);
    }
    write(at(&format!("masked/{MASKED}/S001C001P001R001A043/MDepth-00000001.png")), frame(1000));

    for root in
        ["masked", "full", "unpacked", &format!("unpacked/nturgbd_depth_masked_s001/{MASKED}")]
    {
        assert!(Dataset::is_at(&at(root)));
        let split = Dataset::open(at(root), &Default::default()).unwrap().split(None).unwrap();
        assert_eq!((&*split.name, split.missing), ("xsub", 56_878));
        assert_eq!([&split.train, &split.test].map(Entry::labels), [["falling"], ["drink water"]]);
        let mut clip = split.train[0].source.read().unwrap();
        assert!(clip.frames.iter().map(|frame| frame[0][2].round()).eq([1.0, 2.0, 10.0]), "{root}");
        assert!((clip.frames[0][0][0] + 257.346 / 365.481).abs() < 1e-5);
        let cached = Cache::new(at("cache")).prepare(&split.train[0].source, &common::recipe());
        // Frames 3 to 9 are lost, and last as long as empty ones.
        clip.frames.splice(2..2, vec![Vec::new(); 7]);
        clip.fps = 30.0;
        assert_eq!(*cached.unwrap().load().unwrap(), common::recipe().prepare(&clip).unwrap());
    }

    std::fs::copy(at("full/nturgbd_depth_s001.zip"), at("masked/nturgbd_depth_s001.zip")).unwrap();
    let mixed = Dataset::open(at("masked"), &Default::default()).unwrap_err();
    assert!(mixed.to_string().contains("both masked and full"));
    write(at("full/nturgbd_depth_s002.zip"), &zip(files(MASKED, "Depth"))[..900]);
    let cut = Dataset::open(at("full"), &Default::default()).unwrap_err();
    assert!(cut.to_string().contains("nturgbd_depth_s002.zip: cut short"));
}

/// A person in one setup gives 60 actions, 3 cameras and 2 takes. Who is in which setup is made
/// up here, in the numbers that the official counts imply.
#[test]
fn all_114_480_names_split_as_the_official_counts() {
    let sittings = |count: usize, setups: &[u32], people: &[u32]| -> Vec<(u32, u32)> {
        let pairs =
            setups.iter().flat_map(|&setup| people.iter().map(move |&person| (setup, person)));
        pairs.take(count).collect()
    };
    let training = [1, 2, 4, 5, 8, 9, 13, 14, 15, 16, 17, 18, 19, 25, 27, 28, 31, 34, 35, 38];
    let sittings = [
        sittings(56, &[2, 4, 16], &training),
        sittings(56, &[1, 3, 17], &training),
        sittings(46, &[5, 7, 9, 11, 13], &[3, 6, 7, 10, 11, 12, 20, 36, 37, 40]),
        sittings(64, &[19, 21, 23, 25, 27, 29, 31], &[45, 46, 47, 49, 59, 70, 86, 98, 100, 103]),
        sittings(
            96,
            &[18, 20, 22, 24, 26, 28, 30, 32],
            &[41, 44, 48, 51, 60, 69, 87, 96, 99, 101, 104, 106],
        ),
    ];
    let names = sittings.concat().into_iter().flat_map(|(setup, person)| {
        (0..360).map(move |at| {
            let (camera, take, action) =
                (1 + at % 3, 1 + at / 3 % 2, 1 + at / 6 + if setup > 17 { 60 } else { 0 });
            let clip = format!("S{setup:03}C{camera:03}P{person:03}R{take:03}A{action:03}");
            (format!("{MASKED}/{clip}/MDepth-00000001.png"), Vec::new())
        })
    });
    let folder = tempdir().unwrap();
    write(folder.path().join("nturgbd_depth_masked.zip"), zip(names));
    let dataset = Dataset::open(folder.path(), &Default::default()).unwrap();
    for (name, expected) in [
        ("xsub", [63_360, 51_120, 120]),
        ("xset", [54_720, 59_760, 120]),
        ("xsub60", [40_320, 16_560, 60]),
        ("xview", [37_920, 18_960, 60]),
    ] {
        let split = dataset.split(Some(name)).unwrap();
        assert_eq!(
            [split.train.len(), split.test.len(), Entry::labels(&split.train).len()],
            expected
        );
        assert_eq!(split.missing, 0);
    }
}
