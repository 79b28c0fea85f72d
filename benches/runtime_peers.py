"""Times one clip's inference beside ONNX Runtime and OpenVINO, in one run.

The peers get the PyTorch twin as ONNX, with its centroids free; pointact samples its own. Each
contender has its own process. They take turns, and each one's best round counts, since a shared
machine's speed drifts.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from timing import measure, median_ms

PRESETS = [
    "bodymap",
    "pointmap-lite",
    "pointmapnet-small",
    "sfcnet-small",
    "3dv-small",
    "pointmapnet",
    "sfcnet",
    "3dv",
]
PEERS = ["ONNX Runtime", "OpenVINO f32", "OpenVINO bf16"]


def write_twin(config: dict[str, Any], path: Path) -> None:
    import torch

    from networks import build

    model = build(config, 10).eval()
    clips = torch.rand(config["input"]["draws"], *model.input_shape) - 0.5
    centres = model.centroids(clips)
    arrays = {"clips": clips} | {f"centres{level}": c for level, c in enumerate(centres)}
    torch.onnx.export(model, (clips, centres), path, input_names=list(arrays), verbose=False)
    np.savez(
        path.with_suffix(".npz"), allow_pickle=False, **{n: a.numpy() for n, a in arrays.items()}
    )


def load_peer(peer: str, path: Path) -> Callable[[], object]:
    inputs = dict(np.load(path.with_suffix(".npz")))
    if peer == "ONNX Runtime":
        import onnxruntime

        session = onnxruntime.InferenceSession(path)
        return lambda: session.run(None, inputs)
    import openvino

    hints = {"INFERENCE_PRECISION_HINT": peer.split()[1], "PERFORMANCE_HINT": "LATENCY"}
    request = openvino.Core().compile_model(path, "CPU", hints).create_infer_request()
    return lambda: request.infer(inputs, share_inputs=True, share_outputs=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs="+", default=PRESETS)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--pointact", default="pointact", help="the executable to time")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        infer = load_peer(options.child[0], Path(options.child[1]))
        return print(json.dumps({"infer_ms_per_clip": median_ms(infer, 5, 2.0)}))

    print(f"| Model | pointact | with --f32 | {' | '.join(PEERS)} | Ratio | in f32 | to bf16 |")
    print("|---" * 9 + "|")
    for model in options.model:
        ours = [options.pointact, "bench", "--inference", "--json", f"--model={model}"]
        ours += [f"--set={setting}" for setting in options.set]
        with tempfile.TemporaryDirectory() as folder:
            twin = Path(folder, "twin.onnx")
            write_twin(measure(ours)["config"], twin)
            commands = [ours, [*ours, "--f32"]]
            commands += [[sys.executable, __file__, "--child", peer, str(twin)] for peer in PEERS]
            rounds = [
                [measure(c)["infer_ms_per_clip"] for c in commands] for _ in range(options.rounds)
            ]
        default, f32, runtime, openvino, bf16 = times = np.min(rounds, axis=0)
        ratios = [min(runtime, openvino) / default, min(runtime, openvino) / f32, bf16 / default]
        cells = [*(f"{time:.3g}" for time in times), *(f"{ratio:.1f}x" for ratio in ratios)]
        print(f"| `{model}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
