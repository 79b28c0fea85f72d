"""Writes the golden files that crates/models/tests/golden.rs compares the crates with.

Run it from the repository's root: python benches/golden.py
"""

import copy
import json
from pathlib import Path

import torch
from networks import Config, build
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

FOLDER = Path("crates/models/tests/golden")
LABELS = [0, 2, 1, 2]

POINTMAPNET: Config = {
    "input": {"frames": 5, "points": 40, "stored_points": 40},
    "network": {
        "architecture": "pointmapnet",
        "maps": "both",
        "head_width": 10,
        "encoder": {
            "grouping": "knn_within",
            "widths": [16, 12, 20],
            # At these radii some groups are full and some are padded.
            "levels": [
                {"centroids": 16, "radius": 0.4, "neighbours": 6, "widths": [8, 8, 16]},
                {"centroids": 6, "radius": 0.6, "neighbours": 4, "widths": [16, 12, 18]},
            ],
        },
        "mixer": {"blocks": 1, "inter_frame_width": 7, "intra_frame_width": 9},
    },
}


def ablated() -> Config:
    config = copy.deepcopy(POINTMAPNET)
    config["network"]["maps"] = "motion"
    config["network"]["mixer"]["blocks"] = 0
    config["network"]["encoder"]["grouping"] = "ball_query"
    return config


def write(name: str, config: Config, input_shape: list[int]) -> None:
    torch.manual_seed(0)
    model = build(config, max(LABELS) + 1)
    state = {k: v for k, v in model.state_dict().items() if v.is_floating_point()}
    for key, value in state.items():
        # Away from their first values, which would hide a swapped or missing one.
        if "norm" in key:
            value.uniform_(0.5, 1.5) if key.endswith("var") else value.uniform_(-0.5, 1.5)
    clips = torch.rand(len(LABELS), *input_shape) - 0.5
    tensors: dict[str, Tensor] = {f"before.{k}": v.clone() for k, v in state.items()}
    tensors |= {"clips": clips, "labels": torch.tensor(LABELS)}

    centres = model.centroids(clips)
    tensors["eval_scores"] = model.eval()(clips, centres).detach()
    scores = model.train()(clips, centres)
    torch.autograd.backward(functional.cross_entropy(scores, tensors["labels"]))
    tensors["train_scores"] = scores.detach()
    for key, parameter in model.named_parameters():
        assert parameter.grad is not None
        tensors[f"gradient.{key}"] = parameter.grad
    tensors |= {f"after.{k}": v for k, v in state.items() if "running" in k}
    save_file(tensors, FOLDER / f"{name}.safetensors", {"config": json.dumps(config)})


if __name__ == "__main__":
    write("pointmapnet", POINTMAPNET, [5, 40, 3])
    write("pointmapnet-ablated", ablated(), [5, 40, 3])
