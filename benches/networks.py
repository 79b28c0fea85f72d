"""The networks in plain PyTorch, written from the papers and sharing no code with the crates.

The golden files and the speed comparison both use them. Parameters have the crates' names, and
sizes come from a run's `config.toml` as a dictionary.
"""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

Config = dict[str, Any]


def pick(values: Tensor, indices: Tensor) -> Tensor:
    """Rows of `[clouds, points, channels]` for `[clouds, ...]` indices."""
    clouds = torch.arange(len(values), device=values.device)
    return values[clouds.view(-1, *[1] * (indices.dim() - 1)), indices]


def squared_distances(queries: Tensor, points: Tensor) -> Tensor:
    dx, dy, dz = (queries[:, :, None, axis] - points[:, None, :, axis] for axis in range(3))
    return dx * dx + dy * dy + dz * dz


def farthest_points(points: Tensor, count: int) -> Tensor:
    gaps = torch.full(points.shape[:2], torch.inf, device=points.device)
    picks = [torch.zeros(len(points), 1, dtype=torch.long, device=points.device)]
    while len(picks) < count:
        gaps = torch.minimum(gaps, squared_distances(pick(points, picks[-1]), points)[:, 0])
        gaps = gaps.scatter(1, picks[-1], -1.0)
        picks.append(gaps.argmax(1, keepdim=True))
    return torch.cat(picks, 1)


def centroids(points: Tensor, encoder: Config) -> list[Tensor]:
    """Each level's centroids, sampled from those of the level before."""
    found = [points]
    for level in encoder["levels"]:
        found.append(pick(found[-1], farthest_points(found[-1], level["centroids"])))
    return found[1:]


def group(points: Tensor, centres: Tensor, level: Config, grouping: str) -> Tensor:
    """Each centre's neighbours, padded with the first."""
    distances = squared_distances(centres, points)
    reach, count = level["radius"] ** 2, level["neighbours"]
    if grouping == "knn_within":
        nearest, members = distances.topk(count, largest=False)
        return torch.where(nearest <= reach, members, members[..., :1])
    outside = points.shape[1]
    inside = torch.where(distances < reach, torch.arange(outside, device=points.device), outside)
    members = inside.topk(count, largest=False).values
    return torch.where(members < outside, members, members[..., :1])


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs, bias=False)
        self.norm = nn.BatchNorm1d(outputs)

    def forward(self, rows: Tensor) -> Tensor:
        flat = self.norm(self.linear(rows.flatten(0, -2)))
        return functional.relu(flat).view(*rows.shape[:-1], -1)


def shared_mlp(features: int, widths: list[int]) -> nn.Sequential:
    return nn.Sequential(*(Dense(a, b) for a, b in pairwise([3 + features, *widths])))


class Encoder(nn.Module):
    """PointNet++."""

    def __init__(self, config: Config, features: int) -> None:
        super().__init__()
        self.config = config
        self.levels = nn.ModuleList()
        for level in config["levels"]:
            self.levels.append(shared_mlp(features, level["widths"]))
            features = level["widths"][-1]
        self.pointnet = shared_mlp(features, config["widths"])

    def forward(self, cloud: Tensor, all_centres: list[Tensor]) -> Tensor:
        points, features = cloud[..., :3], cloud[..., 3:]
        for mlp, level, centres in zip(self.levels, self.config["levels"], all_centres, strict=True):
            members = group(points, centres, level, self.config["grouping"])
            rows = pick(points, members) - centres[:, :, None]
            if features.shape[-1]:
                rows = torch.cat([rows, pick(features, members)], -1)
            points, features = centres, mlp(rows).max(2).values
        pooled: Tensor = self.pointnet(torch.cat([points, features], -1)).max(1).values
        return pooled


class Mlp(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.expand = nn.Linear(width, hidden)
        self.project = nn.Linear(hidden, width)

    def forward(self, values: Tensor) -> Tensor:
        result: Tensor = self.project(functional.gelu(self.expand(values)))
        return result


class MixerBlock(nn.Module):
    def __init__(self, config: Config, frames: int, channels: int) -> None:
        super().__init__()
        self.inter_norm = nn.LayerNorm(channels)
        self.inter_frame = Mlp(frames, config["inter_frame_width"])
        self.intra_norm = nn.LayerNorm(channels)
        self.intra_frame = Mlp(channels, config["intra_frame_width"])

    def forward(self, sequence: Tensor) -> Tensor:
        sequence = sequence + self.inter_frame(self.inter_norm(sequence).mT).mT
        mixed: Tensor = sequence + self.intra_frame(self.intra_norm(sequence))
        return mixed


class Mixer(nn.Module):
    def __init__(self, config: Config, frames: int, channels: int) -> None:
        super().__init__()
        blocks = (MixerBlock(config, frames, channels) for _ in range(config["blocks"]))
        self.blocks = nn.Sequential(*blocks)


class Head(nn.Module):
    def __init__(self, inputs: int, width: int, classes: int) -> None:
        super().__init__()
        self.hidden = Dense(inputs, width)
        self.output = nn.Linear(width, classes)

    def forward(self, features: Tensor) -> Tensor:
        scores: Tensor = self.output(self.hidden(features))
        return scores


class PointMapNet(nn.Module):
    def __init__(self, config: Config, classes: int) -> None:
        super().__init__()
        network, frames = config["network"], config["input"]["frames"]
        channels = network["encoder"]["widths"][-1]
        self.input_shape = [frames, config["input"]["points"], 3]
        self.encoder = Encoder(network["encoder"], 0)
        self.maps = network["maps"]
        if self.maps != "motion":
            self.appearance = Mixer(network["mixer"], frames, channels)
        if self.maps != "appearance":
            self.motion = Mixer(network["mixer"], frames - 1, channels)
        inputs = channels * (2 if self.maps == "both" else 1)
        self.head = Head(inputs, network["head_width"], classes)

    def centroids(self, clips: Tensor) -> list[Tensor]:
        return centroids(clips.flatten(0, 1), self.encoder.config)

    def forward(self, clips: Tensor, centres: list[Tensor]) -> Tensor:
        """`clips` is `[batch, frames, points, 3]`."""
        actions = self.encoder(clips.flatten(0, 1), centres).unflatten(0, clips.shape[:2])
        maps = []
        if self.maps != "motion":
            maps.append(self.appearance.blocks(actions).max(1).values)
        if self.maps != "appearance":
            maps.append(self.motion.blocks((actions[:, 1:] - actions[:, :-1]).abs()).sum(1))
        scores: Tensor = self.head(torch.cat(maps, 1))
        return scores


def build(config: Config, classes: int) -> PointMapNet:
    return PointMapNet(config, classes)
