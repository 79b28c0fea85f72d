"""Times the preparation of clips beside careful NumPy, in one run.

NumPy unprojects only the 24 frames of one input and keeps nothing. `pointact prepare` is timed as
a whole process on a cold cache: it also hashes each file, prepares every frame and stores them.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.io import loadmat

from clouds import RNG, Points, normalised, unproject

FRAMES, POINTS = 24, 512


def prepare_mat(clip: Path) -> Points:
    video = loadmat(clip)["d_depth"]
    chosen = ((np.arange(FRAMES) + 0.5) * video.shape[2] / FRAMES).astype(int)
    # Transposed, a column-major frame is read in memory order.
    return normalised([unproject(video[..., at].T, 285.7, 0.001) for at in chosen], POINTS)


def prepare_pngs(clip: Path) -> Points:
    frames = (np.asarray(Image.open(path)) for path in sorted(clip.iterdir()))
    return normalised([unproject(frame, 365.481, 0.001) for frame in frames], POINTS)


def write_ntu_sized(folder: Path, clips: int, frames: int = FRAMES) -> list[Path]:
    """Synthetic 512 x 424 frames, each with a noisy blob of about 10,000 valid pixels."""
    v, u = np.indices((424, 512))
    paths = [folder / "label" / str(clip) for clip in range(clips)]
    for path in paths:
        path.mkdir(parents=True)
        for frame in range(frames):
            inside = ((u - 200 - 3 * (frame % 50)) / 32) ** 2 + ((v - 212) / 100) ** 2
            depth = (inside < 1) * (3000 + 150 * inside + RNG.integers(-6, 7, u.shape))
            Image.fromarray(depth.astype(np.uint16)).save(path / f"{frame:04}.png")
    return paths


def compare(name: str, clips: list[Path], peer: Callable[[Path], Points], flags: list[str]) -> None:
    start = time.perf_counter()
    for clip in clips:
        peer(clip)
    times = [time.perf_counter() - start]
    for threads in (1, len(os.sched_getaffinity(0))):
        with tempfile.TemporaryDirectory() as cache:
            command = ["pointact", "prepare", "--model=pointmapnet", f"--cache={cache}", *flags]
            start = time.perf_counter()
            subprocess.run([*command, f"--threads={threads}"], check=True, capture_output=True)
            times.append(time.perf_counter() - start)
    cells = (f"{1e3 * seconds / len(clips):.1f} ({times[0] / seconds:.1f}x)" for seconds in times)
    print(f"| {name}, {len(clips)} clips | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utd", type=Path, help="UTD-MHAD's folder of depth .mat files")
    utd = parser.parse_args().utd
    print("| ms a clip | NumPy | pointact, one thread | pointact, all cores |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        clips = write_ntu_sized(Path(folder), 100)
        compare(
            "24 NTU-sized PNG frames", clips, prepare_pngs, [f"--data={folder}", "--camera=ntu"]
        )
    if utd:
        compare("UTD-MHAD .mat", sorted(utd.glob("*_depth.mat")), prepare_mat, [f"--data={utd}"])


if __name__ == "__main__":
    main()
