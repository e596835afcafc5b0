"""How much of this machine a local session may use."""

import os
from pathlib import Path

import psutil

# Room for the largest task: a million ads, or a block of skill pairs.
_TASK_MEMORY = 3 << 29


def memory() -> int:
    """Bytes of memory, or the container's limit if that is lower."""
    limit = Path("/sys/fs/cgroup/memory.max")
    text = limit.read_text().strip() if limit.exists() else ""
    return min(psutil.virtual_memory().total, int(text)) if text.isdigit() else psutil.virtual_memory().total


def task_slots() -> int:
    """Tasks to run at once: one a core, as far as memory allows."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, memory() // _TASK_MEMORY - 1))
