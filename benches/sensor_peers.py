"""Times the readers of sensors' own files beside what users would otherwise take.

The recordings are synthetic: 60 frames of 640 x 480, or 3,000 radar frames of 35 points, and then
ten times as many. MKV is timed where ffmpeg is installed.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import OpenEXR
import pandas as pd
from rosbags import rosbag1, rosbag2
from rosbags.highlevel import AnyReader

from sensor_fixtures import Messages, kinect_recording
from timing import median_ms

RNG = np.random.default_rng(0)
# A row's name, its clip, and its peer with that one's name.
Row = tuple[str, Path, str, Callable[[], object]]


def room(frames: int) -> np.ndarray:
    v, u = np.indices((480, 640))
    walls = np.minimum(4000 + u, 577_500 / np.maximum(v - 240, 1))
    return np.stack([(walls + RNG.integers(-6, 7, v.shape)).astype("<u2") for _ in range(frames)])


def write_bag(writer: rosbag1.Writer | rosbag2.Writer, video: np.ndarray) -> None:
    messages, kind = Messages(isinstance(writer, rosbag1.Writer)), "sensor_msgs/msg/Image"
    store = messages.store
    serialise = store.serialize_ros1 if messages.ros1 else store.serialize_cdr
    with writer:
        topic = writer.add_connection("/depth", kind, typestore=store)
        for at, frame in enumerate(video):
            image = messages.new("Image", 0, 480, 640, "16UC1", 0, 1280, frame.ravel().view("u1"))
            writer.write(topic, at * 10**8, serialise(image, kind))


def read_bag(path: Path) -> None:
    with AnyReader([path]) as reader:
        for topic, _, message in reader.messages():
            reader.deserialize(message, topic.msgtype).data.view("<u2")


def bags(folder: Path, video: np.ndarray) -> Iterator[Row]:
    for compression in [None, *rosbag1.Writer.CompressionFormat]:
        old = rosbag1.Writer(path := folder / f"{compression}.bag")
        if compression:
            old.set_compression(compression)
        # bz2 takes a tenth of a second a frame.
        share = 10 if compression == rosbag1.Writer.CompressionFormat.BZ2 else 1
        write_bag(old, video[::share])
        name = f"ROS 1, {compression.name.lower() if compression else 'plain'}"
        yield name, path, "rosbags", partial(read_bag, path)
    for name, plugin in [("SQLite", "SQLITE3"), ("MCAP", "MCAP"), ("MCAP, zstd", "MCAP")]:
        new = rosbag2.Writer(folder / name, version=9, storage_plugin=rosbag2.StoragePlugin[plugin])
        if "zstd" in name:
            new.set_compression(rosbag2.CompressionMode.STORAGE, rosbag2.CompressionFormat.ZSTD)
        write_bag(new, video)
        yield name, folder / name, "rosbags", partial(read_bag, folder / name)


def others(folder: Path, video: np.ndarray) -> Iterator[Row]:
    if shutil.which("ffmpeg"):
        (path := folder / "take.mkv").write_bytes(kinect_recording(video))
        command = ["ffmpeg", "-v", "error", "-i", str(path), "-map", "0:v:2", "-f", "null", "-"]
        yield "Kinect MKV", path, "ffmpeg", partial(subprocess.check_call, command)

    (folder / "exr").mkdir()
    files = [str(folder / f"exr/{at}.exr") for at in range(len(video) // 3)]
    for file, frame in zip(files, video, strict=False):
        header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
        OpenEXR.File(header, {"Z": frame / np.float32(1e3)}).write(file)
    yield "EXR", folder / "exr", "OpenEXR", lambda: [OpenEXR.File(f).channels() for f in files]

    table = pd.DataFrame(RNG.normal(size=(len(video) * 50 * 35, 5)), columns=[*"xyzv", "snr"])
    table.insert(0, "frame", table.index // 35)
    table.to_csv(path := folder / "radar.csv", index=False, float_format="%.5g")
    yield "radar CSV", path, "pandas", partial(pd.read_csv, path, usecols=["frame", *"xyz"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scales", nargs="+", type=int, default=[1, 10])
    print("| Work | Size | Peer | Its ms | Ours | Ratio |\n" + "|---" * 6 + "|")
    for scale in parser.parse_args().scales:
        video = room(60 * scale)
        for part in (bags, others):
            with tempfile.TemporaryDirectory() as folder:
                for name, clip, peer, call in part(Path(folder), video):
                    theirs = median_ms(call)
                    command = ["pointact_timer", "--stage=decode", f"--folder={clip}"]
                    ours = json.loads(subprocess.check_output(command))
                    cells = f"{theirs:.3g} | {ours:.3g} | {theirs / ours:.1f}x"
                    print(f"| {name} | {scale}x | {peer} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
