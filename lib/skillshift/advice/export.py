"""Results as files that may be handed on."""

import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as pacsv
import pyarrow.parquet as pq

from skillshift.errors import SkillshiftError
from skillshift.lake.disclosure import MIN_RESPONDENTS, check_minimum, releasable
from skillshift.lake.engine.machine import task_slots
from skillshift.lake.snapshot import Address, Snapshot, open_lake
from skillshift.lake.tables import ALL
from skillshift.names import FORMULA


def export(
    out: Address,
    tables: Sequence[str] = (),
    *,
    lake: Address = "lake",
    run: int | None = None,
    min_respondents: int = MIN_RESPONDENTS,
    file_format: str = "csv",
) -> pd.DataFrame:
    """Write result tables, all of them by default, to a new folder as `csv` or `parquet`, under the disclosure rule.

    Returns the manifest, which is also written: how many rows of each table were released and withheld.
    """
    snapshot, folder = open_lake(lake, run), Path(out).absolute()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SkillshiftError(
            f"{os.fspath(out)} is not empty. An export gets its own folder, so that nothing unvetted lies in it."
        )
    check_minimum(min_respondents)
    if file_format not in ("csv", "parquet"):
        raise SkillshiftError("An export is csv or parquet.")
    named = [snapshot.table_named(name).name for name in ([tables] if isinstance(tables, str) else tables)]
    chosen = named or [name for name, table in ALL.items() if table.disclosure and snapshot.files(table)]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as parent:
        draft = Path(parent, "export")
        draft.mkdir()

        def write(name: str) -> tuple[str, str, int, int]:
            file = draft / f"{'synthetic-' * snapshot.synthetic}{name}.{file_format}"
            released = _write(snapshot, name, file, min_respondents)
            return name, file.name, released, snapshot.row_count(ALL[name]) - released

        with ThreadPoolExecutor(task_slots()) as pool:
            rows = list(pool.map(write, dict.fromkeys(chosen)))
        manifest = pd.DataFrame(rows, columns=["table", "file", "rows", "rows_withheld"])
        manifest = manifest.assign(
            min_respondents=min_respondents, run=max((each.run_id for each in snapshot.latest.values()), default=None)
        )
        manifest.to_csv(draft / "manifest.csv", index=False)
        draft.replace(folder)
    return manifest


def _write(snapshot: Snapshot, name: str, file: Path, minimum: int) -> int:
    schema = pa.schema((field.name, field.type) for field in snapshot.schema(ALL[name]))
    as_csv, count = file.suffix == ".csv", 0
    pieces = releasable(snapshot, ALL[name], minimum)
    first = next(pieces, schema.empty_table())
    with (pacsv.CSVWriter if as_csv else pq.ParquetWriter)(file, schema) as writer:
        for rows in chain([first], pieces):
            columns = [
                pc.replace_substring_regex(each, FORMULA, "'\\0") if as_csv and each.type == pa.string() else each
                for each in rows.columns
            ]
            writer.write_table(pa.table(columns, schema=schema))
            count += len(rows)
    return count
