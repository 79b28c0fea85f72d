"""One rule for timing peers, and the crates beside them."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

from clouds import Points


def median_ms(call: Callable[[], object], rounds: int = 3, seconds: float = 0.3) -> float:
    """The median of at least `rounds` calls and `seconds` of calling, after one to warm up."""
    call()
    times: list[float] = []
    while len(times) < rounds or sum(times) < seconds:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def time_in_rust(points: Points, queries: Points, **flags: object) -> float:
    """The milliseconds that the Rust timer takes for the same clouds."""
    with tempfile.TemporaryDirectory() as folder:
        points.tofile(f"{folder}/points.f32")
        queries.tofile(f"{folder}/queries.f32")
        flags |= {"folder": folder, "clouds": len(points)}
        command = ["pointact_timer", *(f"--{name}={value}" for name, value in flags.items())]
        return float(subprocess.check_output(command))


def measure(command: list[str]) -> dict[str, Any]:
    """The JSON that a command prints, and its peak resident memory."""
    return result_of(subprocess.Popen(command, stdout=subprocess.PIPE))


def result_of(process: subprocess.Popen[bytes]) -> dict[str, Any]:
    """The same of a process that has started. One that waits on its input is let go."""
    with process:
        assert process.stdout is not None
        if process.stdin:
            process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{process.args!r:.60} failed")
    return {**json.loads(output), "peak_mb": usage.ru_maxrss / 1024}
