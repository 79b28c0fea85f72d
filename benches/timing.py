"""One rule for timing peers."""

import statistics
import time
from collections.abc import Callable


def median_ms(call: Callable[[], object], rounds: int = 3, seconds: float = 0.3) -> float:
    """The median of at least `rounds` calls and `seconds` of calling, after one to warm up."""
    call()
    times: list[float] = []
    while len(times) < rounds or sum(times) < seconds:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)
