"""Times each command as a whole process, start-up included, beside a Python script for its job.

All clips are synthetic, and the model is `pointmapnet-small`. Each row is timed at a usual size
and at ten times that.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.manifold import TSNE

from preparation_peers import write_ntu_sized
from timing import median_ms

SCRIPTS = [sys.executable, str(Path(__file__).with_name("command_scripts.py"))]
TRAIN = "train --data data --out run --cache cache --model pointmapnet-small --epochs 2 --resume"


def call(*command: object) -> Callable[[], object]:
    return lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True)


def pointact(arguments: str) -> Callable[[], object]:
    return call("pointact", *arguments.split())


def once_ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)


def row(name: str, ours: float, theirs: float | None = None) -> None:
    peer = f"{theirs:.0f} ({theirs / ours:.1f}x)" if theirs else ""
    print(f"| {name} | {ours:.0f} | {peer} |", flush=True)


def one_clip(scale: int) -> None:
    (clip,) = write_ntu_sized(Path("lone"), 1, 60 * scale)
    for command, model in [("inspect", ""), ("predict", "run"), ("watch", "run --wait 0")]:
        ours = median_ms(pointact(f"{command} {model} {clip} --camera ntu"))
        theirs = median_ms(call(*SCRIPTS, command, "run", 365.481, clip))
        row(f"`{command}`, {60 * scale} frames", ours, theirs)


def test_set() -> None:
    with open("data/clips.csv") as table:
        clips = [f"data/{row['path']}" for row in csv.DictReader(table) if row["split"] == "test"]
    focal = json.loads(Path("data/camera.json").read_text())["intrinsic_matrix"][0]
    ours = once_ms(pointact("eval run --data data --cache empty --features features.npy"))
    theirs = once_ms(call(*SCRIPTS, "predict", "run", focal, *clips))
    row(f"`eval`, {len(clips)} clips, cold cache", ours, theirs)

    # A finished run writes its report again only if that is gone.
    without = once_ms(pointact(TRAIN))
    os.remove("run/report.html")
    ours = once_ms(pointact(TRAIN)) - without
    joint = np.load("features.npy")
    joint = (joint - joint.mean(0)) / (joint.std(0) + 1e-3)
    embed = TSNE(perplexity=20, max_iter=500, init="random", n_jobs=-1).fit_transform
    theirs = once_ms(lambda: [embed(rows) for rows in [*np.hsplit(joint, 2), joint]])
    row(f"the report, {len(clips)} clips", ours, theirs)


def main() -> None:
    print("| Work | pointact, ms | Python, ms |\n|---|---|---|")
    ours = median_ms(pointact("--version"), 9)
    for library in ("torch", "numpy"):
        theirs = median_ms(call(sys.executable, "-c", f"import {library}"))
        row(f"start-up, beside `import {library}`", ours, theirs)
    for scale in (1, 10):
        os.chdir(folder := tempfile.mkdtemp())
        synth = pointact(f"synth --out data --takes {3 * scale}")
        row(f"`synth`, {360 * scale} clips", once_ms(synth))
        pointact(TRAIN)()
        one_clip(scale)
        test_set()
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
