"""Times each reader, and each step to a person's points, beside what users would otherwise take.

The recordings are of a synthetic room. Each row is timed at a usual size and at ten times that.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import open3d
import tifffile
from numpy.typing import NDArray
from PIL import Image
from plyfile import PlyData
from scipy import ndimage
from scipy.io import loadmat, savemat

from clouds import RNG, unproject
from timing import median_ms

Video = NDArray[np.uint16]
Peers = dict[str, Callable[[], object]]
# A row's name, our stage and clip, and the peers.
Row = tuple[str, str, Path, Peers]
EMPTY_FRAMES = 30


def record_room(folder: Path, width: int, height: int, frames: int) -> tuple[Video, float]:
    """A floor and a wall, and after the empty frames a blob that walks by."""
    focal, (v, u) = 0.82 * width, np.indices((height, width))
    room = np.minimum(4000, 1100 * focal / np.maximum(v - height / 2, 1))
    video = np.empty((frames, height, width), np.uint16)
    for at, frame in enumerate(video):
        inside = ((u / width - 0.3 - at % 80 / 200) / 0.06) ** 2 + ((v / height - 0.55) / 0.3) ** 2
        depth = np.where((inside < 1) & (at >= EMPTY_FRAMES), 2500 + 150 * inside, room)
        frame[:] = depth + RNG.integers(-6, 7, u.shape)
    matrix = [focal, 0, 0, 0, focal, 0, width / 2, height / 2, 1]
    camera = {"width": width, "height": height, "intrinsic_matrix": matrix, "depth_scale": 1000}
    (folder / "camera.json").write_text(json.dumps(camera))
    return video, focal


def depth_readers(folder: Path, scale: int) -> Iterator[Row]:
    video, _ = record_room(folder, 320, 240, 60 * scale)
    pngs = [folder / "png" / f"{at}.png" for at in range(len(video))]
    pngs[0].parent.mkdir()
    for path, frame in zip(pngs, video, strict=True):
        Image.fromarray(frame).save(path, compress_level=1)
    peers: Peers = {
        "Pillow": lambda: [Image.open(path).load() for path in pngs],
        "Open3D": lambda: [open3d.io.read_image(str(path)) for path in pngs],
    }
    yield "PNG frames", "decode", pngs[0].parent, peers

    path = folder / "clip.tif"
    tifffile.imwrite(path, video, compression="zlib")
    yield "TIFF, deflate", "decode", path, {"tifffile": partial(tifffile.imread, path)}
    for name, element in [("16-bit", "u2"), ("float", "f4")]:
        np.save(path := folder / "clip.npy", video.astype(element))
        yield f".npy, {name}", "decode", path, {"NumPy": partial(np.load, path)}
    np.savez_compressed(npz := folder / "clip.npz", depth=video)
    yield ".npz", "decode", npz, {"NumPy": lambda: np.load(npz)["depth"]}
    header = [len(video), 320, 240]
    np.concatenate([header, video.ravel()], dtype="<i4").tofile(path := folder / "clip.bin")
    yield ".bin", "decode", path, {"NumPy": partial(np.fromfile, path, "<i4")}
    savemat(path := folder / "v5.mat", {"depth": video.transpose(1, 2, 0)}, do_compression=True)
    yield "MAT v5", "decode", path, {"SciPy": partial(loadmat, path)}

    with h5py.File(hdf5 := folder / "v7.mat", "w", userblock_size=512) as file:
        file.create_dataset("depth", data=video.mT, chunks=(1, 80, 240), compression="gzip")
    with hdf5.open("r+b") as raw:
        raw.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    yield "MAT v7.3", "decode", hdf5, {"h5py": lambda: h5py.File(hdf5)["depth"][:]}


def cloud_readers(folder: Path, scale: int) -> Iterator[Row]:
    points = RNG.random((76_800 * scale, 3), np.float32)
    cloud = open3d.t.geometry.PointCloud(points)
    cloud.point.colors = (255 * points).astype(np.uint8)
    for kind, encoding in [
        ("ply", "binary"),
        ("ply", "ascii"),
        ("pcd", "binary"),
        ("pcd", "compressed"),
        ("pcd", "ascii"),
    ]:
        path = folder / f"cloud.{kind}"
        open3d.t.io.write_point_cloud(str(path), cloud, encoding == "ascii", encoding != "binary")
        peers: Peers = {"Open3D": partial(open3d.t.io.read_point_cloud, str(path))}
        if (kind, encoding) == ("ply", "binary"):
            peers["plyfile"] = partial(read_ply, path)
        yield f"{kind.upper()}, {encoding}", "decode", path, peers

    frames = np.empty(60 * scale, object)
    frames[:] = [RNG.random((8000 + at, 3)) for at in range(len(frames))]
    np.savez(npz := folder / "ragged.npz", point_clouds=frames)
    unpickle = lambda: np.load(npz, allow_pickle=True)["point_clouds"]  # noqa: E731
    yield ".npz, pickled clouds", "decode", npz, {"NumPy": unpickle}


def read_ply(path: Path) -> NDArray[np.float32]:
    vertices = PlyData.read(path)["vertex"]
    return np.stack([vertices[axis] for axis in "xyz"], 1)


def learn(empty: Video) -> NDArray[np.float32]:
    """The nearest depth at which each pixel still counts as the room."""
    ordered = np.sort(empty, 0)
    near, far = ordered[2] * np.float32(0.001), ordered[-3] * np.float32(0.001)
    usual = 0.02 + 0.003 * near**2
    return np.asarray(ndimage.minimum_filter(near - np.clip(far - near, usual, 3 * usual), 3))


def cut_out(frame: Video, front: NDArray[np.float32], focal: float) -> object:
    patches, _ = ndimage.label((frame > 0) & (frame * np.float32(0.001) < front), np.ones((3, 3)))
    large = np.bincount(patches.ravel()) > 100
    large[0] = False
    return unproject(frame * large[patches], focal, 0.001)


def depth_maps(video: Video) -> object:
    motion = np.zeros(video.shape[1:], np.int32)
    for before, after in zip(video, video[1:], strict=False):
        motion += np.abs(after.astype(np.int32) - before)
    return video.max(0), motion


def steps(folder: Path, scale: int) -> Iterator[Row]:
    width, height = (int(side * scale**0.5) for side in (640, 480))
    video, focal = record_room(folder, width, height, EMPTY_FRAMES + 10)
    np.save(path := folder / "room.npy", video)
    empty, busy = video[:EMPTY_FRAMES], video[EMPTY_FRAMES:]
    camera = open3d.camera.PinholeCameraIntrinsic(
        width, height, *[focal] * 2, width / 2, height / 2
    )
    images = [open3d.geometry.Image(frame) for frame in busy]
    lift = partial(open3d.geometry.PointCloud.create_from_depth_image, intrinsic=camera)
    peers: Peers = {
        "NumPy": lambda: [len(unproject(frame, focal, 0.001)) for frame in busy],
        "Open3D": lambda: [lift(image).is_empty() for image in images],
    }
    yield "10 frames to points", "unproject", path, peers
    yield "their depth maps", "depth-maps", path, {"NumPy": partial(depth_maps, busy)}
    yield "learning a background", "background", path, {"NumPy, SciPy": partial(learn, empty)}
    front = learn(empty)
    peers = {"NumPy, SciPy": lambda: [cut_out(frame, front, focal) for frame in busy]}
    yield "10 frames' foreground", "foreground", path, peers
    cloud = lift(images[0])
    yield (
        "finding the floor",
        "floor",
        path,
        {"Open3D": partial(cloud.segment_plane, 0.03, 3, 1500)},
    )
    yield "voxel means", "downsample", path, {"Open3D": partial(cloud.voxel_down_sample, 0.035)}


def main() -> None:
    parts = {"depth": depth_readers, "clouds": cloud_readers, "steps": steps}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--scales", nargs="+", type=int, default=[1, 10])
    arguments = parser.parse_args()
    print("| Work | Size | Fastest peer | Its ms | Ours | Ratio |\n" + "|---" * 6 + "|")
    for part, scale in ((part, scale) for part in arguments.only for scale in arguments.scales):
        with tempfile.TemporaryDirectory() as folder:
            for name, stage, clip, peers in parts[part](Path(folder), scale):
                theirs, peer = min((median_ms(call), peer) for peer, call in peers.items())
                command = ["pointact_timer", f"--stage={stage}", f"--folder={clip}"]
                ours = float(subprocess.check_output(command))
                cells = f"{theirs:.3g} | {ours:.3g} | {theirs / ours:.1f}x"
                print(f"| {name} | {scale}x | {peer} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
