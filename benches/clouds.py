"""Clouds to time point operations on: real where a file is given, otherwise synthetic."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]
RNG = np.random.default_rng(0)


def unproject(depth: NDArray[np.generic], focal: float, unit: float) -> Points:
    """The valid pixels of a frame whose principal point is its middle."""
    v, u = np.nonzero(depth)
    z = depth[v, u].astype(np.float32) * unit
    x, y = (u - depth.shape[1] / 2) * z / focal, (v - depth.shape[0] / 2) * z / focal
    return np.stack([x, y, z], 1, dtype=np.float32)


def normalised(clouds: list[Points], points: int) -> Points:
    """A model's input: random points of each cloud, centred and in body heights."""
    drawn = np.stack([cloud[RNG.choice(len(cloud), points, replace=False)] for cloud in clouds])
    low, high = np.percentile(drawn, [0.5, 99.5], axis=(0, 1))
    return np.asarray((drawn - (low + high) / 2) / (high - low)[1], dtype=np.float32)


def bodies(clouds: int, points: int, msr_clip: Path | None) -> Points:
    """Random points of people one unit tall: an MSR Action3D clip's frames, or a rippled sheet."""
    if msr_clip is None:
        x, y = RNG.random((2, clouds, points))
        return np.stack([0.4 * x, y, 0.05 * np.sin(9 * x + 14 * y)], -1, dtype=np.float32)
    from scipy.io import loadmat

    video = loadmat(msr_clip)["depth"]
    frames = [unproject(video[..., at % video.shape[2]], 285.7, 0.005) for at in range(clouds)]
    drawn = np.stack([RNG.permutation(frame)[:points] for frame in frames])
    return np.asarray((drawn - drawn.mean((0, 1))) / np.ptp(drawn[..., 1]), dtype=np.float32)


def scan(points: int, kitti_file: Path | None) -> Points:
    """One LiDAR sweep in metres, in scan order: a KITTI `.bin`, or 64 beams in a walled yard."""
    if kitti_file is not None:
        real = np.fromfile(kitti_file, np.float32).reshape(-1, 4)[:, :3]
        if len(real) >= points:
            return np.ascontiguousarray(real[None, :points])
    turns = np.linspace(0, 64, points, endpoint=False)
    bearing, pitch = 2 * np.pi * turns, np.radians(2 - 27 * np.floor(turns) / 64)
    walls = 22 + 14 * np.sign(np.sin(5 * bearing)) * np.cos(3 * bearing)
    reach = np.minimum(walls, 1.7 / np.maximum(-np.tan(pitch), 1e-3)) + RNG.normal(0, 0.02, points)
    rays = np.stack([np.cos(bearing), np.sin(bearing), np.tan(pitch)], 1)
    return np.asarray((reach[:, None] * rays)[None], dtype=np.float32)


def cube(clouds: int, points: int) -> Points:
    return RNG.random((clouds, points, 3), dtype=np.float32)


def lattice(side: int) -> Points:
    """A grid, in which nearly every distance ties."""
    return np.ascontiguousarray(np.indices([side] * 3, np.float32).reshape(1, 3, -1).swapaxes(1, 2))
