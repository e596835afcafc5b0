"""SQL, and the list of tables."""

import pandas as pd
import pyarrow as pa

from skillshift.errors import SkillshiftError
from skillshift.lake.declaration import TYPES
from skillshift.lake.snapshot import Address, Snapshot, open_lake
from skillshift.lake.sql import query
from skillshift.lake.tables import ALL
from skillshift.names import suggestion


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
    names = [name for name in ALL if name in snapshot.names]
    return pd.DataFrame({
        "table": names,
        "rows": [sum(file.rows for file in snapshot.files(ALL[name])) for name in names],
        "description": [ALL[name].description.partition(". ")[0].rstrip(".") for name in names],
    })  # fmt: skip


def _columns(snapshot: Snapshot, name: str) -> pd.DataFrame:
    if name not in snapshot.names:
        raise SkillshiftError(f"This lake has no table {name}.{suggestion(name, snapshot.names)}")
    schema = snapshot.schema(ALL[name])
    return pd.DataFrame({
        "column": schema.names,
        "type": [next(word for word, kind in TYPES.items() if kind == field.type) for field in schema],
        "description": [field.metadata[b"comment"].decode() for field in schema],
    })  # fmt: skip
