"""Timing a whole process, and the memory of all that it starts."""

import contextlib
import itertools
import subprocess
import tempfile
import time
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_gb: float
    driver_gb: float
    """Of the first process alone."""
    watched_gb: float


def _size(folder):
    with contextlib.suppress(OSError):
        return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    return 0


def measure(*command, watch=None):
    """Wall time; and the peaks of resident memory, summed over the process and its descendants, and of a folder's size."""
    with tempfile.TemporaryFile("w+") as output:
        start, peak, driver, watched = time.perf_counter(), 0, 0, 0
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=output)
        for tick in itertools.count():
            with contextlib.suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in [process, *process.children(recursive=True)]]
                peak, driver = max(peak, sum(sizes)), max(driver, sizes[0])
            if watch and tick % 20 == 0:
                watched = max(watched, _size(watch))
            with contextlib.suppress(psutil.TimeoutExpired):
                code = process.wait(0.1)
                break
        seconds = time.perf_counter() - start
        if code:
            output.seek(0)
            raise subprocess.SubprocessError(f"{command} failed:\n{output.read()[-3000:]}")
    return Measurement(seconds, peak / 1e9, driver / 1e9, watched / 1e9)
