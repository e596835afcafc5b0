"""Raw batches into typed records. Every row ends up usable, filtered or rejected, and is counted."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.inputs.filters import matches
from skillshift.inputs.formats.nesting import is_list
from skillshift.inputs.formats.raw import RawBatch
from skillshift.inputs.reading import Reading, Source
from skillshift.inputs.values.codes import read_codes, read_ids
from skillshift.inputs.values.conventions import Convention
from skillshift.inputs.values.dates import read_dates
from skillshift.inputs.values.distinct import Parsed, as_text, each_distinct, encoded, plain, read_flag
from skillshift.inputs.values.lists import pooled, read_lists
from skillshift.inputs.values.numbers import read_numbers

Rule = Callable[[dict[str, Parsed]], None]
"""An input's own step, which may change the parsed columns and their faults before rows are sorted out."""


@dataclass
class Tally:
    """What became of the rows of one file, or of one part of it."""

    conventions: dict[str, Convention]
    read: int = 0
    filtered: int = 0
    rejected: int = 0
    filled: Counter[str] = field(default_factory=Counter)
    """Per column, the usable rows that have a value."""
    unreadable: Counter[str] = field(default_factory=Counter)
    """Per column, the usable rows whose cell had to be left empty."""
    examples: dict[str, str] = field(default_factory=dict)
    """The first unreadable value of each column, and under `rejected` the first rejected row."""


@dataclass(frozen=True)
class Records:
    values: pa.Table
    """The usable rows: our columns, as far as the file has them, and `row`."""
    rejects: pa.Table
    """`part`, `row` and `reason`."""


class Normaliser:
    def __init__(self, reading: Reading, file: str, choices: Mapping[str, str]) -> None:
        """`choices` fixes conventions that an earlier reading of the file has settled."""
        self._reading, self._file = reading, file
        settings = reading.settings
        order = Convention("date_order", ("day-first", "month-first"), settings.date_order or choices.get("date_order"))
        decimal = Convention("decimal", (".", ","), settings.decimal or choices.get("decimal"))
        self.tally = Tally({"date_order": order, "decimal": decimal})

    def __call__(self, batch: RawBatch, rule: Rule | None = None, separator: str = "") -> Records:
        sources, size = self._reading.sources, len(batch.rows)
        columns = {
            name: _combined(source, [self._parse(source, batch.columns[each], separator) for each in present])
            for name, source in sources.items()
            if (present := [each for each in source.names if each in batch.columns])
        }
        if rule:
            rule(columns)
        reasons = pa.nulls(size, pa.string())
        for name, parsed in columns.items():
            if parsed.faults is not None and sources[name].field.vital:
                reasons = pc.coalesce(reasons, pc.binary_join_element_wise(name, parsed.faults, " "))
            if (sources[name].field.required or sources[name].field.whole_row) and parsed.values.null_count:
                reasons = pc.coalesce(reasons, pc.if_else(parsed.values.is_null(), f"{name} is missing", None))
        filtered = self._filtered(columns, size)
        rejected = _mask(reasons) & ~filtered
        usable = ~(filtered | rejected)

        values = pa.table({name: parsed.values for name, parsed in columns.items()} | {"row": batch.rows})
        values = values if usable.all() else values.filter(usable)
        rows = [*(row for row, _ in batch.broken), *batch.rows[rejected].tolist()]
        rejects = {
            "part": pa.repeat(pa.scalar(batch.part, pa.string()), len(rows)),
            "row": pa.array(rows, pa.int64()),
            "reason": pa.array([*(why for _, why in batch.broken), *reasons.filter(rejected).to_pylist()], pa.string()),
        }
        self.tally.read += size + len(batch.broken)
        self.tally.filtered += int(filtered.sum())
        self.tally.rejected += len(rows)
        if rows:
            self.tally.examples.setdefault("rejected", f"row {rows[0]}: {rejects['reason'][0]}")
        for name, parsed in columns.items():
            self.tally.filled[name] += len(values) - values[name].null_count
            if parsed.faults is not None and (lost := _mask(parsed.faults) & usable).any():
                self.tally.unreadable[name] += int(lost.sum())
                first = int(lost.argmax())
                self.tally.examples.setdefault(name, f"row {batch.rows[first]}: {parsed.faults[first]}")
        return Records(values, pa.table(rejects).sort_by("row"))

    def _filtered(self, columns: Mapping[str, Parsed], size: int) -> NDArray[np.bool_]:
        """A row whose date or code is unreadable is not known to fail a filter on it, so it goes on to be rejected."""
        filtered = np.zeros(size, bool)
        if not size:
            return filtered
        for name, condition in self._reading.settings.keep.items():
            faults, vital = columns[name].faults, self._reading.sources[name].field.vital
            doubtful = _mask(faults) if faults is not None and vital else False
            filtered |= ~matches(columns[name].values, condition) & np.logical_not(doubtful)
        for name, condition in self._reading.settings.drop.items():
            filtered |= matches(columns[name].values, condition)
        return filtered

    def _parse(self, source: Source, values: pa.Array, separator: str) -> Parsed:
        conventions, kind = self.tally.conventions, source.field.kind
        try:
            match kind:
                case "id":
                    return read_ids(values, source.missing)
                case "code":
                    return read_codes(values, source.clean, source.width, source.pattern)
                case "text":
                    return each_distinct(encoded(values), source.clean, pa.string())
                case "prose":
                    if is_list(values.type):
                        values = pc.binary_join(read_lists(values, "").values.cast(pa.list_(pa.string())), "\n\n")
                    text = as_text(plain(values))
                    return Parsed(pc.if_else(pc.equal(text, ""), None, text))
                case "flag":
                    return each_distinct(encoded(values), lambda text: read_flag(source.clean(text)), pa.bool_())
                case "date":
                    return read_dates(values, conventions["date_order"], source.clean)
                case "list":
                    return read_lists(values, separator)
                case "number" | "amount":
                    special = source.missing.union(source.recode)
                    numbers = read_numbers(
                        values, conventions["decimal"], source.clean, special, large=kind == "amount"
                    )
                    return _within(numbers, *source.field.bounds)
        except pa.ArrowNotImplementedError as error:
            raise SkillshiftError(f"In {self._file}, {source.field.name} cannot be read from {values.type}.") from error


def _mask(values: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(values.is_valid().to_numpy(zero_copy_only=False))


def with_fault(parsed: Parsed, where: pa.Array | NDArray[np.bool_], reason: pa.Array | str) -> Parsed:
    """Give some rows a fault, unless they have one."""
    faults = pc.if_else(where, reason, None)
    return Parsed(parsed.values, faults if parsed.faults is None else pc.coalesce(parsed.faults, faults))


def _within(numbers: Parsed, low: float, high: float) -> Parsed:
    outside = pc.or_(pc.less(numbers.values, low), pc.greater(numbers.values, high)).fill_null(False)
    if not pc.any(outside).as_py():
        return numbers
    reason = pc.binary_join_element_wise(numbers.values.cast(pa.string()), "is not a possible value", " ")
    return with_fault(Parsed(pc.if_else(outside, None, numbers.values), numbers.faults), outside, reason)


def _combined(source: Source, columns: list[Parsed]) -> Parsed:
    """Several of their columns as one of ours: lists and prose are pooled, numbers averaged, else the first counts."""
    if len(columns) == 1:
        return columns[0]
    values = [column.values for column in columns]
    faults = [column.faults for column in columns if column.faults is not None]
    fault = pc.coalesce(*faults) if faults else None
    if source.field.kind == "list":
        return Parsed(pooled(values), fault)
    if source.field.kind == "prose":
        joined = pc.binary_join_element_wise(*values, "\n\n", null_handling="replace")
        return Parsed(pc.if_else(reduce(pc.or_, map(pc.is_valid, values)), joined, None), fault)
    if source.field.kind in ("number", "amount"):
        stack = np.array([each.to_numpy(zero_copy_only=False) for each in values])
        stated = np.isfinite(stack).sum(axis=0)
        result = pa.array(np.nansum(stack, axis=0) / np.maximum(stated, 1), mask=stated == 0)
    else:
        result = pc.coalesce(*map(plain, values))
        result = encoded(result) if source.field.kind in ("code", "text") else result
    return Parsed(result, None if fault is None else pc.if_else(result.is_null(), fault, None))
