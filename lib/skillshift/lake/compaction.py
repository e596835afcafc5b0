"""Merging small data files, and deleting those that no run needs. No row changes, so no stage goes out of date."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import pandas as pd
import pyarrow as pa

from skillshift.lake import delta, storage
from skillshift.lake.datafiles import DataFile, Writer
from skillshift.lake.declaration import columns_of
from skillshift.lake.engine.tasks import Engine, batched
from skillshift.lake.history import COMPACT
from skillshift.lake.snapshot import Address, Snapshot, open_lake, stamp_of
from skillshift.lake.tables import ALL
from skillshift.lake.tables.history import QUALITY_CHECKS
from skillshift.lake.transaction import Plan, Transaction, taken
from skillshift.messages import counted, log

# A task reads a file whole, so a merged one stays as small as those that the stages write.
_FILE_BYTES, _FILE_ROWS = 32 << 20, 500_000
_DATA_FILE = re.compile(r"(year=\d+/)?[\w-]+-[0-9a-f]{32}\.parquet")


def compact(
    lake: Address = "lake", *, forget: Iterable[int] = (), dry_run: bool = False, unlock: bool = False
) -> pd.DataFrame:
    """Merge small files, and delete those that no finished run needs. Returns a row for each table that changes.

    Every run stays readable, except the earlier runs in `forget`. The files that are merged now are deleted the next
    time, as someone may be reading them.
    """
    opened = open_lake(lake)
    if dry_run:
        return _Compaction(opened, forget).report()
    with taken(opened.root, unlock=unlock) as snapshot:
        compaction = _Compaction(snapshot, forget)
        engine = Engine("spark", None, {}, delta=False)  # It is never started.
        run = Transaction(COMPACT, compaction.plan(), snapshot, engine).execute(synthetic=snapshot.synthetic)
        for address in (address for files in compaction.needless.values() for address in files):
            storage.remove(address)
    log.info(f"{COMPACT}: {run.message}")
    return compaction.report()


class _Compaction:
    def __init__(self, lake: Snapshot, forget: Iterable[int]) -> None:
        self._lake = lake
        present = max((run.run_id for run in lake.latest.values()), default=0)
        finished = {run.run_id for run in lake.runs if run.status == "finished"}
        self._forget = {number for number in finished.intersection(forget) - lake.forgotten if number < present}
        names = [name for name in ALL if delta.is_table(lake.folder(name))]
        mergeable = [name for name in names if name in lake.versions or name == QUALITY_CHECKS.name]
        self._merges = {name: groups for name in mergeable if (groups := [*_small_groups(lake.files(ALL[name]))])}
        needed = _needed_versions(lake, lake.forgotten | self._forget)
        self.needless = {name: _needless(lake, name, needed.get(name, ())) for name in names}

    def plan(self) -> Plan:
        lake = self._lake
        names = [name for name in self._merges if name in lake.versions]
        tables = [replace(ALL[name], columns=columns_of(lake.schema(ALL[name]))) for name in names]
        state: dict[str, Any] = {"forgotten": sorted(self._forget), "stamps": {}}

        def work(transaction: Transaction) -> str:
            def merged(name: str, writer: Writer) -> tuple[list[DataFile], list[DataFile]]:
                groups = self._merges[name]
                written = transaction.tasks.in_threads(f"merging {name}", lambda each: _merge(each, writer), groups)
                return [file for files in written for file in files], [file for group in groups for file in group]

            for table in tables:
                new, old = merged(table.name, transaction.writer(table))
                transaction.add(new)
                transaction.remove(old)
                for year in {file.year for file in new if file.year is not None}:
                    stamp = stamp_of(file for file in transaction.files(table) if file.year == year)
                    state["stamps"][stamp] = lake.stamp(table, year)
            if QUALITY_CHECKS.name in self._merges:  # Readers take its head, so it needs no run to publish it.
                folder = lake.folder(QUALITY_CHECKS.name)
                new, old = merged(QUALITY_CHECKS.name, Writer(QUALITY_CHECKS, folder, "checks"))
                delta.commit(delta.open_log(folder), new, old, same_rows=True)
            return self._summary()

        return Plan(tables, {}, work, tables, state)

    def _summary(self) -> str:
        groups = [group for groups in self._merges.values() for group in groups]
        sizes = [size for files in self.needless.values() for size in files.values()]
        return (
            f"merged {counted(sum(map(len, groups)), 'file')} into {len(groups):,}, forgot "
            f"{counted(len(self._forget), 'run')}, deleted {counted(len(sizes), 'file')} ({sum(sizes) / 1e6:,.1f} MB)"
        )

    def report(self) -> pd.DataFrame:
        rows = [
            (name, sum(map(len, groups)), len(groups), len(needless), sum(needless.values()))
            for name, needless in self.needless.items()
            if (groups := self._merges.get(name, [])) or needless
        ]
        return pd.DataFrame(rows, columns=["table", "merged_files", "new_files", "deleted_files", "deleted_bytes"])


def _small_groups(files: Sequence[DataFile]) -> Iterator[list[DataFile]]:
    def fullness(file: DataFile) -> float:
        return max(file.size / _FILE_BYTES, file.rows / _FILE_ROWS)

    for _, small in groupby((file for file in files if fullness(file) < 0.5), lambda file: file.year):
        yield from (group for group in batched(small, fullness, 1) if len(group) > 1)


def _merge(files: Sequence[DataFile], writer: Writer) -> list[DataFile]:
    text = [column.name for column in writer.table.stored if column.type == "string" and column.name != "ad_id"]
    rows = pa.concat_tables(file.read(encoded=text) for file in files)
    return writer.write(rows.unify_dictionaries().combine_chunks(), files[0].year)


def _needed_versions(lake: Snapshot, forgotten: set[int]) -> dict[str, set[int]]:
    """What each remembered run left, and what its results were made from: a stored model needs that to be used."""
    needed: dict[str, set[int]] = {}
    versions: dict[str, int] = {}
    read: dict[str, dict[str, int]] = {}
    for run in (run for run in lake.runs if run.status == "finished"):
        if run.stage != COMPACT:
            versions |= run.versions_written
            read[run.stage] = run.versions_read
        if run.run_id not in forgotten:
            for name, version in (pair for each in (versions, *read.values()) for pair in each.items()):
                needed.setdefault(name, set()).add(version)
    return needed


def _needless(lake: Snapshot, name: str, versions: Iterable[int]) -> dict[str, int]:
    """The address and size of each data file of ours that is neither in one of `versions` nor in the table's head."""
    folder = lake.folder(name)
    stored = {None, *(lake.stored_as(name, version) for version in versions if version >= 0)}
    kept = {file.address for version in stored for file in delta.files_of(delta.open_log(folder, version), folder)}
    return {
        address: size
        for address, size in storage.sizes_under(folder).items()
        if address not in kept and _DATA_FILE.fullmatch(address.removeprefix(f"{folder}/"))
    }
