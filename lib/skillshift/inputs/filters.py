"""A section's `keep` and `drop`."""

import datetime as dt
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.inputs.fields import Kind
from skillshift.inputs.values.dates import DATE
from skillshift.inputs.values.distinct import TRUTH, each_distinct, encoded
from skillshift.names import name_key
from skillshift.settings.section import Condition, Range


def kind_for(condition: Condition) -> Kind:
    """How to read a column that is there only to be filtered on."""
    if not isinstance(condition, Range):
        return "text"
    return "date" if isinstance(condition.min or condition.max, dt.date) else "number"


def check_condition(column: str, kind: Kind, condition: Condition) -> None:
    if kind == "list":
        raise SkillshiftError(f"`keep` and `drop` choose rows by single values, and {column} is a list.")
    if isinstance(condition, Range):
        bounds = [bound for bound in (condition.min, condition.max) if bound is not None]
        wanted = {"date": dt.date, "number": float, "amount": float}.get(kind)
        if wanted is None or not all(isinstance(bound, wanted) for bound in bounds):
            example = {"date": "{ min = 2020-01-01 }", "number": "{ min = 1 }", "amount": "{ min = 1 }"}
            raise SkillshiftError(f"A filter on {column} looks like {example.get(kind, '[value, prefix*]')}.")


def matches(values: pa.Array, condition: Condition) -> NDArray[np.bool_]:
    """Which rows meet a condition: within a range, ends included, or like any of some values. A null meets none."""
    if values.type == DATE:
        values = pc.struct_field(values, "date")
    if isinstance(condition, Range):
        found = values.is_valid()
        if condition.min is not None:
            found = pc.and_(found, pc.greater_equal(values, condition.min))
        if condition.max is not None:
            found = pc.and_(found, pc.less_equal(values, condition.max))
    else:
        pattern = re.compile("|".join(map(_pattern, condition)))
        found = each_distinct(encoded(values), lambda text: bool(pattern.fullmatch(name_key(text))), pa.bool_()).values
    return np.asarray(found.fill_null(False).to_numpy(zero_copy_only=False))


def _pattern(value: str | bool | int | float) -> str:
    if isinstance(value, bool):
        return TRUTH[value]
    if isinstance(value, str):
        return re.escape(name_key(value)).replace(r"\*", ".*").replace(r"\?", ".")
    return re.escape(str(value).removesuffix(".0")) + r"(?:\.0)?"
