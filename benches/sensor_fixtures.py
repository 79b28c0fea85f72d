"""Writes one tiny synthetic clip as sensors' files, with rosbags and OpenEXR as the writers.

Run it from the repository's root: python benches/sensor_fixtures.py
"""

import io
import shutil
import struct
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from PIL import Image
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

FOLDER = Path("crates/recordings/tests/files")
# The clip of fixtures.py: frame t is t + 1 rows of 17 pixels, at focal length 10.
T, V, U = np.indices((3, 18, 20))
DEPTH = ((V <= T) * (U < 17) * (1000 + 100 * T + 10 * V + U)).astype("<u2")
# One frame is lost before the last. All three are recorded at once, a second late.
STAMPS = [5_000_000_000, 5_100_000_000, 5_300_000_000]
Message = tuple[str, Any]


class Messages:
    def __init__(self, ros1: bool) -> None:
        self.ros1 = ros1
        self.store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)

    def new(self, kind: str, frame: int, *fields: object) -> object:
        types = self.store.types
        stamp = types["builtin_interfaces/msg/Time"](*divmod(STAMPS[frame], 10**9))
        header = types["std_msgs/msg/Header"](*[frame] * self.ros1, stamp, "sensor")
        return types[f"sensor_msgs/msg/{kind}"](header, *fields)

    def image(self, frame: int, encoding: str, pixels: np.ndarray) -> object:
        padded = np.pad(pixels, [(0, 0), (0, 2)]).astype(pixels.dtype)
        data = np.frombuffer(padded.tobytes(), np.uint8)
        big_endian = pixels.dtype.byteorder == ">"
        return self.new("Image", frame, 18, 20, encoding, big_endian, padded.strides[0], data)

    def png(self, frame: int) -> object:
        file = io.BytesIO()
        Image.fromarray(DEPTH[frame]).save(file, "PNG")
        data = np.frombuffer(bytes(12) + file.getvalue(), np.uint8)
        return self.new("CompressedImage", frame, "16UC1; compressedDepth png", data)

    def cloud(self, frame: int) -> object:
        z = DEPTH[frame, :3].ravel() / 1e3
        layout = [("z", "<f8"), ("doppler", "<i2"), ("x", "<f4"), ("y", "<f4"), ("", "V6")]
        points = np.zeros(len(z), layout)
        points["x"], points["y"] = (axis[frame, :3].ravel() * z / 10 for axis in (U, V))
        points["z"], points["doppler"] = z, frame - 1
        field = self.store.types["sensor_msgs/msg/PointField"]
        places = [("z", 0, 8), ("doppler", 8, 3), ("x", 10, 7), ("y", 14, 7)]
        fields = [field(*place, 1) for place in places]
        data = np.frombuffer(points.tobytes(), np.uint8)
        return self.new("PointCloud2", frame, 3, 20, fields, False, 24, 480, data, False)

    def info(self, focal: float) -> object:
        matrix = np.diag([focal, focal, 1.0])
        whole = self.store.types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
        matrices = matrix.ravel(), np.eye(3).ravel(), np.c_[matrix, np.zeros(3)].ravel()
        return self.new("CameraInfo", 0, 18, 20, "plumb_bob", np.zeros(5), *matrices, 0, 0, whole)

    def of_frame(self, frame: int, all_kinds: bool) -> list[Message]:
        messages = [
            ("/camera/color/camera_info", self.info(99.0)),
            ("/camera/color/image_raw", self.image(frame, "mono8", DEPTH[frame].astype("u1"))),
            ("/camera/ir/image_raw", self.image(frame, "mono16", DEPTH[frame] // 2)),
            ("/camera/depth/image_raw", self.image(frame, "16UC1", DEPTH[frame].astype(">u2"))),
            ("/camera/depth/camera_info", self.info(10.0)),
        ]
        more = [
            ("/camera/depth/image", self.image(frame, "32FC1", (DEPTH[frame] / 1e3).astype("<f4"))),
            ("/camera/depth/image_raw/compressedDepth", self.png(frame)),
            ("/radar/points", self.cloud(frame)),
        ]
        return messages + more * all_kinds


def write_bag(writer: rosbag1.Writer | rosbag2.Writer, all_kinds: bool) -> None:
    messages = Messages(isinstance(writer, rosbag1.Writer))
    store, connections = messages.store, dict[str, Any]()
    serialise = store.serialize_ros1 if messages.ros1 else store.serialize_cdr
    with writer:
        for frame in range(3):
            for topic, message in messages.of_frame(frame, all_kinds):
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=store)
                writer.write(connections[topic], 6 * 10**9 + frame, serialise(message, kind))


def element(name: int, *parts: bytes | int) -> bytes:
    body = b"".join(part.to_bytes(4) if isinstance(part, int) else part for part in parts)
    return name.to_bytes((name.bit_length() + 7) // 8) + (1 << 56 | len(body)).to_bytes(8) + body


def kinect_recording(video: np.ndarray, stamps: list[int] | None = None) -> bytes:
    """Laid out as Azure Kinect's recorder does it, from Matroska's specification."""
    height, width = video.shape[1:]
    tracks, clusters = [], []
    for number, name, kind in [(1, b"COLOR", b"MJPG"), (2, b"IR", b"b16g"), (3, b"DEPTH", b"b16g")]:
        bitmap = struct.pack("<3I2H4s20x", 40, width, height, 1, 16, kind)
        codec = element(0x83, 1), element(0x86, b"V_MS/VFW/FOURCC"), element(0x63A2, bitmap)
        size = element(0xE0, element(0xB0, width), element(0xBA, height))
        tracks.append(element(0xAE, element(0xD7, number), element(0x536E, name), *codec, size))
    for at, frame in enumerate(video):
        microseconds, early = stamps[at] // 1000 if stamps else at * 33_333, 100 * (at % 3)
        infrared = element(0xA3, b"\x82\0\0\x80", bytes(frame.nbytes))
        block = element(0xA1, struct.pack(">BhB", 0x83, -early, 0), frame.astype(">u2").tobytes())
        time = element(0xE7, microseconds + early)
        clusters.append(element(0x1F43B675, time, infrared, element(0xA0, block)))
    scale = element(0x1549A966, element(0x2AD7B1, 1000))
    segment = element(0x18538067, scale, element(0x1654AE6B, *tracks), *clusters)
    return element(0x1A45DFA3, element(0x4282, b"matroska")) + segment


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "exr").mkdir(parents=True)
    write_bag(rosbag1.Writer(FOLDER / "all.bag"), True)
    for name, compression in rosbag1.Writer.CompressionFormat.__members__.items():
        packed = rosbag1.Writer(FOLDER / f"{name.lower()}.bag")
        packed.set_compression(compression)
        packed.chunk_threshold = 4000
        write_bag(packed, False)
    for name, plugin in rosbag2.StoragePlugin.__members__.items():
        write_bag(rosbag2.Writer(FOLDER / name.lower(), version=9, storage_plugin=plugin), True)
    for mode in ["storage", "message", "file"]:
        zstd = rosbag2.Writer(FOLDER / mode, version=9, storage_plugin=rosbag2.StoragePlugin.MCAP)
        zstd.set_compression(rosbag2.CompressionMode[mode.upper()], rosbag2.CompressionFormat.ZSTD)
        write_bag(zstd, False)

    (FOLDER / "kinect.mkv").write_bytes(kinect_recording(DEPTH, STAMPS))

    metres = np.where(DEPTH > 0, DEPTH / 1e3, 1e10).astype(np.float32)
    layers = [
        {"Z": metres[0], "R": metres[0] / 2},
        dict.fromkeys("RGB", metres[1]),
        {"d": metres[2]},
    ]
    for frame, channels in enumerate(layers):
        header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
        OpenEXR.File(header, channels).write(str(FOLDER / f"exr/{frame}.exr"))


if __name__ == "__main__":
    main()
