"""Exported networks give pointact's scores in ONNX Runtime: python test_export.py TARGET_FOLDER."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

BUILT = Path(sys.argv[1]).resolve()
PRESETS = [
    "bodymap",
    "pointmap-lite",
    "pointmapnet",
    "pointmapnet-small",
    "sfcnet",
    "sfcnet-small",
    "3dv",
    "3dv-small",
]


def run(*words):
    done = subprocess.run([BUILT / words[0], *words[1:]], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def check(model):
    seen = []
    # A handful of points has copies and ties everywhere, and groups that are mostly padding.
    for clip in ["data/wave/synthetic-0-s02-t1", "lone/sparse.npy"]:
        run("pointact", "export", model, "--out", "model.onnx", "--example", clip)
        onnx.checker.check_model(folder / "model.onnx", full_check=True)
        session = onnxruntime.InferenceSession(folder / "model.onnx")
        example = dict(np.load(folder / "model.npz"))
        (scores,) = session.run(["scores"], {"input": example["input"]})
        np.testing.assert_allclose(scores, example["scores"], rtol=1e-3, atol=1e-6)
        assert len(json.loads(session.get_modelmeta().custom_metadata_map["classes"])) == len(
            scores
        )
        seen.append(scores)
    assert not np.allclose(*seen, rtol=1e-2), f"{model} ignores its input"
    print(f"{model}: the same scores")


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    run("pointact", "synth", "--out=data", "--subjects=2", "--takes=1")
    # Three training clips keep even the largest presets quick.
    table = (folder / "data/clips.csv").read_text().splitlines()
    (folder / "data/clips.csv").write_text("\n".join(table[:4]))
    lattice = np.random.default_rng(0).integers(0, [3, 9, 2], (6, 36, 3)) / 5 + [0, -0.8, 3]
    (folder / "lone").mkdir()
    np.save(folder / "lone/sparse.npy", lattice.astype(np.float32))

    brief = ["--data=data", "--split=none", "--set=training.epochs=30"]
    for preset in PRESETS:
        run("pointact", "train", *brief, "--cache=cache", f"--model={preset}", f"--out={preset}")
        check(preset)
    run("examples/p4transformer", *brief, "--out=p4transformer")
    check("p4transformer")
    check("pointmap-lite-utd")
    check("everyday")
