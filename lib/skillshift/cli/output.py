"""Printing a result. Whatever the format, users' text stays text."""

import csv
import decimal
import io
import json
import math
import re
import sys
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillshift.messages import printable
from skillshift.names import FORMULA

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
        if isinstance(value, str):
            return f"'{value}" if re.match(FORMULA, value) else value
        return json.dumps(_plain(value), ensure_ascii=False) if isinstance(value, list | dict) else value

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(cell, table.column_names))
    writer.writerows(map(cell, row) for row in _rows(table))


def _float_format(numbers: list[float]) -> str:
    """One format for a column: four digits of its largest number and three of its smallest, and no idle zeros."""
    sizes = [abs(number) for number in numbers if number and math.isfinite(number)] or [1]
    decimals = max(2, 3 - math.floor(math.log10(max(sizes))), 2 - math.floor(math.log10(min(sizes))))
    if decimals > 8 or max(sizes) >= 1e15:
        return ".4g"
    return f".{next(d for d in range(decimals + 1) if all(round(size, d) == round(size, decimals) for size in sizes))}f"


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _column(name: str, values: list[object]) -> list[str]:
    """A column's lines, all equally wide."""
    form = _float_format([value for value in values if isinstance(value, float)])

    def cell(value: object) -> str:
        if isinstance(value, float):
            return format(value, form)
        text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
        return printable(text).replace("\n", "\\n")

    cells = [cell(value) for value in (name, *values)]
    width = max(map(_width, cells))
    cells.insert(1, "-" * width)
    right = any(isinstance(value, int | float | decimal.Decimal) and not isinstance(value, bool) for value in values)
    return [" " * (width - _width(text)) + text if right else text + " " * (width - _width(text)) for text in cells]


def _table(table: "pa.Table") -> None:
    columns = (
        _column(name, values.to_pylist()) for name, values in zip(table.column_names, table.columns, strict=True)
    )
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())
