"""Quality checks with Great Expectations.

Most checks look at one row of counts per file, so their cost does not grow with the number of ads.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from skillshift.errors import SkillshiftError
from skillshift.inputs import checker
from skillshift.lake.datafiles import DataFile
from skillshift.lake.engine.tasks import batched
from skillshift.lake.transaction import Transaction
from skillshift.messages import listed, log
from skillshift.settings.section import Check

_ROW_BY_ROW = ("expect_column_values_to_", "expect_column_value_lengths_to_", "expect_column_pair_values_")
_ACROSS_ROWS = ("unique", "increasing", "decreasing", "of_type", "in_type_list")
_MOST_ROWS_AT_ONCE = 20_000_000


@dataclass(frozen=True)
class Outcome:
    name: str
    expectation: str
    severity: str
    success: bool
    observed: str


def between(name: str, column: str, low: float | None, high: float | None, *, critical: bool) -> Check:
    """A built-in check: every file's `column` is within bounds."""
    return Check.model_validate({
        "name": name,
        "expectation": "expect_column_values_to_be_between",
        "severity": "critical" if critical else "warning",
        "on": "files",
        "column": column,
        "min_value": low,
        "max_value": high,
    })  # fmt: skip


def _outcome(check: Check, success: bool, observed: str) -> Outcome:
    return Outcome(check.shown_name, check.expectation, check.severity, success, observed)


def _shown(value: object) -> str:
    return f"{value:,.4g}" if isinstance(value, float) and abs(value) < 1000 else str(value)


def check_files(counts: pd.DataFrame, checks: Sequence[Check], notes: Mapping[tuple[str, str], str]) -> list[Outcome]:
    """Check a frame that has a row per file. `notes` explains a failure, by (file, column)."""
    outcomes = []
    for check, (success, result) in zip(checks, checker.validate(counts, checks), strict=True):
        column = next(iter(check.named_columns), "")
        failures = zip(
            result.get("partial_unexpected_index_list", []), result.get("partial_unexpected_list", []), strict=False
        )
        found = [
            f"{counts['file'][row]}: {notes.get((counts['file'][row], column), f'{column} is {_shown(value)}')}"
            for row, value in failures
        ]
        more = result.get("unexpected_count", 0) - len(found[:3])
        observed = "; ".join(found[:3]) + (f"; and {more:,} more files" if more > 0 else "")
        outcomes.append(_outcome(check, success, observed or _shown(result.get("observed_value", "every file passes"))))
    return outcomes


def _validate_files(files: Sequence[DataFile], checks: Sequence[Check]) -> list[checker.Result]:
    def rows(file: DataFile) -> pa.Table:
        wanted = list(dict.fromkeys(column for check in checks for column in check.named_columns))
        table = file.read([column for column in wanted if column != "year"] or ["row"])
        return table.append_column("year", pa.repeat(file.year, file.rows)) if file.year else table

    return checker.validate(pa.concat_tables(map(rows, files)).to_pandas(date_as_object=False), checks)


def check_rows(files: Sequence[DataFile], checks: Sequence[Check], transaction: Transaction) -> list[Outcome]:
    """Check a table's rows. What can be judged row by row is judged in tasks, and the counts are added up."""
    if not files or not checks:
        return []
    total = sum(file.rows for file in files)
    by_row = [c for c in checks if c.expectation.startswith(_ROW_BY_ROW) and not c.expectation.endswith(_ACROSS_ROWS)]
    parts = batched(files, lambda file: file.rows, 4_000_000) if by_row else []
    results = transaction.tasks.map(
        "checking rows", partial(_validate_files, checks=by_row), parts, small=len(parts) < 6
    )
    outcomes = []
    for check in checks:
        if check in by_row:
            pieces = [part[by_row.index(check)][1] for part in results]
            judged = sum(piece["element_count"] - (piece.get("missing_count") or 0) for piece in pieces)
            bad = sum(piece["unexpected_count"] for piece in pieces)
            success = not bad or (judged - bad) / judged >= (check.model_extra or {}).get("mostly", 1)
            examples = list(dict.fromkeys(_shown(v) for piece in pieces for v in piece["partial_unexpected_list"]))
            such = f", such as {listed(examples[:3])}" if bad else ""
            outcomes.append(_outcome(check, success, f"{bad:,} of {judged:,} values are unexpected{such}"))
        elif total > _MOST_ROWS_AT_ONCE:
            raise SkillshiftError(
                f"The check {check.shown_name!r} needs a whole column at once, which is limited to "
                f"{_MOST_ROWS_AT_ONCE:,} rows. Use an expectation that judges row by row."
            )
        else:
            [(success, result)] = _validate_files(files, [check])
            outcomes.append(_outcome(check, success, _observed(result)))
    return outcomes


def check_frame(rows: pd.DataFrame, checks: Sequence[Check]) -> list[Outcome]:
    """Check rows that the driver holds."""
    results = checker.validate(rows, checks) if checks and len(rows) else []
    return [
        _outcome(check, success, _observed(result)) for check, (success, result) in zip(checks, results, strict=False)
    ]


def _observed(result: Mapping[str, Any]) -> str:
    return _shown(result.get("observed_value", f"{result.get('unexpected_count', 0):,} values are unexpected"))


def enforce(section: str, outcomes: Sequence[Outcome], transaction: Transaction) -> None:
    """Store the outcomes, warn of failures, and stop at a critical one."""
    transaction.log_checks(pa.Table.from_pylist([{"input": section, **asdict(outcome)} for outcome in outcomes]))
    failed = [outcome for outcome in outcomes if not outcome.success]
    if critical := [f"- {each.name}: {each.observed}" for each in failed if each.severity == "critical"]:
        raise SkillshiftError("\n".join([f"Nothing was written, because [{section}] failed these checks:", *critical]))
    for outcome in failed:
        log.warning(f"[{section}] failed the check {outcome.name!r}: {outcome.observed}")
