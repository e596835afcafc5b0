"""Numbers, as people write them."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.inputs.values.conventions import Convention
from skillshift.inputs.values.distinct import Parsed, Unreadable, each_distinct, encoded

_PLAIN = r"^[0-9]+(\.([0-9]{1,2}|[0-9]{4,}))?$"
_CURRENCY = r"(?:[a-z]{0,3}[$£€¥₹]|usd|eur|gbp|aud|cad|nzd|sgd|chf|jpy|inr|sek|nok|dkk|pln)"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?){_CURRENCY}? ?(?P<digits>[\d.,' ]*\d)(?P<exponent>e[-+]?\d+)? ?(?P<thousands>k)? ?"
    rf"(?:{_CURRENCY}|\+? ?(?:years?|yrs?)|\+)?"
)
_GROUPED = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3})+|\d{1,3}(?:[ ']\d{3})+)(?:\.(\d+))?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:\.\d{3})+|\d{1,3}(?:[ ']\d{3})+)(?:,(\d+))?"),
}


def read_numbers(
    values: pa.Array, decimal: Convention, clean: Callable[[str], str | None], special: Collection[str], *, large: bool
) -> Parsed:
    """`special` holds the texts to which `clean` gives a meaning of their own, such as `-999`."""
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type) or pa.types.is_decimal(values.type):
        return _from_numbers(values.cast(pa.float64(), safe=False), decimal, clean, special)
    texts = encoded(values)
    # Most distinct values are plain digits, which Arrow converts far faster than Python.
    is_plain = pc.match_substring_regex(texts.dictionary, _PLAIN if decimal.fixed != "," else "^[0-9]+$")
    if len(pointed := texts.dictionary.filter(pc.and_(is_plain, pc.match_substring(texts.dictionary, ".")))):
        decimal.saw(".", pointed[0].as_py())
    simple = _from_numbers(pc.if_else(is_plain, texts.dictionary, None).cast(pa.float64()), decimal, clean, special)
    others = pc.dictionary_encode(pc.if_else(is_plain, None, texts.dictionary))

    def read(text: str) -> float | None:
        cleaned = clean(text)
        return None if cleaned is None else _number(cleaned, decimal, large)

    for text in others.dictionary.to_pylist():
        for digits in re.findall(r"\d[\d.,]*\d", text):
            if len(readings := _readings(digits)) == 1:
                decimal.saw(next(iter(readings)), text)
    rest = each_distinct(others, read, pa.float64())
    faults = None if rest.faults is None else rest.faults.take(texts.indices)
    return Parsed(pc.coalesce(simple.values, rest.values).take(texts.indices), faults)


def _from_numbers(
    numbers: pa.Array, decimal: Convention, clean: Callable[[str], str | None], special: Collection[str]
) -> Parsed:
    original = numbers.to_numpy(zero_copy_only=False)
    result = np.where(np.isfinite(original), original, np.nan)
    for text in special:
        if re.fullmatch(r"-?\d+(\.\d+)?", text):
            cleaned = clean(text)
            try:
                result[original == float(text)] = np.nan if cleaned is None else float(cleaned)
            except ValueError:
                result[original == float(text)] = np.nan
    return Parsed(pa.array(result, from_pandas=True))


def _readings(digits: str) -> dict[str, str]:
    """The number, as Python writes it, under each decimal mark that can make sense of it."""
    matches = {mark: pattern.fullmatch(digits) for mark, pattern in _GROUPED.items()}
    return {mark: re.sub(r"\D", "", m[1]) + "." + (m[2] or "0") for mark, m in matches.items() if m}


def _number(text: str, decimal: Convention, large: bool) -> float:
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2212", "-").replace("\u2019", "'")
    ends = re.split(r"(?<=[\dk]) ?(?:-|\u2013|to) ?", text)
    amounts = [_AMOUNT.fullmatch(end) for end in ends]
    if len(ends) > 2 or not all(amounts):
        raise Unreadable("is not a number")
    numbers = [_amount(amount, decimal, large) for amount in amounts if amount]
    if len(numbers) == 2 and ends[1].endswith("k") and numbers[0] < 1000:  # 50-60k
        numbers[0] *= 1000
    if numbers != sorted(numbers) or not math.isfinite(sum(numbers)):
        raise Unreadable("is not a number")
    # A range of pay stands for its midpoint; a range of years asks for at least its start.
    return sum(numbers) / len(numbers) if large else numbers[0]


def _amount(amount: re.Match[str], decimal: Convention, large: bool) -> float:
    digits = amount["digits"].strip()
    readings = _readings(digits)
    if len(set(map(float, readings.values()))) > 1:
        # Pay of 55,000 and a rating of 5.125 are plain enough. Pay of 55.000 and a rating of 5,125 are not.
        safe = large == ("," in digits) or bool(amount["exponent"] or amount["thousands"])
        number = readings[decimal.assume(amount[0], ".", safe=safe)]
    elif readings and decimal.fixed in (None, *readings):
        number = next(iter(readings.values()))
    else:
        raise Unreadable("is not a number")
    return float(amount["sign"] + number + (amount["exponent"] or "")) * (1000 if amount["thousands"] else 1)
