"""One run at a time. The lock is a Delta commit without retries, so it also holds on object stores."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil
import pyarrow as pa
from deltalake.exceptions import CommitFailedError, DeltaError

from skillshift.errors import SkillshiftError
from skillshift.lake import delta, s3, storage
from skillshift.lake.datafiles import Writer
from skillshift.lake.declaration import Column, Table

_LOCK = Table(
    "_lock",
    "The process that is writing to the lake, if any.",
    (
        Column("host", "string", "Its machine."),
        Column("pid", "bigint", "Its process id."),
        Column("started", "double", "Seconds from boot to its start, which tell it from a later one with that id."),
    ),
)


def _started(pid: int) -> float:
    return psutil.Process(pid).create_time() - psutil.boot_time()


def _has_died(holder: dict[str, Any]) -> bool:
    if holder["host"] != socket.gethostname():
        return False
    try:
        reused = bool(abs(_started(holder["pid"]) - holder["started"]) > 2)
        return reused or psutil.Process(holder["pid"]).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def is_free(lake: str) -> bool:
    """False while a run is going, and after one has failed or crashed."""
    folder = f"{lake}/{_LOCK.name}"
    return not delta.is_table(folder) or not delta.files_of(delta.open_log(folder), folder)


@contextmanager
def locked(lake: str, *, take_over: bool = False) -> Iterator[None]:
    folder = f"{lake}/{_LOCK.name}"
    me = {"host": socket.gethostname(), "pid": os.getpid(), "started": _started(os.getpid())}
    try:
        log = delta.create(folder, _LOCK)
        held = delta.files_of(log, folder)
        for holder in (row for file in held if storage.exists(file.address) for row in file.read().to_pylist()):
            if not take_over and not _has_died(holder):
                raise SkillshiftError(
                    f"Another run is writing to {lake} (process {holder['pid']} on {holder['host']}). "
                    "Wait for it or, if it has certainly stopped, run with --unlock."
                )
        mine = Writer(_LOCK, folder, "lock").write(pa.Table.from_pylist([me]))
        delta.commit(log, mine, held)
    except (CommitFailedError, FileNotFoundError) as error:
        raise SkillshiftError(f"Could not lock {lake}: another run has just started there.") from error
    except (DeltaError, OSError) as error:
        raise SkillshiftError(f"Could not lock {lake}: {s3.without_keys(error)}") from None
    try:
        yield
        with suppress(DeltaError, OSError):
            delta.commit(delta.open_log(folder), [], mine)
    finally:
        # This alone lets the next run in, and works on a full disk. Without the commit, that run tidies up first.
        storage.remove(mine[0].address)
