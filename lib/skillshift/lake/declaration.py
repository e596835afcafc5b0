"""How a table is declared. Its Arrow and Delta schemas, output checks and documentation all come from this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from types import ModuleType

import pyarrow as pa

TYPES = {
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "bigint": pa.int64(),
    "double": pa.float64(),
    "string": pa.string(),
    "binary": pa.binary(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us", "UTC"),
    "array<int>": pa.list_(pa.field("element", pa.int32())),
}


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str
    nullable: bool = False


@dataclass(frozen=True)
class Disclosure:
    """How a table may leave the lake."""

    counts: tuple[str, ...] = ()
    """Columns of respondents. A row is withheld if one is under the minimum."""
    blanks: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """Columns of respondents that are only emptied when under the minimum, each with the columns that rest on it."""


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    by_year: bool = False
    """Partitioned by its `year` column, so that one year can be replaced alone."""
    disclosure: Disclosure | None = None
    """None for a table that must not leave the lake."""

    @property
    def schema(self) -> pa.Schema:
        return pa.schema(
            pa.field(column.name, TYPES[column.type], column.nullable, {"comment": column.description})
            for column in self.columns
        )

    @property
    def stored(self) -> tuple[Column, ...]:
        """The columns inside a data file; the partition's value is in the log."""
        return tuple(column for column in self.columns if not (self.by_year and column.name == "year"))

    def with_own_columns(self, names: Iterable[str]) -> "Table":
        own = tuple(Column(name, "string", "The project's own column.", True) for name in names)
        return replace(self, columns=self.columns + own)


def declared_in(module: ModuleType) -> tuple[Table, ...]:
    return tuple(table for table in vars(module).values() if isinstance(table, Table))


def columns_of(schema: pa.Schema) -> tuple[Column, ...]:
    """The columns that a table has in a lake, which may be the project's own or an earlier release's."""
    words = {kind: word for word, kind in TYPES.items()}
    return tuple(
        Column(each.name, words[each.type], each.metadata[b"comment"].decode(), each.nullable) for each in schema
    )


YEAR = Column("year", "int", "Calendar year.")
