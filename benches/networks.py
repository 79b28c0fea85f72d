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
    found = [points[..., :3]]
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
        for mlp, level, centres in zip(
            self.levels, self.config["levels"], all_centres, strict=True
        ):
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
    def __init__(self, config: Config, number: int, frames: int, channels: int) -> None:
        super().__init__()
        self.dilation = 2**number
        self.inter_norm = nn.LayerNorm(channels)
        self.inter_frame = (
            Mlp(frames, config["inter_frame_width"])
            if config["inter_frame"] == "mlp"
            else nn.Linear(3 * channels, channels)
        )
        self.intra_norm = nn.LayerNorm(channels)
        self.intra_frame = Mlp(channels, config["intra_frame_width"])

    def across_frames(self, channels_first: Tensor) -> Tensor:
        if isinstance(self.inter_frame, Mlp):
            mixed: Tensor = self.inter_frame(channels_first)
            return mixed
        kernel, step = torch.unflatten(self.inter_frame.weight, 1, (3, -1)).mT, self.dilation
        bias = self.inter_frame.bias
        return functional.gelu(functional.conv1d(channels_first, kernel, bias, 1, step, step))

    def forward(self, sequence: Tensor) -> Tensor:
        sequence = sequence + self.across_frames(self.inter_norm(sequence).mT).mT
        mixed: Tensor = sequence + self.intra_frame(self.intra_norm(sequence))
        return mixed


class Mixer(nn.Module):
    def __init__(self, config: Config, frames: int, channels: int) -> None:
        super().__init__()
        blocks = (MixerBlock(config, n, frames, channels) for n in range(config["blocks"]))
        self.blocks = nn.Sequential(*blocks)


class Head(nn.Module):
    def __init__(self, inputs: int, width: int, classes: int) -> None:
        super().__init__()
        self.hidden = Dense(inputs, width) if width else nn.Identity()
        self.norm = nn.Identity() if width else nn.BatchNorm1d(inputs)
        self.output = nn.Linear(width or inputs, classes)

    def forward(self, features: Tensor) -> Tensor:
        scores: Tensor = self.output(self.norm(self.hidden(features)))
        return scores


class PointMapNet(nn.Module):
    def __init__(self, config: Config, classes: int) -> None:
        super().__init__()
        network, frames = config["network"], config["input"]["frames"]
        channels = network["encoder"]["widths"][-1]
        features = sum(config["input"]["form"][key] for key in ("stillness", "duration"))
        self.input_shape = [frames, config["input"]["points"], 3 + features]
        self.encoder = Encoder(network["encoder"], features)
        self.maps = network["maps"]
        if self.maps != "motion":
            self.appearance = Mixer(network["mixer"], frames, channels)
        if self.maps != "appearance":
            self.motion = Mixer(network["mixer"], frames - 1, channels)
        inputs = channels * (2 if self.maps == "both" else 1)
        self.head = Head(inputs, network["head_width"], classes)

    def centroids(self, clips: Tensor) -> list[Tensor]:
        return centroids(clips.flatten(0, 1), self.encoder.config)

    def features(self, clips: Tensor, centres: list[Tensor]) -> Tensor:
        """`clips` is `[batch, frames, points, channels]`."""
        actions = self.encoder(clips.flatten(0, 1), centres).unflatten(0, clips.shape[:2])
        maps = []
        if self.maps != "motion":
            maps.append(self.appearance.blocks(actions).max(1).values)
        if self.maps != "appearance":
            maps.append(self.motion.blocks((actions[:, 1:] - actions[:, :-1]).abs()).sum(1))
        return torch.cat(maps, 1)

    def forward(self, clips: Tensor, centres: list[Tensor]) -> Tensor:
        scores: Tensor = self.head(self.features(clips, centres))
        return scores


class Skeleton(nn.Module):
    """Convolutions over the places, bones and steps of 20 joints."""

    NECK = 2
    PARENTS = (0, 0, 1, 2, 2, 4, 5, 6, 2, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18)

    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()
        self.embedding = Dense(9 * len(self.PARENTS) + 1, width)
        self.blocks = nn.ModuleList(Dense(3 * width, width) for _ in range(blocks))

    def forward(self, rows: Tensor) -> Tensor:
        joints, frames = rows[..., :3], rows.shape[1]
        others = (torch.arange(len(self.PARENTS), device=rows.device) != self.NECK)[:, None]
        places = joints - joints[:, :, self.NECK, None] * others
        places = places - 0.8 * places.mean(1, keepdim=True)
        bones = joints - joints[:, :, list(self.PARENTS)]
        steps = 6 * (joints - torch.cat([joints[:, :1], joints[:, :-1]], 1))
        features = [part.flatten(2) for part in (places, bones, steps)] + [rows[..., 3:4].mean(2)]
        sequence = self.embedding(torch.cat(features, 2))
        for number, block in enumerate(self.blocks):
            padded = functional.pad(sequence, (0, 0, 2**number, 2**number))
            taps = [padded[:, :frames], sequence, padded[:, -frames:]]
            sequence = sequence + block(torch.cat(taps, 2))
        return torch.cat([sequence.max(1).values, sequence.mean(1)], 1)


class BodyMap(PointMapNet):
    """With both branches, and the weighted mean of their logits."""

    def __init__(self, config: Config, classes: int) -> None:
        network = config["network"]
        recipe = config["input"] | {"form": {"stillness": False, "duration": True}}
        super().__init__({"input": recipe, "network": network["points"]}, classes)
        self.share = network["points_share"] / 100
        self.joints = Skeleton(network["width"], network["blocks"])
        heads = {"joints": Head(2 * network["width"], 0, classes), "points": self.head}
        outputs = nn.ModuleDict({name: head.output for name, head in heads.items()})
        for head in heads.values():
            del head.output
        self.add_module("head", nn.ModuleDict({**heads, "output": outputs}))

    def centroids(self, clips: Tensor) -> list[Tensor]:
        return super().centroids(clips[:, :, 20:])

    def forward(self, clips: Tensor, centres: list[Tensor]) -> Tensor:
        joints = self.joints(clips[:, :, :20])
        points = self.features(clips[:, :, 20:], centres)
        return torch.lerp(self.logits("joints", joints), self.logits("points", points), self.share)

    def logits(self, branch: str, features: Tensor) -> Tensor:
        for layer in (f"{branch}.hidden", f"{branch}.norm", f"output.{branch}"):
            features = self.get_submodule(f"head.{layer}")(features)
        return features


class Stream(nn.Module):
    def __init__(self, network: Config, features: int) -> None:
        super().__init__()
        width = network["fusion_width"]
        self.encoder = Encoder(network["encoder"], features)
        self.project = nn.Linear(network["encoder"]["widths"][-1], width)
        if network["fusion"] == "attention":
            self.score = nn.ModuleList(nn.Linear(width, width) for _ in range(2))

    def forward(self, cloud: Tensor, centres: list[Tensor]) -> Tensor:
        projected: Tensor = self.project(self.encoder(cloud, centres))
        return projected

    def attention(self, projected: Tensor) -> Tensor:
        scores: Tensor = self.score[1](functional.relu(self.score[0](projected)))
        return scores


class SfcNet(nn.Module):
    """With both streams."""

    def __init__(self, config: Config, classes: int) -> None:
        super().__init__()
        network, features = config["network"], 3 * config["input"]["form"]["descriptor"]
        self.input_shape = [2, config["input"]["points"], 3 + features]
        self.fusion, width = network["fusion"], network["encoder"]["widths"][-1]
        self.fine, self.coarse = Stream(network, features), Stream(network, features)
        self.restore = nn.Linear(network["fusion_width"] * (1 + (self.fusion == "concat")), width)
        self.head = Head(width, network["head_width"], classes)

    def centroids(self, clips: Tensor) -> list[Tensor]:
        return centroids(clips.flatten(0, 1), self.fine.encoder.config)

    def forward(self, clips: Tensor, centres: list[Tensor]) -> Tensor:
        fine = self.fine(clips[:, 0], [level[0::2] for level in centres])
        coarse = self.coarse(clips[:, 1], [level[1::2] for level in centres])
        if self.fusion == "attention":
            share = torch.sigmoid(self.fine.attention(fine) - self.coarse.attention(coarse))
            fused = share * fine + (1 - share) * coarse
        else:
            fused = {"add": fine + coarse, "concat": torch.cat([fine, coarse], 1)}[self.fusion]
        scores: Tensor = self.head(self.restore(fused))
        return scores


class ThreeDv(nn.Module):
    def __init__(self, config: Config, classes: int) -> None:
        super().__init__()
        network, frames = config["network"], config["input"]["form"]["appearance_frames"]
        self.input_shape = [1 + frames, config["input"]["points"], 8]
        self.motion, self.appearance = (
            Encoder(network["motion"], 5),
            Encoder(network["appearance"], 0),
        )
        width = network["motion"]["widths"][-1] + frames * network["appearance"]["widths"][-1]
        self.head = Head(width, network["head_width"], classes)

    def centroids(self, clips: Tensor) -> list[Tensor]:
        frames = centroids(clips[:, 1:].flatten(0, 1), self.appearance.config)
        return centroids(clips[:, 0], self.motion.config) + frames

    def forward(self, clips: Tensor, centres: list[Tensor]) -> Tensor:
        levels = len(self.motion.levels)
        motion = self.motion(clips[:, 0], centres[:levels])
        frames = self.appearance(clips[:, 1:, :, :3].flatten(0, 1), centres[levels:])
        scores: Tensor = self.head(torch.cat([motion, frames.view(len(clips), -1)], 1))
        return scores


def build(config: Config, classes: int) -> PointMapNet | SfcNet | ThreeDv:
    architecture = config["network"]["architecture"]
    if architecture == "bodymap":
        return BodyMap(config, classes)
    if architecture == "pointmapnet":
        return PointMapNet(config, classes)
    return SfcNet(config, classes) if architecture == "sfcnet" else ThreeDv(config, classes)
