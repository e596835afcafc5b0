"""JSON lines, or one JSON array of records."""

import contextlib
import io
import json
import re
from collections.abc import Iterator

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.inputs.formats.limits import ROW_CHARACTERS, check_row
from skillshift.inputs.formats.nesting import Path, Shape, dotted_names, follow, widened
from skillshift.inputs.formats.raw import Document, RawBatch, Request

_CHUNK = 1 << 24
_SAMPLE = 1000
"""Records from which the fields are learned."""
_SPACE, _MARK, _EMPTY = map(re.compile, (r"\s*", r"\s*([,\]])", r"\s*\]\s*\Z"))


def read(document: Document, request: Request) -> Iterator[RawBatch]:
    with document.text(request.encoding) as stream, duckdb.connect(config={"threads": 1}) as database:
        seen: dict[str, Path] = {}
        shape: dict[str, Shape] = {}
        row = 1
        for lines in _chunks(stream, document.name):
            if not shape:
                shape = _shape(lines, document.name)
                seen = _paths(shape, request, document.name)
            # Writers leave null fields out, so one that the sample lacks may still turn up.
            paths = {name: seen.get(name) or list(name.split(".")) for name in request.wanted}
            text = pc.utf8_trim_whitespace(pa.array(lines, pa.string()))
            rows = row + np.arange(len(lines))
            row += len(lines)
            records = _extract(database, text, paths, request)
            good = records["valid"].to_numpy()
            broken = ~good & (pc.binary_length(text).to_numpy() > 0)
            records = records.filter(good)
            columns = {name: records[f"c{index}"].combine_chunks() for index, name in enumerate(paths)}
            columns = {name: each for name, each in columns.items() if name in seen or each.null_count < len(each)}
            yield RawBatch(
                columns, rows[good], [(int(number), "not a JSON object") for number in rows[broken]], header=list(shape)
            )
        if not shape:
            raise SkillshiftError(f"{document.name} is empty.")


def _chunks(stream: io.TextIOWrapper, name: str) -> Iterator[list[str]]:
    """The text of each record, some at a time."""
    text, row = stream.read(_CHUNK), 0
    if text.lstrip().startswith("["):
        yield from _items(text, stream, name)
        return
    while text:
        lines = (text + stream.readline(ROW_CHARACTERS + 1)).removesuffix("\n").split("\n")
        row += len(lines)
        check_row(name, row, len(lines[-1]))
        yield lines
        text = stream.read(_CHUNK)


def _items(text: str, stream: io.TextIOWrapper, name: str) -> Iterator[list[str]]:
    """The items of one array, which need not fit in memory."""
    decoder, at, count = json.JSONDecoder(), text.index("[") + 1, 0
    items: list[str] = []
    while not (count + len(items) == 0 and _EMPTY.match(text, at)):
        start = found.end() if (found := _SPACE.match(text, at)) else at
        try:
            end = decoder.raw_decode(text, start)[1]
            if not (mark := _MARK.match(text, end)):
                raise json.JSONDecodeError("Expecting ',' or ']'", "", 0)
        except (ValueError, RecursionError) as error:
            count += len(items)
            if len(text) - at > ROW_CHARACTERS or not (more := stream.read(_CHUNK)):
                raise SkillshiftError(
                    f"{name} is not valid JSON, or has a record of over {ROW_CHARACTERS >> 20} MiB. "
                    f"In record {count + 1:,}: {getattr(error, 'msg', error)}"
                ) from error
            yield from filter(None, [items])
            text, at, items = text[at:] + more, 0, []
            continue
        items.append(text[start:end])
        at = mark.end()
        if mark[1] == "]":
            if (text[at:] + stream.read(_CHUNK)).strip():
                raise SkillshiftError(f"{name} is not valid JSON: something follows its array.")
            yield items
            return


def _shape(lines: list[str], file: str) -> dict[str, Shape]:
    shape: dict[str, Shape] = {}
    for line in lines[:: len(lines) // _SAMPLE + 1]:
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(record := json.loads(line), dict):
                widened(shape, record)
    if not shape:
        raise SkillshiftError(f"{file} has neither a JSON object on each line nor one array of objects.")
    return shape


def _paths(shape: Shape, request: Request, file: str) -> dict[str, Path]:
    ways = {name: follow(shape, name, file, named_items=name in request.lists) for name in request.wanted}
    paths = {name: path for name, path in ways.items() if path}
    request.require(paths, dotted_names(shape), file)
    return paths


def _extract(
    database: duckdb.DuckDBPyConnection, lines: pa.Array, paths: dict[str, Path], request: Request
) -> pa.Table:
    """Each line is parsed once for all plain values, and once more for each list of records."""
    plain: list[str] = []
    columns = []
    for index, (name, path) in enumerate(paths.items()):
        whole = name in request.lists
        if whole and path[-1] is None and path.count(None) == 1:
            path = path[:-1]  # A list of plain values travels as JSON text, as it would in a CSV cell.
        steps = "".join(
            ("[*]" if whole else "[0]") if key is None else f".{json.dumps(key, ensure_ascii=False)}" for key in path
        )
        literal = "'$" + steps.replace("'", "''") + "'"
        if whole and None in path:
            columns.append(f"json_extract_string(line, {literal}) AS c{index}")
        else:
            plain.append(literal)
            columns.append(f"found[{len(plain)}] AS c{index}")
    database.register("lines", pa.table({"text": lines}))
    return database.sql(f"""
        WITH checked AS (SELECT if(starts_with(text, '{{') AND json_valid(text), text, NULL) AS line FROM lines),
        parsed AS (SELECT line, json_extract_string(line, [{", ".join(plain)}]::VARCHAR[]) AS found FROM checked)
        SELECT line IS NOT NULL AS valid, {", ".join(columns)} FROM parsed
    """).to_arrow_table()
