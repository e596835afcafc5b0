"""Reading each distinct value of a column once, however many rows have it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

MISSING = frozenset(
    {
        "",
        "na",
        "n/a",
        "n.a.",
        "nan",
        "null",
        "none",
        "[none]",
        "<na>",
        "\\n",
        "-999",
        "*",
        "**",
        "#",
        "#n/a",
        "-",
        "..",
        "\u2014",
    }
)
TRUTH = {True: r"true|t|yes|y|1(\.0)?", False: r"false|f|no|n|0(\.0)?"}


class Unreadable(Exception):
    """One value cannot be used. The argument says why."""


@dataclass(frozen=True)
class Parsed:
    values: pa.Array
    faults: pa.Array | None = None
    """Per row, why its value is null though the cell was filled; None when no row has a fault."""


def read_flag(text: str | None) -> bool | None:
    for flag, pattern in TRUTH.items():
        if text is not None and re.fullmatch(pattern, text.lower()):
            return flag
    if text is not None:
        raise Unreadable("is neither true nor false")
    return None


def plain(values: pa.Array) -> pa.Array:
    return values.dictionary_decode() if pa.types.is_dictionary(values.type) else values


def as_text(values: pa.Array) -> pa.Array:
    if pa.types.is_floating(values.type):
        # Arrow would write a large whole number with an exponent.
        numbers = values.cast(pa.float64())
        whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), 2.0**53))
        digits = pc.if_else(whole, numbers, 0).cast(pa.int64()).cast(pa.string())
        return pc.if_else(whole, digits, numbers.cast(pa.string()))
    return values.cast(pa.string())


def encoded(values: pa.Array) -> pa.DictionaryArray:
    """Any column as a dictionary of text."""
    values = values if pa.types.is_dictionary(values.type) else pc.dictionary_encode(values)
    return pa.DictionaryArray.from_arrays(values.indices.cast(pa.int32()), as_text(values.dictionary), safe=False)


def spread(distinct: pa.Array, indices: pa.Array) -> pa.Array:
    """Each row's value; text comes back as a dictionary, in which values that became equal are one."""
    return (pc.dictionary_encode(distinct) if pa.types.is_string(distinct.type) else distinct).take(indices)


def each_distinct(values: pa.DictionaryArray, read: Callable[[str], object], kind: pa.DataType) -> Parsed:
    results: list[object] = []
    faults: dict[int, str] = {}
    for text in values.dictionary.to_pylist():
        try:
            results.append(None if text is None else read(text))
        except Unreadable as fault:
            faults[len(results)] = f"{text[:60]!r} {fault}"
            results.append(None)
    reasons = pa.array(map(faults.get, range(len(results))), pa.string()).take(values.indices) if faults else None
    return Parsed(spread(pa.array(results, kind), values.indices), reasons)
