//! One clip in every format that users bring. `benches/fixtures.py` writes those under `files/`.

mod common;

use approx::assert_abs_diff_eq;
use clips::Point;
use common::{npy, write};
use datasets::{Dataset, SceneOptions, Source};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::{TempDir, tempdir};

fn expected() -> Vec<Vec<Point>> {
    let point = |t: usize, at: usize| {
        let (v, u) = (at / 17, at % 17);
        let z = (1000 + 100 * t + 10 * v + u) as f32 / 1000.0;
        [u as f32 * z / 10.0, v as f32 * z / 10.0, z]
    };
    (0..3).map(|t| (0..17 * (t + 1)).map(|at| point(t, at)).collect()).collect()
}

/// Its camera knows the unit of depth, which must not be applied to clouds.
fn folder() -> TempDir {
    let camera = r#"{"width": 20, "height": 18, "depth_scale": 1000, "intrinsic_matrix": [10,0,0,0,10,0,0,0,1]}"#;
    let folder = tempdir().unwrap();
    write(folder.path().join("camera.json"), camera);
    folder
}

fn read(path: &Path) -> recordings::Result<Vec<Vec<Point>>> {
    Ok(Source::open(path, &SceneOptions::default())?.read()?.frames)
}

fn assert_is_the_clip(path: &Path) {
    let (found, expected) = (read(path).unwrap(), expected());
    assert!(found.iter().map(Vec::len).eq([17, 34, 51]), "{}", path.display());
    assert_abs_diff_eq!(
        found.concat().as_flattened(),
        expected.concat().as_flattened(),
        epsilon = 1e-5
    );
}

fn fixtures() -> Vec<(PathBuf, Vec<u8>)> {
    let paths =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files")).unwrap().flatten();
    paths.map(|entry| (entry.file_name().into(), fs::read(entry.path()).unwrap())).collect()
}

/// A frame as PCD and PLY files. Each has another value first, and the PCDs a point with no reading.
fn clouds(frame: &[Point]) -> Vec<(PathBuf, Vec<u8>)> {
    let rows: Vec<_> =
        frame.iter().map(|&[x, y, z]| [7.0, x, y, z]).chain([[f32::NAN; 4]]).collect();
    let text = |rows: &[[f32; 4]]| {
        rows.iter()
            .map(|[a, x, y, z]| format!("{a} {x} {y} {z}\r\n"))
            .collect::<String>()
            .into_bytes()
    };
    let by_field: Vec<_> =
        (0..4).flat_map(|c| rows.iter().flat_map(move |row| row[c].to_le_bytes())).collect();
    let packed = lzf::compress(&by_field).unwrap();
    let sizes = [packed.len(), by_field.len()].map(|size| (size as u32).to_le_bytes()).concat();
    let pcd = |data: &str, body: Vec<u8>| {
        let header = format!(
            "# a comment\nFIELDS i x y z\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\nWIDTH 1\nHEIGHT {}\nVIEWPOINT 5 5 5 1 0 0 0\nDATA {data}\n",
            rows.len()
        );
        (format!("{data}.pcd").into(), [header.into_bytes(), body].concat())
    };
    let ply = |format: &str, kind: &str, body: Vec<u8>| {
        let properties =
            ["i", "x", "y", "z"].map(|name| format!("property {kind} {name}\n")).concat();
        let header = format!(
            "ply\nformat {format} 1.0\nelement vertex {}\n{properties}end_header\n",
            frame.len()
        );
        (format!("{format}.ply").into(), [header.into_bytes(), body].concat())
    };
    let valid = &rows[..frame.len()];
    // A camera before the vertices, and a list in each, as photogrammetry programs write.
    let lines: String = frame.iter().map(|[x, y, z]| format!("{x} {y} 2 0 1 {z}\n")).collect();
    let with_lists = format!(
        "ply\nformat ascii 1.0\nelement camera 1\nproperty float x\nelement vertex {}\nproperty float x\nproperty float y\nproperty list uchar int views\nproperty float z\nend_header\n9\n{lines}",
        frame.len()
    );
    vec![
        ("lists.ply".into(), with_lists.into()),
        pcd("ascii", text(&rows)),
        pcd("binary", rows.as_flattened().iter().flat_map(|v| v.to_le_bytes()).collect()),
        pcd("binary_compressed", [sizes, packed].concat()),
        ply("ascii", "float", text(valid)),
        ply(
            "binary_little_endian",
            "float",
            valid.as_flattened().iter().flat_map(|v| v.to_le_bytes()).collect(),
        ),
        ply(
            "binary_big_endian",
            "double",
            valid.as_flattened().iter().flat_map(|&v| f64::from(v).to_be_bytes()).collect(),
        ),
    ]
}

#[test]
fn files_of_numpy_scipy_h5py_and_pillow() {
    let folder = folder();
    assert_eq!(fixtures().len(), 17);
    for (name, bytes) in fixtures() {
        assert_is_the_clip(&write(folder.path().join(name), bytes));
    }
}

#[test]
fn folders_of_clouds() {
    let folder = folder();
    for (number, frame) in expected().iter().enumerate() {
        for (name, bytes) in clouds(frame) {
            let clip = folder.path().join(name.to_str().unwrap().replace('.', "-"));
            write(clip.join(number.to_string()).with_extension(name.extension().unwrap()), bytes);
            write(clip.join("preview.png"), "not a frame");
        }
    }
    let clips = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(
        clips.filter(|path| path.is_dir()).inspect(|clip| assert_is_the_clip(clip)).count(),
        7
    );
}

#[test]
fn sparse_radar_frames_with_z_up_in_centimetres() {
    let folder = tempdir().unwrap();
    let detection = [200f32, 50.0, 100.0, -1.5, 9.0].map(f32::to_le_bytes).concat();
    for (name, shape, body) in
        [("1.npy", "(1, 5)", &detection[..]), ("2.npy", "(0, 5)", &[]), ("3.npy", "(0,)", &[])]
    {
        write(folder.path().join("take").join(name), npy("<f4", shape, body));
    }
    write(folder.path().join("dataset.toml"), "up = \"z\"\ndepth_unit = 0.01\nfps = 10");
    let clip =
        Source::open(folder.path().join("take"), &Default::default()).unwrap().read().unwrap();
    assert_eq!((clip.frames, clip.fps), (vec![vec![[-0.5, -1.0, 2.0]], vec![], vec![]], 10.0));
}

#[test]
fn what_is_not_a_clip_is_named() {
    let folder = folder();
    for (bytes, expected) in [
        (npy("|O", "(1,)", b"\x80\x02cbuiltins\nprint\nU\x02hi\x85R."), "asks for `print`"),
        (npy("|u1", "(1, 18, 20, 3)", &[0; 1080]), "8-bit"),
        (npy("<f4", "(9,)", &[0; 36]), "shape [9]"),
        (npy("<U3", "(9, 3)", &[]), "`<U3`"),
    ] {
        let message = read(&write(folder.path().join("clip.npy"), bytes)).unwrap_err().to_string();
        assert!(message.contains("clip.npy") && message.contains(expected), "{message}");
    }
}

#[test]
fn a_stretch_of_any_format_has_the_same_frames_as_the_whole() {
    let folder = folder();
    for (name, bytes) in fixtures() {
        let whole = read(&write(folder.path().join(&name), bytes)).unwrap();
        for (start, end) in [(0, 1), (1, 3), (2, 3)] {
            let table = format!("path,label,start,end\n{},a,{start},{end}", name.display());
            write(folder.path().join("clips.csv"), table);
            let dataset = Dataset::open(folder.path(), &Default::default()).unwrap();
            let frames = dataset.entries()[0].source.read().unwrap().frames;
            assert_eq!(frames, whole[start..end], "{}", name.display());
        }
    }
}

/// `fuzz/run` searches for longer.
#[test]
fn damaged_files_never_panic_and_cut_ones_never_pass_for_another_clip() {
    let (folder, mut rng) = (folder(), ChaCha8Rng::seed_from_u64(0));
    for (name, bytes) in fixtures().into_iter().chain(clouds(&expected()[2])) {
        let path = folder.path().join(&name);
        let whole = read(&write(&path, &bytes)).unwrap();
        for _ in 0..150 {
            // Text that is cut within its last number is still a number.
            let cut = read(&write(&path, &bytes[..rng.random_range(..bytes.len() - 24)]));
            assert!(cut.ok().is_none_or(|found| found == whole), "{}", name.display());
            let mut damaged = bytes.clone();
            for _ in 0..rng.random_range(1..4) {
                let reach = if rng.random() { bytes.len() } else { bytes.len().min(200) };
                damaged[rng.random_range(..reach)] =
                    [rng.random(), 0, 0xff, b'9'][rng.random_range(..4usize)];
            }
            let _ = read(&write(&path, damaged));
        }
    }
}
