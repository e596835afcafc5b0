"""The lake as its finished runs left it. Every reader of the product goes through this, and none starts a JVM."""

import os
from collections.abc import Sequence
from functools import lru_cache

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from deltalake import DeltaTable

from skillshift.errors import SkillshiftError
from skillshift.lake import delta, storage
from skillshift.lake.datafiles import DataFile
from skillshift.lake.declaration import Table
from skillshift.lake.history import Run, read_runs
from skillshift.lake.tables import ALL
from skillshift.lake.tables.history import QUALITY_CHECKS, RUNS
from skillshift.messages import log
from skillshift.names import suggestion

Address = str | os.PathLike[str]


class Snapshot:
    def __init__(self, lake: Address, run: int | None = None) -> None:
        self.root = storage.absolute(lake)
        self.runs = read_runs(self.root)
        finished = [each for each in self.runs if each.status == "finished" and (run is None or each.run_id <= run)]
        if run is not None and run not in (each.run_id for each in finished):
            raise SkillshiftError(f"The lake has no finished run {run}; the table `runs` lists them.")
        self.latest: dict[str, Run] = {each.stage: each for each in finished}
        """The last finished run of each stage."""
        self.versions = {name: at for each in finished for name, at in each.versions_written.items()}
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

    def _list(self, name: str) -> tuple[list[DataFile], pa.Schema]:
        table = DeltaTable(self.folder(name), version=self.versions.get(name))
        return delta.files_of(table, self.folder(name)), delta.schema_of(table)

    def _contents(self, table: Table) -> tuple[list[DataFile], pa.Schema]:
        present = table.name in self.versions or (table in (RUNS, QUALITY_CHECKS) and table.name in self.names)
        return self._listing(table.name) if present else ([], table.schema)

    def files(self, table: Table) -> list[DataFile]:
        """A table's data files; none if no finished run has written it."""
        return self._contents(table)[0]

    def row_count(self, table: Table) -> int:
        return sum(file.rows for file in self.files(table))

    def schema(self, table: Table) -> pa.Schema:
        return self._contents(table)[1]

    def years(self, table: Table) -> list[int]:
        return sorted({file.year for file in self.files(table) if file.year is not None})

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
    if snapshot.synthetic:
        log.info("This lake holds synthetic data.")
    for stage in snapshot.outdated():
        log.warning(f"The results of `{stage}` are older than their inputs; `skillshift run` brings them up to date.")
    return snapshot
