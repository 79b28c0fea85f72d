"""The short scripts that a Python user would write in place of pointact's commands.

    command_scripts.py inspect|predict|watch RUN FOCAL CLIP...

Each imports only what it needs, and `predict` reads only the frames that its input shows.
"""

import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from clouds import Points, normalised, unproject

FRAMES, WINDOW, STEP = 24, 48, 15


def labeller(run: Path) -> Callable[[list[Points]], int]:
    import torch
    from safetensors.torch import load_file

    from networks import build

    config = tomllib.loads((run / "config.toml").read_text())
    weights = load_file(run / "model.safetensors")
    model = build(config, len(weights["head.output.bias"])).eval()
    model.load_state_dict(weights, strict=False)

    @torch.no_grad()
    def label(clouds: list[Points]) -> int:
        clip = torch.from_numpy(normalised(clouds, config["input"]["points"]))[None]
        return int(model(clip, model.centroids(clip)).argmax())

    return label


def main(command: str, run: str, focal: str, *clips: str) -> None:
    def cloud(frame: Path) -> Points:
        return unproject(np.asarray(Image.open(frame)), float(focal), 0.001)

    videos = [sorted(Path(clip).iterdir()) for clip in clips]
    if command == "inspect":
        points = np.concatenate([cloud(frame) for frame in videos[0]])
        return print(len(points), points.mean(0, np.float64))
    label = labeller(Path(run))
    if command == "predict":
        for frames in videos:
            chosen = ((np.arange(FRAMES) + 0.5) * len(frames) / FRAMES).astype(int)
            print(label([cloud(frames[at]) for at in chosen]))
    else:
        window: list[Points] = []
        for at, frame in enumerate(videos[0]):
            window = [*window[1 - WINDOW :], cloud(frame)]
            if len(window) == WINDOW and at % STEP == 0:
                print(at, label(window[:: WINDOW // FRAMES]))


if __name__ == "__main__":
    main(*sys.argv[1:])
