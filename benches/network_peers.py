"""Times models beside the same networks in PyTorch, eager and compiled, in one run.

pointact's times include sampling centroids and copying its input to the device; PyTorch is given
both free. Each contender has its own process. Memory is that process's peak resident size, or on a
GPU the most that torch's allocator reserved.
"""

import argparse
import json
import subprocess
import sys
from typing import Any

from timing import measure, median_ms, result_of

# Each with its mode of torch.compile. The last replays CUDA graphs, so it is for GPUs only.
PEERS = {
    "PyTorch eager": "eager",
    "torch.compile": "default",
    "torch.compile, reduce-overhead": "reduce-overhead",
}


def time_pytorch(config: dict[str, Any], device: str, mode: str) -> None:
    """Compiles, says so, and waits for its turn before it times anything."""
    import torch
    from torch.nn import functional

    from networks import build

    if device == "cuda":
        torch.set_float32_matmul_precision("high")
    batch, classes = config["training"]["batch"], 10
    model = build(config, classes).to(device)
    forward = model if mode == "eager" else torch.compile(model, dynamic=False, mode=mode)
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

    for training, call in [(False, infer), (True, step)]:
        model.train(training)
        for _ in range(3 if device == "cuda" else 1):
            call()
    print("ready", flush=True)
    sys.stdin.read()

    seconds = 0.4 if device == "cuda" else 2.0
    model.eval()
    result = {"infer_ms_per_clip": median_ms(infer, 5, seconds)}
    model.train()
    result["train_ms_per_clip"] = median_ms(step, 3, seconds) / batch
    if device == "cuda":
        result["device_mb"] = torch.cuda.max_memory_reserved() / 2**20
    print(json.dumps(result))


def start(config: dict[str, Any], device: str, mode: str) -> subprocess.Popen[bytes]:
    child = [sys.executable, __file__, f"--device={device}", "--child", json.dumps(config), mode]
    return subprocess.Popen(child, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def wait_until_ready(peer: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
    assert peer.stdout is not None
    peer.stdout.readline()
    return peer


def print_table(title: str, results: dict[str, dict[str, Any]]) -> None:
    ours = results["pointact"]
    keys = ["infer_ms_per_clip", "train_ms_per_clip"]
    keys.append("device_mb" if ours.get("device_mb") else "peak_mb")
    print(f"\n{title}")
    print("| | Inference, ms a clip | Training, ms a clip | Peak memory, MB |\n|---|---|---|---|")
    for name, result in results.items():
        cells = (f"{result[key]:.4g} ({result[key] / ours[key]:.2f}x)" for key in keys)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs="+", default=["pointmapnet"])
    parser.add_argument("--batch", default="8")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--eager-only", action="store_true")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    device = options.device
    if options.child:
        return time_pytorch(json.loads(options.child[0]), device, options.child[1])

    flags = [f"--batch={options.batch}", f"--device={device}", *(f"--set={s}" for s in options.set)]
    command = ["pointact", "bench", "--json", *flags]
    ours = {model: measure([*command, f"--model={model}"]) for model in options.model}
    peers = list(PEERS)[: 1 if options.eager_only else 3 if device == "cuda" else 2]
    runs = [(ours[model]["config"], device, PEERS[peer]) for model in ours for peer in peers]
    if device == "cuda":
        # A GPU's host has the cores and memory to compile them all at once.
        waiting = iter([wait_until_ready(peer) for peer in [start(*run) for run in runs]])
    else:
        waiting = (wait_until_ready(start(*run)) for run in runs)

    for model, result in ours.items():
        results = {"pointact": result} | {peer: result_of(next(waiting)) for peer in peers}
        print_table(" ".join([model, f"at batch {options.batch}", *options.set]), results)


if __name__ == "__main__":
    main()
