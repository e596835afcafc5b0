"""Timing a whole process, and the memory of all that it starts."""

import contextlib
import subprocess
import tempfile
import time
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_gb: float


def measure(*command):
    """Wall time, and the peak of resident memory summed over the process and its descendants."""
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=output)
        while True:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            with contextlib.suppress(psutil.TimeoutExpired):
                code = process.wait(0.1)
                break
        seconds = time.perf_counter() - start
        if code:
            output.seek(0)
            raise subprocess.SubprocessError(f"{command} failed:\n{output.read()[-3000:]}")
    return Measurement(seconds, peak / 1e9)
