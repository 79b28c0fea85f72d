//! Files that claim more than they hold or than the limits allow, and recordings that are long.

mod common;

use common::{mat_of, npy, open, recipe, variable, video, write, zip};
use datasets::{Cache, Dataset, Frame, Source};
use std::fs::{self, File};
use std::path::Path;
use tempfile::tempdir;

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)).unwrap()
}

fn frames_in(source: &Source) -> recordings::Result<usize> {
    let mut frames = 0;
    let count = |_: Frame| {
        frames += 1;
        Ok(())
    };
    source.for_each_stored_frame(count).map(|()| frames)
}

#[track_caller]
fn assert_refused(name: &str, bytes: &[u8], expected: &str) {
    let folder = tempdir().unwrap();
    let message =
        frames_in(&open(&write(folder.path().join(name), bytes))).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(expected), "{message}");
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

#[test]
fn numpy_headers() {
    for (shape, expected) in [
        ("(1000000, 18, 20)", "cut short"),
        ("(4000000000, 18, 20)", "frames are past the limit"),
        ("(1, 4000000000, 4000000000)", "past the limit"),
        ("(9000000000, 9000000000, 9000000000)", "past the limit"),
        ("(240, 320, 100000)", "interleaved"),
        ("(1000, 0, 30)", "no size"),
        (&"(".repeat(20_000), "header is damaged"),
    ] {
        assert_refused("clip.npy", &npy("<u2", shape, &[]), expected);
    }
    // Under the limit as it is stored, but not once it is widened.
    assert_refused("clip.npy", &npy("<i2", "(240, 320, 3000)", &[]), "interleaved");
}

#[test]
fn an_hdf5_chunk_that_claims_gigabytes() {
    let mut bytes = fixture("hdf5.mat");
    // A node of the chunk index has 24 bytes before its first chunk's size.
    let node = bytes.windows(5).position(|window| window == b"TREE\x01").unwrap();
    bytes[node + 27] = 0xff;
    assert_refused("clip.mat", &bytes, "claims more");
}

#[test]
fn an_hdf5_array_whose_chunks_were_never_written() {
    let shape = |frames: u64| [frames, 20, 18].map(u64::to_le_bytes).concat();
    let longer = |bytes: Vec<u8>| replaced(&bytes, &shape(3), &shape(1_000_000));
    // Its size, and then its largest size.
    assert_refused("clip.mat", &longer(longer(fixture("hdf5.mat"))), "claims more data");
}

#[test]
fn a_tiff_page_that_is_larger_than_its_data_could_be() {
    let side = |tag: u16, size: u16| [tag, 3, 1, 0, size].map(u16::to_le_bytes).concat();
    let bytes = replaced(&fixture("lzw.tif"), &side(256, 20), &side(256, 60_000));
    let bytes = replaced(&bytes, &side(257, 18), &side(257, 500));
    assert_refused("clip.tif", &replaced(&bytes, &side(278, 18), &side(278, 500)), "claims more");
}

#[test]
fn tiffs_that_would_pass_for_other_depths_or_fewer_frames() {
    let zero_is = |colour: u16| [262, 3, 1, 0, colour].map(u16::to_le_bytes).concat();
    assert_refused("clip.tif", &replaced(&fixture("lzw.tif"), &zero_is(1), &zero_is(0)), "white");

    let mut file = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut page = encoder.new_image::<tiff::encoder::colortype::Gray16>(2, 2).unwrap();
    let description = "ImageJ=1.54f\nimages=9000\n";
    page.encoder().write_tag(tiff::tags::Tag::ImageDescription, description).unwrap();
    page.write_data(&[1000; 4]).unwrap();
    assert_refused("clip.tif", file.get_ref(), "ImageJ");
}

#[test]
fn zip_members_that_share_their_bytes() {
    let values = npy("<u2", "(1, 20, 25)", &[1; 1000]);
    let bytes = zip([("a.npy".into(), values.clone()), ("b.npy".into(), vec![0; 77])]);
    let entry = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    let mut shared = bytes.clone();
    shared[entry + 20..][..4].copy_from_slice(&(values.len() as u32).to_le_bytes());
    assert_refused("clip.npz", &shared, "claim more than the zip holds");
}

#[test]
fn a_mat_array_that_runs_on_into_the_next() {
    let (whole, cut) = (variable("depth", &video(2), false), 240 * 320 * 2);
    let length = (whole.len() - 8 - cut) as u32;
    let short = [&whole[..4], &length.to_le_bytes(), &whole[8..whole.len() - cut]].concat();
    let bytes = mat_of(&[short, variable("other", &video(2), false)]);
    assert_refused("clip.mat", &bytes, "does not match its dimensions");
}

#[test]
fn ply_elements_that_take_no_bytes() {
    let elements: String = (0..2000).map(|n| format!("element e{n} 30000000\n")).collect();
    let header = format!("ply\nformat binary_little_endian 1.0\n{elements}end_header\n");
    assert_refused("frame.ply", header.as_bytes(), "no vertices");
}

#[test]
fn huge_files_are_not_read() {
    let folder = tempdir().unwrap();
    for name in ["frame.png", "frame.ply", "frame.pcd", "clips.csv"] {
        File::create(folder.path().join(name)).unwrap().set_len(1 << 36).unwrap();
        let error = match name {
            "clips.csv" => Dataset::open(folder.path(), &Default::default()).map(drop),
            _ => frames_in(&open(&folder.path().join(name))).map(drop).map_err(Into::into),
        };
        assert!(error.unwrap_err().to_string().contains("past the limit"), "{name}");
    }
}

#[test]
fn a_stretch_is_found_without_reading_what_comes_before() {
    // 150 GB of holes, which no test would wait for.
    let (folder, frames) = (tempdir().unwrap(), 1_000_000);
    let header = npy("<u2", &format!("({frames}, 240, 320)"), &[]);
    let file = File::options().append(true).open(write(folder.path().join("day.npy"), &header));
    file.unwrap().set_len(header.len() as u64 + frames * 240 * 320 * 2).unwrap();
    write(folder.path().join("clips.csv"), "path,label,start\nday.npy,wave,999997");
    let dataset = Dataset::open(folder.path(), &Default::default()).unwrap();
    assert_eq!(frames_in(&dataset.entries()[0].source).unwrap(), 3);
}

#[test]
fn stretches_of_a_changed_recording_are_prepared_again() {
    let folder = tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    write(at("data/day.bin"), common::bin(&video(4)));
    write(at("data/clips.csv"), "path,label,start,end\nday.bin,a,0,2\nday.bin,b,2,4");
    let dataset = Dataset::open(at("data"), &common::utd_camera()).unwrap();
    for frames in [video(4), video(5) * 2] {
        write(at("data/day.bin"), common::bin(&frames));
        for entry in dataset.entries() {
            let cached = Cache::new(at("cache")).prepare(&entry.source, &recipe()).unwrap();
            assert_eq!(*cached.load().unwrap(), entry.source.prepare(recipe().storage()).unwrap());
        }
    }
}
