"""Running a function over many items as the tasks of one Spark job.

A task reads and writes its own Arrow and Parquet files, and only its small result passes through Spark.
"""

import math
import os
import pickle
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Generic, TypeVar

import pyarrow as pa
from threadpoolctl import threadpool_limits

from skillshift.errors import SkillshiftError
from skillshift.lake.engine import machine, sessions
from skillshift.lake.s3 import Access, access, borrowing, without_keys
from skillshift.lake.scratch import Scratch
from skillshift.messages import log

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Item = TypeVar("Item")
Result = TypeVar("Result")

_PROGRESS_SECONDS = 5


def in_background(function: Callable[[], Result]) -> Future[Result]:
    """Call a function in a thread that does not keep the process alive."""
    future: Future[Result] = Future()

    def call() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future


class Engine:
    """A session that starts when it is first needed."""

    def __init__(
        self, name: str, remote: str | None, settings: Mapping[str, str], *, delta: bool, s3: bool = False
    ) -> None:
        """`delta` says that Spark must read a Delta or catalog table, and `s3` that the lake or an input is on S3."""
        self.s3 = s3
        self._name, self._remote, self._settings, self._delta = name, remote, settings, delta
        self._session: Future[SparkSession] | None = None

    def start(self) -> "Future[SparkSession]":
        """Begin to start the session, while the caller gets on with something else."""
        if self._session is None:
            active = sessions.active_session()
            self._session = in_background(lambda: self._connect(active))
        return self._session

    def _connect(self, active: "SparkSession | None") -> "SparkSession":
        if self._name == "sail":
            if self.s3 and access().unencrypted:
                os.environ.setdefault("AWS_ALLOW_HTTP", "true")
            return sessions.sail_session()
        if self._remote:
            return sessions.remote_session(self._remote)
        return active or sessions.spark_session(self._settings, delta=self._delta, s3=self.s3)

    def partitions(self, tasks: int) -> int:
        """Sail gives every partition a thread and a copy of the job at once, so memory would grow with the tasks."""
        return min(tasks, 16 * machine.task_slots()) if self._name == "sail" else tasks

    def settle(self) -> None:
        """Wait for a session that is still starting: one that is cut off halfway fills the terminal with errors."""
        if self._session is not None:
            wait([self._session])

    @property
    def session(self) -> "SparkSession":
        return self.start().result()


@cache
def _workers() -> ThreadPoolExecutor:
    """Sail starts every partition at once, each in a thread, and allocators keep freed memory by thread."""
    return ThreadPoolExecutor(machine.task_slots())


@cache
def _release() -> str:
    return version("skillshift")


@dataclass(frozen=True)
class _Job(Generic[Item, Result]):
    function: Callable[[Item], Result]
    items: Sequence[Item]
    scratch: Scratch
    name: str
    release: str
    access: Access | None
    """It travels inside the task, where no Spark page, setting or event log shows it."""

    def __call__(self, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for index in batch["id"].to_pylist():
                outcome = _workers().submit(self._run, index).result()
                yield pa.record_batch({"id": [index], "outcome": [pickle.dumps(outcome)]})

    def _run(self, index: int) -> Result | SkillshiftError | None:
        with borrowing(self.access):
            outcome = self._attempt(index)
        pa.default_memory_pool().release_unused()
        return outcome

    def _attempt(self, index: int) -> Result | SkillshiftError | None:
        if _release() != self.release:
            return SkillshiftError(f"The driver has skillshift {self.release}, and an executor has {_release()}.")
        if not self.scratch.has(f"{self.name}/open"):
            if self.scratch.has(f"{self.name}/failed"):
                return None
            return SkillshiftError(
                "A Spark task cannot see the lake. On a cluster, the lake and the inputs must be at addresses that "
                "the driver and every executor share."
            )
        try:
            result = self.function(self.items[index])
        except SkillshiftError as error:  # Trying again would not help, so the other tasks need not start.
            self.scratch.touch(f"{self.name}/failed")
            self.scratch.clear(f"{self.name}/open")
            return error
        self.scratch.touch(f"{self.name}/done/{index}")
        return result


class Tasks:
    def __init__(self, engine: Engine, scratch: Scratch, stage: str) -> None:
        self.engine, self._scratch, self._stage = engine, scratch, stage
        self._jobs = 0
        self._last_report = time.monotonic()

    def map(
        self, doing: str, function: Callable[[Item], Result], items: Sequence[Item], *, small: bool = False
    ) -> list[Result]:
        """`function` of each item, in order. Work that is `small` is done on the spot, without Spark."""
        if small or not items:
            results = []
            for item in items:
                results.append(function(item))
                self._report(doing, len(results), len(items))
            return results
        self._jobs += 1
        job = _Job(function, items, self._scratch, f"job{self._jobs}", _release(), access() if self.engine.s3 else None)
        self._scratch.touch(f"{job.name}/open")
        indices = self.engine.session.range(0, len(items), 1, self.engine.partitions(len(items)))
        running = in_background(indices.mapInArrow(job.__call__, "id long, outcome binary").collect)
        try:
            while not wait([running], _PROGRESS_SECONDS / 5).done:
                self._report(doing, self._scratch.count(f"{job.name}/done"), len(items))
            rows = running.result()
        except Exception as error:
            cause = last_cause(error)
            hint = (
                " The executors' Python needs skillshift: see docs/clusters.md." if "No module named" in cause else ""
            )
            raise SkillshiftError(f"Spark failed while {doing}: {cause}{hint}") from error
        finally:
            self._scratch.clear(f"{job.name}/open")
        outcomes = [pickle.loads(outcome) for _, outcome in sorted(rows, key=lambda row: row[0])]
        for outcome in outcomes:
            if isinstance(outcome, SkillshiftError):
                raise outcome
        return outcomes

    def in_threads(self, doing: str, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Like `map`, but on the driver's cores: for array work that releases the GIL."""
        results = []
        pool = ThreadPoolExecutor(machine.task_slots())
        try:
            with threadpool_limits(1, "blas"):
                for result in pool.map(function, items):
                    results.append(result)
                    self._report(doing, len(results), len(items))
        finally:
            pool.shutdown(cancel_futures=True)
        return results

    def _report(self, doing: str, done: int, total: int) -> None:
        if time.monotonic() - self._last_report >= _PROGRESS_SECONDS:
            self._last_report = time.monotonic()
            log.info(f"{self._stage}: {doing}, {done:,} of {total:,} tasks done")


def batched(items: Iterable[Item], weight: Callable[[Item], float], limit: float) -> list[list[Item]]:
    """Items in order, in as few batches of about equal weight as keep near `limit`. One item may pass it alone."""
    weighed = [(item, weight(item)) for item in items]
    total = sum(each for _, each in weighed)
    share = total / max(1, math.ceil(total / limit)) or 1
    batches: dict[int, list[Item]] = {}
    before = 0.0
    for item, each in weighed:
        batches.setdefault(int(min(before + each / 2, total - share / 2) // share), []).append(item)
        before += each
    return list(batches.values())


def last_cause(error: Exception) -> str:
    """The line of a Spark error that says what went wrong, without the Python and Java stacks around it."""
    text = without_keys(error).partition("JVM stacktrace:")[0]
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith(("\t", "  "))]
    if not lines:
        return type(error).__name__
    named = [line for line in lines if "Error: " in line or "Exception: " in line]
    return (named[-1] if named else lines[0])[:500]
