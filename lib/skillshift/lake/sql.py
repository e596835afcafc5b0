"""SQL over a snapshot, with DuckDB."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
import pyarrow as pa

from skillshift.errors import SkillshiftError
from skillshift.lake import storage
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import ALL
from skillshift.names import suggestion


@contextmanager
def connection() -> Iterator[duckdb.DuckDBPyConnection]:
    """DuckDB as the product always wants it: offline, in UTC, and spilling to a private folder."""
    with (
        tempfile.TemporaryDirectory(prefix="skillshift-") as spill,
        duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": spill}) as database,
    ):
        database.execute("SET python_enable_replacements = false; SET TimeZone = 'UTC'")
        yield database


def _attach(database: duckdb.DuckDBPyConnection, snapshot: Snapshot, name: str) -> None:
    table = ALL[name]
    files = snapshot.files(table)
    # DuckDB's own Parquet reader is the faster one, but it takes some characters in a path for a pattern or a column.
    if not files or storage.is_remote(snapshot.root) or re.search(r"[*?\[=]", snapshot.root):
        database.register(name, snapshot.dataset(table))
        return
    scan = database.read_parquet([file.address for file in files], hive_partitioning=table.by_year)
    columns = (
        "CAST(year AS INTEGER) AS year" if column == "year" else f'"{column}"'
        for column in snapshot.schema(table).names
    )
    scan.project(", ".join(columns)).create_view(name)


def query(snapshot: Snapshot, text: str, parameters: object = None) -> pa.Table:
    """Run a query in which each of the lake's tables goes by its name."""
    words, names = set(re.findall(r"\w+", text.lower())), snapshot.names
    with connection() as database:
        for name in [name for name in names if name in words] or names:
            _attach(database, snapshot, name)
        try:
            result = database.sql(text, params=parameters)
            if result is None:
                raise SkillshiftError("That is not a query: it gives no rows. To save a result, use --format csv.")
            return result.to_arrow_table()
        except duckdb.Error as error:
            unknown = re.search(r"Table with name \"?([^\s\"]+)\"? does not exist", str(error))
            if unknown and unknown[1] in ALL:
                raise SkillshiftError(f"This lake has no {unknown[1]} yet; `skillshift run` makes it.") from error
            if unknown:
                hint = suggestion(unknown[1], names) or " `skillshift tables` lists them."
                raise SkillshiftError(f"There is no table {unknown[1]}.{hint}") from error
            raise SkillshiftError(str(error)) from error
