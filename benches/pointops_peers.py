"""Times pointops beside the fastest exact libraries, on the same clouds, in one run.

Each peer is tried at several of its own settings, on every core, and its best time counts. The
trees' neighbour searches stand in for their ball queries too, since they have none with a cap.
"""

import argparse
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import torch

from clouds import RNG, Points, bodies, cube, lattice, scan
from timing import median_ms, time_in_rust

THREADS = len(os.sched_getaffinity(0))
POOL = ThreadPoolExecutor(THREADS)
# Beyond this many distances, brute force is out of the race and would only slow the run.
BRUTE_FORCE_LIMIT = 2e8

Peers = Iterator[tuple[str, Callable[[], object]]]


@dataclass
class Work:
    shape: str
    points: Points
    operation: str
    count: int
    queries: int = 0
    radius: float = 0.0

    def __str__(self) -> str:
        clouds, points, _ = self.points.shape
        if self.operation == "fps":
            return f"fps, {clouds} x {points:,} to {self.count:,}, {self.shape}"
        radius = f", radius {self.radius}" if self.radius else ""
        size = f"{clouds} x {self.queries:,} in {points:,}"
        return f"{self.operation}, k {self.count}{radius}, {size}, {self.shape}"


def cpu_work(depth: Path | None, lidar: Path | None) -> list[Work]:
    small, medium = bodies(24, 512, depth), bodies(24, 2048, depth)
    sweep, million = scan(115_000, lidar), scan(1_000_000, None)
    searches = [
        Work("body", small, "knn-within", 48, 128, 0.245),
        Work("body", medium, "knn-within", 64, 512, 0.245),
        Work("body", medium, "knn-within", 16, 512, 0.05),
        Work("cube", cube(8, 10_000), "knn-within", 32, 1000, 0.2),
        Work("scan", sweep, "knn-within", 32, 4096, 1.0),
    ]
    return [
        Work("body", small, "fps", 128),
        Work("body", medium, "fps", 512),
        Work("body", bodies(1, 4096, depth), "fps", 1024),
        Work("scan", sweep, "fps", 4096),
        Work("cube", cube(8, 10_000), "fps", 1000),
        Work("lattice", lattice(40), "fps", 16_000),
        Work("scan", million, "fps", 16_384),
        *searches,
        *(replace(work, operation="ball-query") for work in searches),
        Work("scan", sweep, "knn", 32, 4096),
        Work("scan", sweep, "knn", 3, 115_000),
        Work("cube", cube(1, 30_000), "knn", 200, 2000),
        Work("lattice", lattice(40), "knn", 16, 16_000),
        Work("scan", million, "knn", 32, 65_536),
    ]


def gpu_work(depth: Path | None) -> list[Work]:
    work = []
    for clouds, points, k in [(384, 512, 48), (32, 2048, 64)]:
        body = bodies(clouds, points, depth)
        work.append(Work("body", body, "fps", points // 4))
        for operation, radius in [("knn", 0.0), ("knn-within", 0.245), ("ball-query", 0.245)]:
            work.append(Work("body", body, operation, k, points // 4, radius))
    return work


def each_cloud(call: Callable[..., object], *batches: Points) -> object:
    return list((POOL.map if len(batches[0]) > 1 else map)(call, *batches))


def sampling_peers(work: Work, device: str) -> Peers:
    points, count = torch.from_numpy(work.points).to(device), work.count
    depth = int(np.log2(points.shape[1]))
    heights = range(max(depth - 10, 2), max(depth - 4, 6), 1 if depth < 19 else 2)
    if find_spec("torch_quickfps"):
        import torch_quickfps

        for h in heights:
            yield "torch-quickfps", partial(torch_quickfps.sample_idx, points, count, h, 0)
    if find_spec("torch_fps") and points.shape[:2].numel() * count < BRUTE_FORCE_LIMIT:
        from torch_fps import farthest_point_sampling as sample

        valid = torch.ones(points.shape[:2], dtype=torch.bool, device=device)
        yield "torch-fps", partial(sample, points, valid, count, random_start=False, validate=False)
    if device == "cpu":
        import fpsample

        for h in heights:
            bucketed = partial(
                fpsample.bucket_fps_kdline_sampling, n_samples=count, h=h, start_idx=0
            )
            yield "fpsample", partial(each_cloud, bucketed, work.points)


def search_peers(work: Work, queries: Points, device: str) -> Peers:
    points, asked = (torch.from_numpy(array).to(device) for array in (work.points, queries))
    k, bound = work.count, work.radius or np.inf

    def brute_force() -> object:
        distances, indices = torch.cdist(asked, points).topk(k, largest=False)
        return torch.where(distances <= bound, indices, indices[..., :1])

    if points.shape[:2].numel() * work.queries < BRUTE_FORCE_LIMIT:
        yield "torch cdist + topk", brute_force
    if device != "cpu":
        return
    import pynanoflann
    from scipy.spatial import cKDTree

    workers = THREADS if len(points) == 1 else 1

    def scipy(cloud: Points, near: Points) -> object:
        tree = cKDTree(cloud, balanced_tree=False, compact_nodes=False)
        return tree.query(near, k, distance_upper_bound=bound, workers=workers)

    # Its own batched call crashes on some sizes, so the clouds go to threads here.
    def nanoflann(leaf: int, cloud: Points, near: Points) -> object:
        tree = pynanoflann.KDTree(k, leaf_size=leaf)
        tree.fit(cloud)
        return tree.kneighbors(near, n_jobs=THREADS)

    yield "SciPy", partial(each_cloud, scipy, work.points, queries)
    for leaf in (16, 48):
        yield "nanoflann", partial(each_cloud, partial(nanoflann, leaf), work.points, queries)


def time_peer(call: Callable[[], object], device: str) -> float:
    def finished() -> None:
        call()
        if device == "cuda":
            torch.cuda.synchronize()

    return median_ms(finished, seconds=0.15)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--depth", type=Path, help="an MSR Action3D .mat clip, for real bodies")
    parser.add_argument("--lidar", type=Path, help="a KITTI .bin sweep, for a real scan")
    parser.add_argument("--only", default="", help="time only the rows that contain this")
    options = parser.parse_args()
    on_cpu = options.device == "cpu"
    interfaces = ["batch", "tensor"] if on_cpu else ["cuda"]

    print(f"| Work | Fastest peer | ms | {' | '.join(f'{i}, ms' for i in interfaces)} | Ratio |")
    print("|---" * (4 + len(interfaces)) + "|")
    for work in cpu_work(options.depth, options.lidar) if on_cpu else gpu_work(options.depth):
        if options.only not in str(work):
            continue
        chosen = RNG.permutation(work.points.shape[1])[: work.queries]
        queries = np.ascontiguousarray(work.points[:, chosen])
        flags = {"operation": work.operation, "count": work.count, "radius": work.radius}
        ours = [time_in_rust(work.points, queries, interface=i, **flags) for i in interfaces]
        peers = (
            sampling_peers(work, options.device)
            if work.operation == "fps"
            else search_peers(work, queries, options.device)
        )
        timed = [(time_peer(call, options.device), name) for name, call in peers]
        best, name = min(timed, default=(np.nan, "none installed"))
        times = " | ".join(f"{time:.3g}" for time in (best, *ours))
        print(f"| {work} | {name} | {times} | {best / max(ours):.1f}x |", flush=True)


if __name__ == "__main__":
    main()
