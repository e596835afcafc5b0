"""SQL, and the list of tables."""

import pandas as pd
import pyarrow as pa

from skillshift.lake.declaration import columns_of
from skillshift.lake.snapshot import Address, Snapshot, open_lake
from skillshift.lake.sql import query
from skillshift.lake.tables import ALL


def sql(text: str, parameters: object = None, *, lake: Address = "lake", run: int | None = None) -> pd.DataFrame:
    """Run a query in DuckDB's SQL. `parameters`, a list or a dict, fills its `?` or `$name` placeholders."""
    result = query(open_lake(lake, run), text, parameters)
    # A sum of integers is a 128-bit decimal, which pandas would hold as objects.
    columns = [
        column.cast(pa.float64() if column.type.scale else pa.int64()) if pa.types.is_decimal(column.type) else column
        for column in result.columns
    ]
    frame: pd.DataFrame = pa.table(columns, names=result.column_names).to_pandas()
    return frame


def tables(table: str | None = None, *, lake: Address = "lake", run: int | None = None) -> pd.DataFrame:
    """The lake's tables with their sizes, or the columns of one table."""
    snapshot = open_lake(lake, run)
    return _overview(snapshot) if table is None else _columns(snapshot, table)


def _overview(snapshot: Snapshot) -> pd.DataFrame:
    present = snapshot.names
    names = [name for name in ALL if name in present]
    return pd.DataFrame({
        "table": names,
        "rows": [snapshot.row_count(ALL[name]) for name in names],
        "description": [ALL[name].description.partition(". ")[0].rstrip(".") for name in names],
    })  # fmt: skip


def _columns(snapshot: Snapshot, name: str) -> pd.DataFrame:
    columns = columns_of(snapshot.schema(snapshot.table_named(name)))
    rows = [(each.name, each.type, each.description) for each in columns]
    return pd.DataFrame(rows, columns=["column", "type", "description"])
