"""The Parquet files of a table. Tasks and the driver write them alike; they count only once committed."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from skillshift.lake import storage
from skillshift.lake.declaration import TYPES, Column, Table

ROW_GROUP = 1 << 20


@dataclass(frozen=True)
class DataFile:
    folder: str
    path: str
    year: int | None
    rows: int
    size: int

    @property
    def address(self) -> str:
        return f"{self.folder}/{self.path}"

    def _open(self, encoded: Sequence[str]) -> pq.ParquetFile:
        return pq.ParquetFile(storage.open_to_read(self.address), read_dictionary=encoded)

    def read(self, columns: Sequence[str] | None = None, *, encoded: Sequence[str] = ()) -> pa.Table:
        """Read the file whole; the text columns in `encoded` come as dictionaries."""
        with self._open(encoded) as file:
            return file.read(columns, use_threads=False)

    def batches(self, columns: Sequence[str] | None = None, *, encoded: Sequence[str] = ()) -> Iterator[pa.Table]:
        with self._open(encoded) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, columns, use_threads=False)


@dataclass(frozen=True)
class Writer:
    """Writes data files of one table on behalf of one run."""

    table: Table
    folder: str
    tag: str

    def write(self, rows: pa.Table | Mapping[str, object], year: int | None = None) -> list[DataFile]:
        """Write the declared columns, taken by name, to one new file; to none if there are no rows."""
        if self.table.by_year == (year is None):
            raise ValueError(f"A file of {self.table.name} got the year {year}")
        given = rows if isinstance(rows, pa.Table) else pa.table(rows)
        if not given.num_rows:
            return []
        columns = self.table.stored
        schema = pa.schema(self._field(given[column.name], column) for column in columns)
        path = ("" if year is None else f"year={year}/") + f"{self.tag}-{uuid.uuid4().hex}.parquet"
        with storage.open_to_write(f"{self.folder}/{path}") as sink:
            pq.write_table(
                given.select(schema.names).cast(schema),
                sink,
                row_group_size=ROW_GROUP,
                use_dictionary=[field.name for field in schema if pa.types.is_dictionary(field.type)],
                write_statistics=[name for name in self.table.key if name in schema.names and name != "ad_id"],
                store_schema=False,
            )
            return [DataFile(self.folder, path, year, given.num_rows, sink.tell())]

    def _field(self, values: pa.ChunkedArray, column: Column) -> pa.Field:
        if values.null_count and not column.nullable:
            raise ValueError(f"{self.table.name}.{column.name} must not be null")
        encoded = pa.types.is_dictionary(values.type) and column.type == "string"
        return pa.field(column.name, values.type if encoded else TYPES[column.type], column.nullable)
