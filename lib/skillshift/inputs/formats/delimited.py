"""CSV and its relatives."""

import csv
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.csv as pacsv

from skillshift.errors import SkillshiftError
from skillshift.inputs.formats.limits import check_row
from skillshift.inputs.formats.quotes import scan_records
from skillshift.inputs.formats.raw import HEADER_ROWS, Document, RawBatch, Request

_CHUNK = 1 << 24
"""Characters read at a time."""


def read(document: Document, request: Request) -> Iterator[RawBatch]:
    with document.text(request.encoding) as stream:
        text = stream.read(_CHUNK)
        if not text.strip():
            raise SkillshiftError(f"{document.name} is empty.")
        top = text[: 1 << 20].split("\n")[:HEADER_ROWS]
        above = request.header_row([re.split(r'["]?[,;\t|]\s*["]?|^"|"$', line) for line in top])
        text = text[sum(len(line) + 1 for line in top[:above]) :]
        delimiter = _sniff(_start_of(top[above]), "Delimiter") or ","
        lines = iter(text[: 1 << 20].splitlines(keepends=True))
        header = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t"))
        found = request.among(header, document.name)
        request.require(found, header, document.name)
        positions = {name: str(header.index(entry)) for name, entry in found.items()}
        # The sample's own header must not be all that is judged, as only the rows show how quotes are escaped.
        backslash = (
            request.quoted and '\\"' in text[: 1 << 20] and _sniff(_whole_lines(text), "Escape", delimiter) == "\\"
        )
        options = pacsv.ParseOptions(
            delimiter=delimiter,
            quote_char='"' if request.quoted else False,
            escape_char="\\" if backslash else False,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=lambda _: "skip",
        )

        row, rest = above + 1, b""
        while text or rest:
            last = not text
            data = bytearray(rest + (b"\n" if last else text.encode()))
            view = np.frombuffer(data, np.uint8)
            fields, blank, end, merged = scan_records(view, ord(delimiter), request.quoted, backslash)
            rest = bytes(data[end:])
            if merged or (last and rest):
                raise SkillshiftError(f"{document.name}, row {row + len(fields)}: a quote is opened and never closed.")
            check_row(document.name, row + len(fields), len(rest))
            rows = row + np.arange(len(fields))
            row += len(fields)
            # pyarrow gives an empty line a row of its own, and leaves out any other with the wrong number of cells.
            parsed = (fields == len(header)) | (fields == 0)
            content = ~blank & (rows > above + 1)
            table = _parse(memoryview(data)[:end], len(header), sorted(set(positions.values())), options)
            table = table.filter(content[parsed])
            ragged = content & ~parsed
            yield RawBatch(
                {name: table[position].combine_chunks() for name, position in positions.items()},
                rows[content & parsed],
                [
                    (int(number), f"{cells} cells where the header has {len(header)}")
                    for number, cells in zip(rows[ragged], fields[ragged], strict=True)
                ],
                header=header,
            )
            text = stream.read(_CHUNK)


def _parse(data: memoryview, width: int, columns: list[str], options: pacsv.ParseOptions) -> pa.Table:
    types = dict.fromkeys(columns, pa.string())
    if not data:
        return pa.schema(types).empty_table()
    return pacsv.read_csv(
        pa.py_buffer(data),
        pacsv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=list(map(str, range(width)))),
        options,
        pacsv.ConvertOptions(column_types=types, include_columns=columns, check_utf8=False),
    )


def _start_of(header: str) -> str:
    """Enough to show the delimiter, as the sniffer takes 32 kB or more for each column. No quote is left open."""
    start = header[:8192]
    return start.rpartition('"')[0] if start != header and start.count('"') % 2 else start


def _whole_lines(text: str) -> str:
    return text if len(text) < 1 << 20 else text[: 1 << 20].rpartition("\n")[0]


def _sniff(sample: str, part: str, delimiter: str | None = None) -> str | None:
    """One part of the dialect, from DuckDB's sniffer."""
    known = f", delim = '{delimiter}'" if delimiter else ""
    options = f"skip = 0, header = true, all_varchar = true, ignore_errors = true, quote = '\"', comment = ''{known}"
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        path = Path(folder, "sample.csv")
        path.write_bytes(sample.encode() + b"\n")
        try:
            return str(database.execute(f"SELECT {part} FROM sniff_csv(?, {options})", [str(path)]).fetchall()[0][0])
        except duckdb.InvalidInputException:
            return None
