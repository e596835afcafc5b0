"""The record of runs, which decides what readers see."""

import datetime as dt
import json
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from skillshift.errors import SkillshiftError
from skillshift.lake import delta
from skillshift.lake.datafiles import Writer
from skillshift.lake.tables.history import RUNS

LAKE_FORMAT = 1
COMPACT = "compact"
"""What `runs` has in place of a stage for a compaction, which changes files but no row."""
_JSON_COLUMNS = ("settings", "versions_read", "versions_written", "state")


@dataclass(frozen=True)
class Run:
    """A row of `runs`."""

    run_id: int
    stage: str
    status: str
    started: dt.datetime
    seconds: float
    message: str
    settings: dict[str, Any]
    versions_read: dict[str, int]
    versions_written: dict[str, int]
    state: dict[str, Any]
    synthetic: bool
    skillshift_version: str
    lake_format: int = LAKE_FORMAT


def read_runs(lake: str) -> list[Run]:
    """All runs, oldest first; none if there is no lake yet."""
    folder = f"{lake}/{RUNS.name}"
    if not delta.is_table(folder):
        return []
    rows = [row for file in delta.files_of(delta.open_log(folder), folder) for row in file.read().to_pylist()]
    if any("lake_format" not in row for row in rows):
        raise SkillshiftError(f"{lake} is not a skillshift lake: its table `runs` is another program's.")
    newest = max((row["lake_format"] for row in rows), default=LAKE_FORMAT)
    if newest > LAKE_FORMAT:
        raise SkillshiftError(f"{lake} has lake format {newest}; this release reads {LAKE_FORMAT}. Upgrade skillshift.")
    runs = [Run(**row | {name: json.loads(row[name]) for name in _JSON_COLUMNS}) for row in rows]
    return sorted(runs, key=lambda run: run.run_id)


def record(lake: str, run: Run) -> None:
    """Add a run. For a finished one, this single commit is what publishes the whole stage."""
    folder = f"{lake}/{RUNS.name}"
    log = delta.create(folder, RUNS)
    row = asdict(run)
    row |= {name: json.dumps(row[name], sort_keys=True) for name in _JSON_COLUMNS}
    # Every query reads this table, so it is kept as one file.
    earlier = delta.files_of(log, folder)
    rows = [old for file in earlier for old in file.read().to_pylist()]
    if any(old["run_id"] >= run.run_id for old in rows):
        raise SkillshiftError(f"Another run took {lake} over while this one was writing, so this one does not count.")
    delta.commit(log, Writer(RUNS, folder, "runs").write(pa.Table.from_pylist([*rows, row], RUNS.schema)), earlier)
