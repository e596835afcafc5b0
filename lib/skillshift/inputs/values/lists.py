"""Lists of names, whether native, JSON, Python's or joined by a separator."""

import ast
import json
import re
from collections.abc import Sequence

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skillshift.inputs.formats.nesting import NAME_FIELDS, is_list
from skillshift.inputs.values.distinct import Parsed, as_text, encoded, plain

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_QUOTED_LIST = re.compile(rf"\[\s*(?:(?:{_QUOTED.pattern})[,\s]*)*+\]")


def lengths_of(lists: pa.Array) -> NDArray[np.int64]:
    return np.asarray(pc.list_value_length(lists).fill_null(0).to_numpy(), np.int64)


def from_lengths(lengths: NDArray[np.int64], items: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32), items)


def gather(owners: NDArray[np.integer], items: pa.Array, rows: int) -> pa.ListArray:
    """Lists from loose items, each of which says to which row it belongs."""
    return from_lengths(np.bincount(owners, minlength=rows), items.take(np.argsort(owners, kind="stable")))


def pooled(columns: Sequence[pa.ListArray]) -> pa.ListArray:
    """Row by row, the items of several list columns."""
    if len(columns) == 1:
        return columns[0]
    owners = np.concatenate([pc.list_parent_indices(column).to_numpy() for column in columns])
    return gather(owners, pa.concat_arrays([column.flatten() for column in columns]), len(columns[0]))


def read_lists(values: pa.Array, separator: str) -> Parsed:
    """Lists without nulls, their items a dictionary of spellings. `separator` is a pattern; empty splits nothing."""
    faults = None
    if not is_list(values.type):
        values, faults = _from_text(pc.utf8_trim_whitespace(as_text(plain(values))), separator)
    items, lengths = encoded(values.flatten()), lengths_of(values)
    if items.null_count:
        valid = items.is_valid()
        lengths = np.bincount(pc.list_parent_indices(values).filter(valid).to_numpy(), minlength=len(values))
        items = items.filter(valid)
    return Parsed(from_lengths(lengths, items), faults)


def _from_text(cells: pa.Array, separator: str) -> tuple[pa.Array, pa.Array | None]:
    bracketed = pc.match_substring_regex(cells, r"""^\[(\s*["'{\]]|[^\]]*\]$)""").fill_null(False)
    joined = pc.if_else(bracketed, None, cells)
    if not separator:
        lists = from_lengths(np.ones(len(cells), np.int64), joined)
    elif len(literal := separator.removeprefix("\\")) == 1:
        lists = pc.split_pattern(joined, literal)
    else:
        lists = pc.split_pattern_regex(joined, separator)
    if not pc.any(bracketed).as_py():
        return lists, None
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("cells", pa.table({"cell": pc.if_else(bracketed, cells, None)}))
        as_json = database.sql("""
            SELECT CASE WHEN NOT regexp_matches(cell, '^\\[\\s*[{\\[]') THEN TRY(from_json(cell, '["VARCHAR"]')) END
            FROM cells
        """).to_arrow_table()[0]
    parsed = as_json.combine_chunks().cast(lists.type)
    faults = None
    if pc.any(left := pc.and_(bracketed, parsed.is_null())).as_py():
        slow = [cell and _bracketed(cell) for cell in pc.if_else(left, cells, None).to_pylist()]
        others = pa.array(slow, lists.type)
        shown = pc.utf8_slice_codeunits(cells, 0, 60)
        reason = pc.binary_join_element_wise("'", shown, "' is not a whole list of quoted names", "")
        faults = pc.if_else(pc.and_(left, others.is_null()), reason, None)
        parsed = pc.coalesce(parsed, others)
    return pc.if_else(bracketed, parsed, lists), faults


def _bracketed(cell: str) -> list[str] | None:
    """A list as Python or NumPy prints it, a list of records, or one bare name in brackets."""
    if _QUOTED_LIST.fullmatch(cell):
        try:
            return [_whole(ast.literal_eval(name)) if "\\" in name else name[1:-1] for name in _QUOTED.findall(cell)]
        except (ValueError, SyntaxError):
            return None
    if re.fullmatch(r"""\[[^,"'{\[\]]+\]""", cell):
        return [cell[1:-1]]
    for parse in (json.loads, ast.literal_eval):
        try:
            records = [{key.lower(): value for key, value in record.items()} for record in parse(cell)]
            return [_whole(record[next(filter(record.__contains__, NAME_FIELDS))] or "") for record in records]
        except (ValueError, SyntaxError, AttributeError, TypeError, StopIteration, RecursionError, MemoryError):
            continue
    return None


def _whole(name: object) -> str:
    """Escapes can spell a character in two halves. One half alone is a ValueError."""
    return str(name).encode("utf-16", "surrogatepass").decode("utf-16")
