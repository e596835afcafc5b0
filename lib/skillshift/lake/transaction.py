"""A stage's writes: all of them become visible, or none."""

import datetime as dt
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from deltalake.exceptions import DeltaError

from skillshift.errors import SkillshiftError
from skillshift.lake import delta, lock, s3, storage
from skillshift.lake.datafiles import DataFile, Writer
from skillshift.lake.declaration import Table
from skillshift.lake.engine.tasks import Engine, Tasks
from skillshift.lake.history import COMPACT, Run, record
from skillshift.lake.scratch import Scratch
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import ALL
from skillshift.lake.tables.history import QUALITY_CHECKS, RUNS

_SCRATCH = "_scratch"
_STORAGE_ERRORS = (DeltaError, OSError)
Rows: TypeAlias = pa.Table | pd.DataFrame | Mapping[str, object]


@dataclass(frozen=True)
class Plan:
    """A stage's work, as the stage describes it to the pipeline."""

    writes: Sequence[Table]
    settings: dict[str, Any]
    work: Callable[["Transaction"], str]
    """Does the work, and returns a line that says what was done."""
    reads: Sequence[Table] = ()
    state: dict[str, Any] = field(default_factory=dict)
    up_to_date: bool = False
    needs_engine: bool = False
    """Whether it is worth starting Spark ahead of time."""


class Transaction:
    """Collects a stage's new and retired data files. The caller holds the lake's lock."""

    def __init__(self, stage: str, plan: Plan, before: Snapshot, engine: Engine) -> None:
        self.before = before
        self.run_id = max((run.run_id for run in before.runs), default=0) + 1
        self._stage, self._plan = stage, plan
        self._tag = f"run{self.run_id}-{uuid.uuid4().hex[:8]}"
        self.scratch = Scratch(f"{before.root}/{_SCRATCH}/{self._tag}")
        self.tasks = Tasks(engine, self.scratch, stage)
        self._tables = {table.name: table for table in plan.writes}
        self._added: dict[str, list[DataFile]] = defaultdict(list)
        self._removed: dict[str, set[DataFile]] = defaultdict(set)
        self._remainders: set[DataFile] = set()
        """New files that hold earlier runs' rows."""

    def declared(self, table: Table) -> Table:
        """The table as this stage writes it, with any columns of the project's own."""
        return self._tables[table.name]

    def declare(self, table: Table) -> Table:
        """Give one of the stage's tables the columns that turned up in its input."""
        self._tables[table.name] = table
        return table

    def writer(self, table: Table) -> Writer:
        return Writer(self.declared(table), self.before.folder(table.name), self._tag)

    def add(self, files: Iterable[DataFile]) -> None:
        for file in files:
            self._added[file.folder].append(file)

    def remove(self, files: Iterable[DataFile]) -> None:
        for file in files:
            self._removed[file.folder].add(file)

    def files(self, table: Table) -> list[DataFile]:
        """The files that the table will have if the stage finishes."""
        folder = self.before.folder(table.name)
        return [file for file in (*self.before.files(table), *self._added[folder]) if file not in self._removed[folder]]

    def append(self, table: Table, rows: Rows, year: int | None = None) -> None:
        """Add rows that the driver holds, after checking their key. In a data frame, NaN stands for null."""
        given = rows if isinstance(rows, pa.Table) else pa.table(rows)
        if not given.num_rows:
            return
        key = [name for name in table.key if name in given.column_names]
        if key and given.group_by(key).aggregate([]).num_rows != given.num_rows:
            raise ValueError(f"{table.name} has rows that share a key")
        self.add(self.writer(table).write(given, year))

    def replace(self, table: Table, rows: Rows) -> None:
        self.remove(self.files(table))
        self.append(table, rows)

    def replace_part(self, table: Table, column: str, value: str, rows: Rows) -> None:
        """Replace the rows that have one value, in a table that several stages or inputs share."""
        self.delete(table, pc.field(column) == value, columns=[column])
        self.append(table, rows)

    def delete(self, table: Table, where: pc.Expression, *, columns: Sequence[str]) -> None:
        """Delete the earlier runs' rows that meet a condition on `columns`, rewriting only the files that have any."""
        for file in self._remainders.union(self.before.files(table)).intersection(self.files(table)):
            matches = file.read(columns).filter(where).num_rows
            if matches:
                self.remove([file])
            if 0 < matches < file.rows:
                self.add(remainder := self.writer(table).write(file.read().filter(~where), file.year))
                self._remainders.update(remainder)

    def log_checks(self, results: pa.Table) -> None:
        """Store the results of quality checks at once: they matter most when they stop the run."""
        folder = self.before.folder(QUALITY_CHECKS.name)
        rows = results.append_column("run_id", pa.repeat(self.run_id, results.num_rows))
        delta.commit(delta.create(folder, QUALITY_CHECKS), Writer(QUALITY_CHECKS, folder, "checks").write(rows))

    def execute(self, *, synthetic: bool) -> Run:
        started, clock = dt.datetime.now(dt.UTC), time.monotonic()

        def finish(status: str, message: str, written: dict[str, int]) -> Run:
            run = Run(
                self.run_id,
                self._stage,
                status,
                started,
                round(time.monotonic() - clock, 2),
                message,
                self._plan.settings,
                versions_of(self._plan.reads, self.before),
                written,
                self._plan.state,
                synthetic,
                version("skillshift"),
            )
            record(self.before.root, run)
            return run

        try:
            message = self._plan.work(self)
            return finish("finished", message, {name: self._commit(table) for name, table in self._tables.items()})
        except BaseException as error:
            cause = s3.without_keys(error) or type(error).__name__
            # What stopped the stage, such as a full disk, may stop this too. The next run then does it.
            with suppress(*_STORAGE_ERRORS, SkillshiftError):
                self.scratch.clear()
                now = Snapshot(self.before.root)
                if self.run_id not in (run.run_id for run in now.runs):
                    recover(now)
                    self._discard()
                    finish("failed", cause, {})
            if isinstance(error, _STORAGE_ERRORS):
                raise SkillshiftError(f"`{self._stage}` stopped, and the lake shows its last run: {cause}") from None
            raise
        finally:
            with suppress(*_STORAGE_ERRORS, SkillshiftError):
                storage.remove(f"{self.before.root}/{_SCRATCH}")

    def _commit(self, table: Table) -> int:
        folder = self.before.folder(table.name)
        log = delta.create(folder, table)
        if delta.schema_of(log).names != table.schema.names:
            log = delta.create(folder, table, afresh=True)
        present, wanted = set(delta.files_of(log, folder)), self.files(table)
        if table.name in self.before.versions and wanted == self.before.files(table) and present == set(wanted):
            unchanged = self.before.schema(table).names == table.schema.names
            return self.before.versions[table.name] if unchanged else log.version()
        new, old = [file for file in wanted if file not in present], list(present.difference(wanted))
        return delta.commit(log, new, old, same_rows=self._stage == COMPACT)

    def _discard(self) -> None:
        for name in self._tables:
            for address in storage.files_under(self.before.folder(name)):
                if address.rpartition("/")[2].startswith(self._tag):
                    storage.remove(address)


def versions_of(tables: Iterable[Table], snapshot: Snapshot) -> dict[str, int]:
    """The version of each table, or -1 for one that is not there yet."""
    return {table.name: snapshot.versions.get(table.name, -1) for table in tables}


def is_current(stage: str, settings: dict[str, Any], reads: Iterable[Table], snapshot: Snapshot) -> bool:
    """Whether a stage last ran with these settings, on these tables as they are now."""
    last = snapshot.latest.get(stage)
    return last is not None and (last.settings, last.versions_read) == (settings, versions_of(reads, snapshot))


def check_folder(lake: str) -> None:
    """Refuse to start a lake among other people's files."""
    if not delta.is_table(f"{lake}/{RUNS.name}"):
        for name in ALL:
            if name != RUNS.name and storage.exists(f"{lake}/{name}"):
                raise SkillshiftError(f"{lake} is not a lake, and already holds `{name}`. Give `lake` its own folder.")


def recover(snapshot: Snapshot) -> None:
    """Undo whatever an unfinished run committed, so that outside readers see what the product's own see."""
    delta.create(snapshot.folder(RUNS.name), RUNS)
    storage.remove(f"{snapshot.root}/{_SCRATCH}")
    for name, table in ALL.items():
        if table not in (RUNS, QUALITY_CHECKS) and delta.is_table(snapshot.folder(name)):
            delta.restore(snapshot.folder(name), snapshot.stored_as(name, snapshot.versions.get(name, 0)))


@contextmanager
def taken(lake: str, *, unlock: bool) -> Iterator[Snapshot]:
    """The lake, locked for writing and cleared of any unfinished run."""
    with lock.locked(lake, take_over=unlock):
        snapshot = Snapshot(lake)
        try:
            recover(snapshot)
        except _STORAGE_ERRORS as error:
            raise SkillshiftError(f"Could not write to the lake {lake}: {s3.without_keys(error)}") from None
        yield snapshot
