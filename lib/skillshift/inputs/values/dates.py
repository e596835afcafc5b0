"""Dates. A date is taken as written: neither the machine's time zone nor Spark's can move it."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from skillshift.inputs.values.conventions import Convention
from skillshift.inputs.values.distinct import Parsed, Unreadable, each_distinct, encoded, plain, spread

DATE = pa.struct([("date", pa.date32()), ("month", pa.int32())])
"""`month` is null when only the year is known."""

_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:size]: number for number, name in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}

_TIME = r"(?i)(T|,? +)\d{1,2}:\d{2}.*$"
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d{1,2})(?:[-/.](\d{1,2}))?|(\d\d)(\d\d)?)?")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})")
_MONTH_YEAR = re.compile(r"(\d{1,2})[-/.](\d{4})")
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_WORDED = [
    re.compile(rf"(?:[a-z]+day,? |[a-z]{{3}}, )?{pattern}")
    for pattern in (
        rf"{_DAY}[ ./-]*(?P<month>[a-z]+)[ .,/-]*(?P<year>\d{{4}}|\d{{2}})",
        rf"(?P<month>[a-z]+)[ .-]+(?:{_DAY}[ ,-]+)?(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[ -](?P<month>[a-z]+)(?:[ -]{_DAY})?",
    )
]


def read_dates(values: pa.Array, order: Convention, clean: Callable[[str], str | None]) -> Parsed:
    if pa.types.is_timestamp(values.type):
        values = pc.local_timestamp(values).cast(pa.date32(), safe=False)
    texts = encoded(values)
    if len(texts.dictionary) > 5000:  # Times of day make nearly every value distinct.
        days = pc.replace_substring_regex(plain(texts.dictionary), _TIME, "")
        texts = spread(days, texts.indices)
    for text in texts.dictionary.to_pylist():
        if match := _YEAR_LAST.match(text.strip() if text else ""):
            first, second = int(match[1]), int(match[2])
            if min(first, second) <= 12 < max(first, second) <= 31:
                order.saw("day-first" if first > 12 else "month-first", text)

    def read(text: str) -> tuple[dt.date, int | None] | None:
        cleaned = clean(text)
        return None if cleaned is None else _date(cleaned, order)

    return each_distinct(texts, read, DATE)


def _date(text: str, order: Convention) -> tuple[dt.date, int | None]:
    year, month, day = _parts(re.sub(_TIME, "", unicodedata.normalize("NFKC", text).lower()).removesuffix(".0"), order)
    try:
        date = dt.date(year, 1 if month is None else month, 1 if day is None else day)
    except ValueError as error:
        raise Unreadable("is not a real date") from error
    if not 1900 < year <= 2100:
        raise Unreadable("is not between 1901 and 2100")
    return date, month


def _parts(text: str, order: Convention) -> tuple[int, int | None, int | None]:
    def number(digits: str | None) -> int | None:
        return None if digits is None else int(digits)

    def full(year: str) -> int:
        return int(year) + (0 if len(year) == 4 else 2000 if int(year) < 70 else 1900)

    if match := _YEAR_FIRST.fullmatch(text):
        return int(match[1]), number(match[2] or match[4]), number(match[3] or match[5])
    if match := _YEAR_LAST.fullmatch(text):
        first, second = int(match[1]), int(match[2])
        if first == second or (max(first, second) > 12 and not order.fixed):
            day_first = first > 12
        else:
            day_first = order.assume(text, "month-first", safe=False) == "day-first"
        return (full(match[3]), second, first) if day_first else (full(match[3]), first, second)
    if match := _MONTH_YEAR.fullmatch(text):
        return int(match[2]), int(match[1]), None
    for pattern in _WORDED:
        if (match := pattern.fullmatch(text)) and match["month"] in MONTHS:
            return full(match["year"]), MONTHS[match["month"]], number(match["day"])
    if re.fullmatch(r"(3[3-9]|4\d|5[0-4])\d{3}(\.\d+)?", text):  # A spreadsheet's day number, 1990 to 2050.
        day = dt.date(1899, 12, 30) + dt.timedelta(int(text[:5]))
    elif re.fullmatch(r"1\d{9}(\d{3})?", text):  # Seconds or milliseconds since 1970.
        day = dt.datetime.fromtimestamp(int(text[:10]), dt.UTC).date()
    else:
        raise Unreadable("is not a date")
    return day.year, day.month, day.day
