"""The lake as its finished runs left it. Every reader of the product goes through this, and none starts a JVM."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from functools import lru_cache

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from skillshift.errors import SkillshiftError
from skillshift.lake import delta, storage
from skillshift.lake.datafiles import DataFile
from skillshift.lake.declaration import Table
from skillshift.lake.history import COMPACT, Run, read_runs
from skillshift.lake.tables import ALL
from skillshift.lake.tables.history import QUALITY_CHECKS, RUNS
from skillshift.messages import log
from skillshift.names import suggestion

Address = str | os.PathLike[str]


class Snapshot:
    def __init__(self, lake: Address, run: int | None = None) -> None:
        self.root = storage.absolute(lake)
        self.runs = read_runs(self.root)
        finished = [each for each in self.runs if each.status == "finished"]
        if run is not None and run not in (each.run_id for each in finished):
            raise SkillshiftError(f"The lake has no finished run {run}; the table `runs` lists them.")
        stages = [each for each in finished if each.stage != COMPACT and (run is None or each.run_id <= run)]
        self.latest: dict[str, Run] = {each.stage: each for each in stages}
        """The last finished run of each stage."""
        self.versions = {name: at for each in stages for name, at in each.versions_written.items()}
        """The version in which each table got its rows. Compaction does not change it."""
        self._compactions = [each for each in finished if each.stage == COMPACT]
        self.forgotten: set[int] = {number for each in self._compactions for number in each.state["forgotten"]}
        self._listing = lru_cache(maxsize=None)(self._list)

    @property
    def names(self) -> list[str]:
        """The tables that can be read."""
        growing = [table.name for table in (RUNS, QUALITY_CHECKS) if delta.is_table(self.folder(table.name))]
        return [*self.versions, *growing]

    @property
    def synthetic(self) -> bool:
        return any(run.synthetic for run in self.latest.values())

    def table_named(self, name: str) -> Table:
        """The table that a user asked for."""
        if name not in (names := self.names):
            raise SkillshiftError(f"This lake has no table {name}.{suggestion(name, names)}")
        return ALL[name]

    def folder(self, name: str) -> str:
        return f"{self.root}/{name}"

    def stored_as(self, name: str, version: int) -> int:
        """The version whose files now hold the rows of a table's `version`."""
        copies = [each.versions_written[name] for each in self._compactions if each.versions_read.get(name) == version]
        return max(copies, default=version)

    def _list(self, name: str) -> tuple[list[DataFile], pa.Schema]:
        version = self.stored_as(name, self.versions[name]) if name in self.versions else None
        table = delta.open_log(self.folder(name), version)
        return delta.files_of(table, self.folder(name)), delta.schema_of(table)

    def _contents(self, table: Table) -> tuple[list[DataFile], pa.Schema]:
        present = table.name in self.versions or (table in (RUNS, QUALITY_CHECKS) and table.name in self.names)
        return self._listing(table.name) if present else ([], table.schema)

    def files(self, table: Table, year: int | None = None) -> list[DataFile]:
        """The data files of a table, or of one year; none if no finished run has written it."""
        return [file for file in self._contents(table)[0] if year in (None, file.year)]

    def row_count(self, table: Table) -> int:
        return sum(file.rows for file in self.files(table))

    def schema(self, table: Table) -> pa.Schema:
        return self._contents(table)[1]

    def years(self, table: Table) -> list[int]:
        return sorted({file.year for file in self.files(table) if file.year is not None})

    def stamp(self, table: Table, year: int) -> str:
        """Changes when a year's rows may have, and not when they are compacted."""
        stamp = stamp_of(self.files(table, year))
        earlier: dict[str, str] = {new: old for each in self._compactions for new, old in each.state["stamps"].items()}
        return earlier.get(stamp, stamp)

    def dataset(self, table: Table) -> ds.Dataset:
        return delta.dataset(*self._contents(table))

    def read(
        self, table: Table, columns: Sequence[str] | None = None, where: pc.Expression | None = None, **equal: object
    ) -> pa.Table:
        """Read the rows that meet `where` and have the given values: `read(GROUP_SKILLS, year=2024)`."""
        for name, value in equal.items():
            match = pc.field(name) == value
            where = match if where is None else where & match
        return self.dataset(table).to_table(columns and list(columns), filter=where)

    def frame(self, table: Table, columns: Sequence[str] | None = None, **equal: object) -> pd.DataFrame:
        frame: pd.DataFrame = self.read(table, columns, None, **equal).to_pandas()
        return frame

    def outdated(self) -> list[str]:
        """The stages whose results are older than a table that they rest on, directly or through another stage."""
        stages: list[str] = []
        suspect: set[str] = set()
        for run in sorted(self.latest.values(), key=lambda run: run.run_id):
            if any(name in suspect or self.versions.get(name, -1) != at for name, at in run.versions_read.items()):
                stages.append(run.stage)
                suspect.update(run.versions_written)
        return stages


def stamp_of(files: Iterable[DataFile]) -> str:
    """Data files are never changed in place, so their names stand for their rows."""
    return hashlib.sha256(str(sorted(file.path for file in files)).encode()).hexdigest()[:16]


@lru_cache(2)
def _opened(root: str, run: int | None, last_commits: object) -> Snapshot:
    """The same object until another run is recorded, so that what is loaded from it can be kept."""
    return Snapshot(root, run)


def open_lake(lake: Address, run: int | None = None) -> Snapshot:
    """Open a lake to answer a question, and say what the reader should know about it."""
    root = storage.absolute(lake)
    commits = storage.files_under(f"{root}/{RUNS.name}/_delta_log")
    snapshot = _opened(root, run, tuple((file, storage.info(file).mtime_ns) for file in commits[-3:]))
    if not snapshot.runs:
        raise SkillshiftError(
            f"There is no lake at {os.fspath(lake)}. Name one with --lake, or make one with "
            "`skillshift run PROJECT.toml` or `skillshift demo`."
        )
    if run in snapshot.forgotten:
        raise SkillshiftError(f"Run {run} can no longer be read: `skillshift compact --forget` deleted its files.")
    if snapshot.synthetic:
        log.info("This lake holds synthetic data.")
    for stage in snapshot.outdated():
        log.warning(f"The results of `{stage}` are older than their inputs; `skillshift run` brings them up to date.")
    return snapshot
