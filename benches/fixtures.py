"""Writes one tiny synthetic clip with other programs' writers, for the tests and the fuzzer.

Run it from the repository's root: python benches/fixtures.py
"""

import pickle
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import h5py
import numpy as np
import tifffile
from PIL import Image
from scipy.io import savemat

FOLDER = Path("crates/datasets/tests/files")
SEEDS = Path("crates/datasets/fuzz/seeds")


def write_matlab_hdf5(path: Path, depth: np.ndarray) -> None:
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("fps", data=[[30.0]])
        file.create_dataset("video", data=depth.T, chunks=(2, 10, 18), compression="gzip")
    with path.open("r+b") as raw:
        raw.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def write_pickled(path: Path, frames: np.ndarray, protocol: int) -> None:
    with path.open("wb") as file:
        header = {"descr": "|O", "fortran_order": False, "shape": frames.shape}
        np.lib.format.write_array_header_1_0(file, header)
        pickle.dump(frames, file, protocol)


def main() -> None:
    # A camera of 20 x 18 pixels, with focal length 10 and its centre at pixel 0, sees frame t
    # as t + 1 rows of 17 pixels.
    t, v, u = np.indices((3, 18, 20))
    depth = ((v <= t) * (u < 17) * (1000 + 100 * t + 10 * v + u)).astype(np.uint16)
    organised = np.stack([u * depth / 1e4, v * depth / 1e4, depth / 1e3], -1)
    ragged = np.empty(3, object)
    ragged[:] = [frame[frame[..., 2] > 0] for frame in organised]
    padded = organised[:, :3].reshape(3, -1, 3).astype(np.float32)

    FOLDER.mkdir(exist_ok=True)
    np.save(FOLDER / "depth.npy", depth)
    np.save(FOLDER / "time-last.npy", depth.transpose(1, 2, 0).astype(">i2", order="C"))
    np.save(FOLDER / "fortran.npy", np.asfortranarray(depth[..., None], np.float32))
    np.savez_compressed(FOLDER / "depth.npz", times=np.arange(3.0), frames=depth)
    np.savez(FOLDER / "padded.npz", points=np.dstack([padded, padded]))
    np.savez_compressed(FOLDER / "organised.npz", np.where(organised[..., 2:], organised, np.nan))
    np.savez_compressed(FOLDER / "meteornet.npz", point_clouds=ragged)
    for protocol in (2, 3):
        write_pickled(FOLDER / f"pickle-{protocol}.npy", ragged, protocol)
    savemat(FOLDER / "time-first.mat", {"d": depth}, do_compression=True)
    savemat(FOLDER / "points.mat", {"xyz": padded.transpose(1, 2, 0)}, do_compression=True)
    write_matlab_hdf5(FOLDER / "hdf5.mat", depth.transpose(1, 2, 0).astype(np.float64))
    saturated = np.where(depth > 0, depth, 65535).astype(np.uint16)
    np.save(FOLDER / "saturated.npy", saturated.astype(">u2"))
    write_matlab_hdf5(FOLDER / "saturated.mat", saturated.transpose(1, 2, 0))
    for name, pixels in [("lzw.tif", depth), ("float.tiff", depth.astype(np.float32))]:
        first, *rest = map(Image.fromarray, pixels)
        first.save(FOLDER / name, save_all=True, append_images=rest, compression="tiff_lzw")
    tifffile.imwrite(
        FOLDER / "big.tif", depth, bigtiff=True, byteorder=">", photometric="minisblack"
    )

    # The fuzzer also starts from uncompressed files, where it can get past the checksums.
    savemat(SEEDS / "plain.mat", {"fps": 30, "depth": depth.transpose(1, 2, 0)})
    Image.fromarray(depth[2]).save(SEEDS / "plain.tif")
    Image.fromarray(depth[2]).save(SEEDS / "frame.png")
    np.concatenate([[3, 20, 18], depth.ravel()]).astype("<i4").tofile(SEEDS / "clip.bin")
    with ZipFile(SEEDS / "ntu.zip", "w", ZIP_DEFLATED) as archive:
        for subject in (1, 2, 3):
            name = f"nturgb+d_depth/S001C001P00{subject}R001A001/Depth-00000001.png"
            archive.write(SEEDS / "frame.png", name)


if __name__ == "__main__":
    main()
