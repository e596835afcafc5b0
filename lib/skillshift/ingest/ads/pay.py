"""Pay for any period as pay for a year of full-time work."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from skillshift.inputs.records import with_fault
from skillshift.inputs.values.distinct import Parsed, Unreadable, each_distinct

PER_YEAR = {"hour": 2080, "day": 260, "week": 52, "fortnight": 26, "month": 12, "year": 1}
_WORDS = {
    "hour": "hourly|hours?|hr",
    "day": "daily|days?",
    "week": "weekly|weeks?",
    "fortnight": "fortnight(ly)?|bi-?weekly",
    "month": "monthly|months?",
    "year": "yearly|years?|yr|annual(ly)?|annum",
}


def _periods_a_year(word: str) -> float:
    for period, pattern in _WORDS.items():
        if re.fullmatch(f"(per |/)?({pattern})", word.lower()):
            return PER_YEAR[period]
    raise Unreadable("is not a known pay_period")


def yearly(salary: Parsed, periods: pa.Array | None, default: str) -> Parsed:
    """`periods` names each ad's period; an ad that names none has the default."""
    if periods is None:
        return salary if default == "year" else Parsed(pc.multiply(salary.values, PER_YEAR[default]), salary.faults)
    factors = each_distinct(periods, _periods_a_year, pa.float64())
    factor = pc.if_else(periods.is_null(), float(PER_YEAR[default]), factors.values)
    result = Parsed(pc.multiply(salary.values, factor), salary.faults)
    return result if factors.faults is None else with_fault(result, salary.values.is_valid(), factors.faults)
