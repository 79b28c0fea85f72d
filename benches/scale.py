"""Memory and time against the number of clips, and the efficiency of two MPI ranks.

The clips are synthetic and NTU-sized. It needs mpirun, `BENCH_FEATURES=mpi` and 4 GB of disk.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from preparation_peers import write_ntu_sized
from timing import measure

FRAMES = 66
RECORDED = 2000


def write_data(folder: Path, frames: list[Path], clips: int) -> None:
    """Each clip links to a stretch of one recording's frames, at a step of its own."""
    for clip in range(clips):
        path = folder / f"S001C00{1 + clip % 3}P{1 + clip // 180:03}R001A{1 + clip // 3 % 60:03}"
        path.mkdir(parents=True)
        for frame in range(FRAMES):
            source = frames[(clip + frame * (1 + clip // RECORDED)) % RECORDED]
            os.link(source, path / f"MDepth-{frame + 1:08}.png")


def timed(command: str) -> tuple[float, float]:
    start = time.perf_counter()
    peak_mb = measure([*command.split(), "--json"])["peak_mb"]
    return time.perf_counter() - start, peak_mb


def growth(folder: Path) -> None:
    (recording,) = write_ntu_sized(folder, 1, RECORDED)
    print("| Clips | Prepare, s | MB | On disk, MB | One epoch and scoring, s | MB |")
    print("|---" * 6 + "|")
    for clips in (1000, 10_000):
        raw, prepared = folder / f"raw-{clips}", folder / f"set-{clips}"
        write_data(raw, sorted(recording.iterdir()), clips)
        prepare = timed(f"pointact prepare --data {raw} --out {prepared}")
        disk = sum(file.stat().st_size for file in prepared.rglob("*")) / 1e6
        train = timed(f"pointact train --data {prepared} --split xview --epochs 1 --out {raw}-run")
        cells = " | ".join(f"{value:.1f}" for value in (*prepare, disk, *train))
        print(f"| {clips:,} | {cells} |", flush=True)


def ranks(folder: Path) -> None:
    timed(f"pointact synth --out {folder}/synthetic --takes 1")
    data = f"--data {folder}/synthetic --cache {folder}/cache"
    print("| Model | One rank, s an epoch | Two ranks | Efficiency |\n|---|---|---|---|")
    for model, epochs in [("pointmap-lite", 40), ("pointmapnet-small", 20), ("sfcnet", 2)]:
        timed(f"pointact prepare {data} --model {model}")
        times = []
        for count in (1, 2):
            launch = f"mpirun --allow-run-as-root --oversubscribe -n {count} pointact train {data}"
            flags = f"--model {model} --threads 1 --set training.batch={16 * count} --split none"
            short, long = (
                timed(f"{launch} {flags} --epochs {n} --out {folder}/{model}-{count}-{n}")[0]
                for n in (1, 1 + epochs)
            )
            times.append((long - short) / epochs)
        print(f"| {model} | {times[0]:.2f} | {times[1]:.2f} | {times[0] / times[1] / 2:.0%} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["growth", "ranks"])
    with tempfile.TemporaryDirectory() as scratch:
        (growth if parser.parse_args().part == "growth" else ranks)(Path(scratch))
