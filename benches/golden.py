"""Writes the golden files that crates/models/tests/golden.rs compares the crates with.

Run it from the repository's root: python benches/golden.py
"""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from networks import Config, build

FOLDER = Path("crates/models/tests/golden")
LABELS = [0, 2, 1, 2]

ENCODER: Config = {
    "grouping": "knn_within",
    "widths": [16, 12, 20],
    # At these radii some groups are full and some are padded.
    "levels": [
        {"centroids": 16, "radius": 0.4, "neighbours": 6, "widths": [8, 8, 16]},
        {"centroids": 6, "radius": 0.6, "neighbours": 4, "widths": [16, 12, 18]},
    ],
}
MIXER = {"blocks": 1, "inter_frame": "mlp", "inter_frame_width": 7, "intra_frame_width": 9}
FRAMES = {"kind": "frames", "stored_points": 40, "thinning": "random", "focus": 0}
FRAMES |= {"stillness": False, "duration": False}
RECIPE: Config = {"frames": 5, "points": 40, "draws": 1, "scale": "height", "centre": "box"}
LITE: Config = {
    "maps": "both",
    "head_width": 0,
    "encoder": ENCODER | {"levels": [], "widths": [8, 12, 10]},
    "mixer": MIXER | {"blocks": 2, "inter_frame": "convolution"},
}
VOXELS = {"size": 0.035, "augment_first": False}
STREAMS = {"kind": "streams", "threshold": 0.5, "fine": "persistent", "descriptor": True}


def config_of(architecture: str, form: Config, **network: object) -> Config:
    network = {"architecture": architecture, "head_width": 10} | network
    return {"input": RECIPE | {"form": form}, "network": network}


def sfcnet(fusion: str) -> Config:
    form = STREAMS | {"voxels": VOXELS}
    return config_of("sfcnet", form, fusion=fusion, fusion_width=6, encoder=ENCODER)


CONFIGS = {
    "pointmapnet": config_of("pointmapnet", FRAMES, maps="both", encoder=ENCODER, mixer=MIXER),
    "pointmapnet-ablated": config_of(
        "pointmapnet",
        FRAMES,
        maps="motion",
        encoder=ENCODER | {"grouping": "ball_query"},
        mixer=MIXER | {"blocks": 0},
    ),
    "pointmap-lite": config_of("pointmapnet", FRAMES | {"duration": True}, **LITE),
    "bodymap": {
        "input": RECIPE | {"form": {"kind": "body", "stored_points": 128, "focus": 0}},
        "network": {
            "architecture": "bodymap",
            "width": 6,
            "blocks": 2,
            "points_share": 30,
            "points": LITE,
        },
    },
    "sfcnet": sfcnet("attention"),
    "sfcnet-concat": sfcnet("concat"),
    "3dv": config_of(
        "3dv",
        {"kind": "ranks", "appearance_frames": 3, "voxels": VOXELS},
        motion=ENCODER,
        appearance=ENCODER | {"widths": [8, 6]},
    ),
}


def write(name: str, config: Config) -> None:
    torch.manual_seed(0)
    model = build(config, max(LABELS) + 1)
    state = {k: v for k, v in model.state_dict().items() if v.is_floating_point()}
    for key, value in state.items():
        # Away from their first values, which would hide a swapped or missing one.
        if "norm" in key:
            value.uniform_(0.5, 1.5) if key.endswith("var") else value.uniform_(-0.5, 1.5)
    clips = torch.rand(len(LABELS), *model.input_shape) - 0.5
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
    for name, config in CONFIGS.items():
        write(name, config)
