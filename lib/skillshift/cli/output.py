"""Printing a result. Whatever the format, users' text stays text."""

import csv
import decimal
import io
import json
import math
import sys
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillshift.messages import printable

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def show(result: "pa.Table | pd.DataFrame", form: str) -> None:
    import pyarrow as pa

    table = result if isinstance(result, pa.Table) else pa.Table.from_pandas(result, preserve_index=False)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if form == "table" else "utf-8", errors="backslashreplace")
    {"table": _table, "csv": _csv, "json": _json}[form](table)


def _rows(table: "pa.Table") -> Iterator[tuple[object, ...]]:
    for batch in table.to_batches(10_000):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _plain(value: object) -> object:
    """A value that JSON can hold."""
    if isinstance(value, decimal.Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)


def _json(table: "pa.Table") -> None:
    names = table.column_names
    names = [name if name not in names[:at] else f"{name}_{at + 1}" for at, name in enumerate(names)]
    sys.stdout.write("[")
    for number, row in enumerate(_rows(table)):
        record = dict(zip(names, map(_plain, row), strict=True))
        sys.stdout.write(("," if number else "") + "\n" + json.dumps(record, ensure_ascii=False))
    sys.stdout.write("\n]\n")


def _csv(table: "pa.Table") -> None:
    def cell(value: object) -> object:
        if isinstance(value, str):  # A spreadsheet would take these for formulas.
            return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
        return json.dumps(_plain(value), ensure_ascii=False) if isinstance(value, list | dict) else value

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(cell, table.column_names))
    writer.writerows(map(cell, row) for row in _rows(table))


def _table(table: "pa.Table") -> None:
    import pyarrow as pa

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
        text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
        return printable(text).replace("\n", "\\n")

    def width(text: str) -> int:
        return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)

    lines = [[cell(name) for name in table.column_names], *([cell(value) for value in row] for row in _rows(table))]
    widths = [max(map(width, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * min(each, 80) for each in widths])
    numeric = [pa.types.is_integer(t) or pa.types.is_floating(t) or pa.types.is_decimal(t) for t in table.schema.types]
    for line in lines:
        gaps = [" " * (each - width(text)) for text, each in zip(line, widths, strict=True)]
        cells = (gap + text if right else text + gap for text, gap, right in zip(line, gaps, numeric, strict=True))
        print("  ".join(cells).rstrip())
