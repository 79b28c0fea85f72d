"""Times a model beside the same network in PyTorch, eager and compiled, in one run.

pointact's times include sampling centroids; PyTorch is given its centroids free. Each contender
has its own process, and its memory is that process's peak resident size.
"""

import argparse
import json
import sys
from typing import Any

from timing import measure, median_ms


def time_pytorch(config: dict[str, Any], device: str, compiled: bool) -> None:
    import torch
    from torch.nn import functional

    from networks import build

    batch, classes = config["training"]["batch"], 10
    model = build(config, classes).to(device)
    forward = torch.compile(model, dynamic=False) if compiled else model
    optimiser = torch.optim.AdamW(model.parameters(), 1e-4, fused=True)
    # PyTorch's layers take the same time on any points.
    clips = torch.rand(batch, *model.input_shape, device=device) - 0.5
    labels = torch.arange(batch, device=device) % classes
    draws = config["input"]["draws"]
    centres, first_centres = model.centroids(clips), model.centroids(clips[:draws])

    bf16 = config["training"]["precision"] == "bf16"

    @torch.no_grad()
    def infer() -> float:
        return float(forward(clips[:draws], first_centres).sum())

    def step() -> float:
        optimiser.zero_grad()
        with torch.autocast(device, torch.bfloat16, bf16):
            loss = functional.cross_entropy(forward(clips, centres), labels, label_smoothing=0.1)
        torch.autograd.backward(loss)
        optimiser.step()
        return loss.item()

    model.eval()
    infer_ms = median_ms(infer, 5, 2.0)
    model.train()
    train_ms = median_ms(step, 3, 2.0) / batch
    print(json.dumps({"infer_ms_per_clip": infer_ms, "train_ms_per_clip": train_ms}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="pointmapnet")
    parser.add_argument("--batch", default="8")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--eager-only", action="store_true")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return time_pytorch(json.loads(options.child), options.device, not options.eager_only)

    flags = [f"--{name}={getattr(options, name)}" for name in ("model", "batch", "device")]
    ours = measure(["pointact", "bench", "--json", *flags, *(f"--set={s}" for s in options.set)])
    child = [sys.executable, __file__, *flags, f"--child={json.dumps(ours['config'])}"]
    results = {"pointact": ours, "PyTorch eager": measure([*child, "--eager-only"])}
    if not options.eager_only:
        results["torch.compile"] = measure(child)

    print(" ".join([options.model, f"at batch {options.batch}", *options.set]))
    print("| | Inference, ms a clip | Training, ms a clip | Peak memory, MB |\n|---|---|---|---|")
    for name, result in results.items():
        keys = ("infer_ms_per_clip", "train_ms_per_clip", "peak_mb")
        cells = (f"{result[key]:.2f} ({result[key] / ours[key]:.2f}x)" for key in keys)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
