"""Times voxelising and describing a clip beside vectorised NumPy, in one run."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from clouds import Points, bodies
from timing import median_ms, time_in_rust


def cell_keys(frames: Points, size: float) -> tuple[NDArray[np.int64], int]:
    # Each axis is reduced alone, which NumPy does many times faster than all three at once.
    cells = [((axis - axis.min()) / size).astype(np.int32) for axis in np.moveaxis(frames, -1, 0)]
    sides = [int(axis.max()) + 1 for axis in cells]
    return (cells[0].astype(np.int64) * sides[1] + cells[1]) * sides[2] + cells[2], int(
        np.prod(sides)
    )


def describe(seen: NDArray[np.bool_]) -> NDArray[np.float64]:
    first, end = seen.argmax(0), len(seen) - seen[::-1].argmax(0)
    return np.stack([first / len(seen), end / len(seen), seen.sum(0) / (end - first)], 1)


def sparse(frames: Points, size: float) -> NDArray[np.float64]:
    keys, _ = cell_keys(frames, size)
    voxels, numbers = np.unique(keys, return_inverse=True)
    seen = np.zeros((len(frames), len(voxels)), bool)
    seen[np.arange(len(frames))[:, None], numbers.reshape(keys.shape)] = True
    return describe(seen)


def dense(frames: Points, size: float) -> NDArray[np.float64]:
    keys, cells = cell_keys(frames, size)
    seen = np.zeros((len(frames), cells), bool)
    seen[np.arange(len(frames))[:, None], keys] = True
    return describe(seen[:, seen.any(0)])


def main() -> None:
    print("| Synthetic clip | NumPy, sorting | NumPy, dense grid | voxel, ms | Ratio |")
    print("|---" * 5 + "|")
    for count, points, size in [(64, 10_000, 0.035), (16, 2000, 0.035), (200, 30_000, 0.02)]:
        sway = 0.3 * np.sin(np.arange(count, dtype=np.float32) / 9)[:, None, None]
        frames = 1.7 * bodies(count, points, None)
        frames += sway * frames[..., 1:2] * np.array([1, 0, 0.5], np.float32)
        assert np.array_equal(sparse(frames, size), dense(frames, size))
        peers = [median_ms(partial(peer, frames, size)) for peer in (sparse, dense)]
        ours = time_in_rust(frames, frames[:, :0], operation="voxels", count=0, radius=size)
        cells = " | ".join(f"{time:.2f}" for time in (*peers, ours))
        print(f"| {count} x {points:,}, {size} m | {cells} | {min(peers) / ours:.1f}x |")


if __name__ == "__main__":
    main()
