"""Each input's columns, and reading it whether it comes long or wide."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.ingest.reference import presets
from skillshift.ingest.reference.loading import TOTALS, Loader, Preset
from skillshift.inputs.fields import Field
from skillshift.inputs.formats.raw import FIRST_COLUMN
from skillshift.inputs.reading import RESERVED
from skillshift.inputs.values.codes import plain_code
from skillshift.inputs.values.distinct import MISSING
from skillshift.messages import listed, log
from skillshift.names import header_key, name_key, tidy
from skillshift.settings.reference import Crosswalk, Reference
from skillshift.settings.section import Input

Settings = TypeVar("Settings", bound=Input)
_OCCUPATION = Field("occupation", "code", required=True)
_YEAR = Field("year", "date")
_ANY = (-math.inf, math.inf)

OCCUPATION_FIELDS = (
    _OCCUPATION,
    _YEAR,
    Field("region", "text"),
    Field("title", "text", aliases=("occupation_title",)),
    Field("classification_code", "code"),
    Field("employment", "amount"),
    Field("projected_change", "number", bounds=(-1, math.inf)),
    Field("hours_worked", "amount"),
    Field("salary", "amount", missing=("0",)),
    Field("education_years", "number", bounds=(0, 30)),
    Field("experience_years", "number", bounds=(0, 60)),
)
_PROFILE_FIELDS = (_OCCUPATION, Field("measure", "text", required=True), Field("value", "number", bounds=_ANY))
MOVE_FIELDS = (
    Field("source", "code", required=True),
    Field("target", "code", required=True),
    _YEAR,
    Field("count", "amount", whole_row=True),
    Field("weight", "amount", whole_row=True),
    Field("person", "id"),
    Field("new_credential", "flag"),
    Field("field", "text"),
)
_EDUCATION_FIELDS = (
    _OCCUPATION,
    Field("field", "text", required=True),
    Field("workers", "amount", whole_row=True),
    Field("count", "amount", whole_row=True),
)
_CROSSWALK_FIELDS = (
    Field("from", "code", required=True),
    Field("to", "code", required=True),
    Field("weight", "number"),
)
_NOT_RATINGS = ("id", "code", "title", "occupation_title", "classification_code", "year", "employment", "salary")


def _others(header: Sequence[str], found: Mapping[str, str]) -> list[str]:
    """The columns that are none of ours. An unnamed one is the index that pandas or R writes."""
    return [
        name for name in header if name not in found.values() and not re.fullmatch(r"\s*|Unnamed: \d+|__index.*", name)
    ]


def _with_own_columns(settings: Reference, others: Sequence[str], fields: Sequence[Field]) -> Reference:
    """Unless `extra` chooses, every other column is kept, under a plain name."""
    if "extra" in settings.model_fields_set or settings.layout:
        return settings
    taken = {*RESERVED, *(each.name for each in fields)}
    names = {re.sub(r"[^a-z0-9]+", "_", header_key(name)).strip("_"): name for name in others}
    extra = {name: [theirs] for name, theirs in names.items() if re.match("[a-z]", name) and name not in taken}
    return settings.model_copy(update={"extra": extra})


def _holds_words(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if name_key(cell) not in MISSING]
    return 2 * sum(bool(re.search(r"[^\W\d]{2}", cell)) for cell in filled) > len(filled)


def _melted(
    loader: Loader,
    section: str,
    settings: Input,
    fields: Sequence[Field],
    columns: Sequence[str],
    name: str,
    value: Field,
) -> pd.DataFrame:
    """Read some columns as values, and their headings as the column `name`."""
    cells = loader.peek(settings, columns) if columns else {}
    if words := [heading for heading in cells if _holds_words(cells[heading])]:
        log.info(f"ingest: [{section}] leaves out {listed(words)}, as holding words rather than numbers")
    columns = [heading for heading in columns if heading not in words]
    if not columns:
        raise SkillshiftError(f"[{section}] has neither a column {name!r} nor a column for each {name}.")
    headings = {f"column {heading}": tidy(heading) for heading in columns}
    values = [replace(value, name=label, aliases=(), whole_row=False) for label in headings]
    mapping = settings.columns | {label: [heading] for label, heading in zip(headings, columns, strict=True)}
    rows = loader.load(section, settings.model_copy(update={"columns": mapping}), [*fields, *values], Preset())
    long = rows.melt([each for each in rows if each not in headings], var_name=name, value_name=value.name)
    return long.assign(**{name: long[name].map(headings)}).dropna(subset=value.name)


def _keyed_by_first(settings: Settings, key: str, header: Sequence[str], found: dict[str, str]) -> Settings:
    """In a wide table the codes are in the first column, whatever its heading."""
    if key in found or key in settings.columns or not header:
        return settings
    found[key] = header[0]
    return settings.model_copy(update={"columns": settings.columns | {key: [FIRST_COLUMN]}})


def read_occupations(loader: Loader, settings: Reference) -> pd.DataFrame:
    fields = OCCUPATION_FIELDS
    preset = loader.preset("occupations", settings, presets.OCCUPATIONS)
    header, found = ([], {}) if settings.layout else loader.header("occupations", settings, fields)
    others = _others(header, found)
    if settings.wide:
        value = next(
            (each for each in fields if each.name == settings.wide and each.kind in ("number", "amount")), None
        )
        if value is None:
            raise SkillshiftError(
                '[occupations] wide names the statistic in the columns of years, such as "employment".'
            )
        years = [name for name in others if re.fullmatch(r"\d{4}", name.strip())]
        rest = [each for each in fields if each not in (value, _YEAR)]
        rows = _melted(loader, "occupations", settings, rest, years, "year", value).astype({"year": int})
    else:
        settings = _with_own_columns(settings, others, fields)
        rows = loader.load("occupations", settings, fields, preset)
    return _dated(rows.reindex(columns=[*(each.name for each in fields), *settings.extra, "place"]), settings)


def read_profiles(loader: Loader, settings: Reference) -> pd.DataFrame:
    preset = loader.preset("profiles", settings, presets.PROFILES)
    header, found = ([], {}) if settings.layout else loader.header("profiles", settings, _PROFILE_FIELDS)
    if settings.layout or {"measure", "value"} <= set(found):
        rows = loader.load("profiles", settings, _PROFILE_FIELDS, preset)
    else:
        settings = _keyed_by_first(settings, "occupation", header, found)
        ratings = [name for name in _others(header, found) if header_key(name) not in _NOT_RATINGS]
        rows = _melted(loader, "profiles", settings, [_OCCUPATION], ratings, "measure", _PROFILE_FIELDS[2])
    return rows.reindex(columns=["occupation", "measure", "value", "place"]).dropna(subset="value")


def _is_matrix(loader: Loader, settings: Input, header: Sequence[str], found: Mapping[str, str]) -> bool:
    """A table without a column of targets, at least half of whose headings also stand in its first column."""
    if "target" in found or "target" in settings.columns:
        return False
    sources = {plain_code(code, None).lstrip("0") for code in loader.peek(settings, [FIRST_COLUMN])[FIRST_COLUMN]}
    return 2 * sum(plain_code(name, None).lstrip("0") in sources for name in header[1:]) >= max(len(header) - 1, 1)


def _matrix(
    loader: Loader, section: str, settings: Input, header: Sequence[str], found: dict[str, str], cell: Field
) -> pd.DataFrame:
    """Sources in the first column and a column for each target, less any totals."""
    settings = _keyed_by_first(settings, "source", header, found)
    rows = _melted(loader, section, settings, [MOVE_FIELDS[0], _YEAR], _others(header, found), "target", cell)
    rows["target"] = [plain_code(code, settings.code_width.get("source")) for code in rows["target"]]
    return rows[~rows["target"].str.lower().isin(TOTALS)]


def read_distance(loader: Loader, settings: Input) -> pd.DataFrame:
    loader.preset("distances", settings, {})
    fields = (*MOVE_FIELDS[:2], Field("value", "number", required=True, aliases=("distance", "cost")))
    header, found = loader.header("distances", settings, fields)
    if not _is_matrix(loader, settings, header, found):
        rows = loader.load("distances", settings, fields, Preset())
    else:
        rows = _matrix(loader, "distances", settings, header, found, Field("value", "number"))
    return rows[["source", "target", "value", "place"]]


def read_moves(loader: Loader, settings: Reference) -> pd.DataFrame:
    loader.preset("moves", settings, {})
    header, found = loader.header("moves", settings, MOVE_FIELDS)
    if settings.wide not in (None, "count", "weight"):
        raise SkillshiftError('[moves] wide says what the cells of a matrix are: "count" or "weight".')
    if settings.wide or _is_matrix(loader, settings, header, found):
        rows = _matrix(loader, "moves", settings, header, found, Field(settings.wide or "count", "amount"))
    else:
        settings = _with_own_columns(settings, _others(header, found), MOVE_FIELDS)
        rows = loader.load("moves", settings, MOVE_FIELDS, Preset(identity=("person", "year")))
    rows = rows.reindex(columns=[*(each.name for each in MOVE_FIELDS), *settings.extra])
    if (rows["count"].fillna(0) % 1 != 0).any() and rows["weight"].isna().all():  # Weighted counts, not respondents.
        rows = rows.assign(weight=rows["count"], count=np.nan)
    rows = rows.assign(count=rows["count"].fillna(1), weight=rows["weight"].fillna(rows["count"]).fillna(1))
    return _dated(rows[(rows["count"] > 0) & (rows["weight"] > 0)], settings)


def read_education(loader: Loader, settings: Reference) -> pd.DataFrame:
    loader.preset("education", settings, {})
    header, found = loader.header("education", settings, _EDUCATION_FIELDS)
    if "field" in found or "field" in settings.columns:
        rows = loader.load("education", settings, _EDUCATION_FIELDS, Preset())
    else:
        settings = _keyed_by_first(settings, "occupation", header, found)
        fields = [name for name in _others(header, found) if name_key(name) not in TOTALS]
        rows = _melted(loader, "education", settings, [_OCCUPATION], fields, "field", _EDUCATION_FIELDS[2])
    rows = rows.reindex(columns=[each.name for each in _EDUCATION_FIELDS]).fillna({"count": 1})
    rows = rows.assign(workers=rows["workers"].fillna(rows["count"]))
    return rows[rows["workers"] > 0]


def read_crosswalk(loader: Loader, settings: Crosswalk) -> pd.DataFrame:
    rows = loader.load(
        "crosswalk", settings, _CROSSWALK_FIELDS, loader.preset("crosswalk", settings, presets.CROSSWALKS)
    )
    if len(unweighted := rows[rows["weight"].isna()]) not in (0, len(rows)):
        raise SkillshiftError(
            f"A crosswalk has no usable weight at {unweighted['place'].iloc[0]}, so that code cannot be shared out."
        )
    if settings.reverse:
        if rows["from"].str.endswith("*").any():
            raise SkillshiftError(f"The crosswalk {settings.path[0]} names groups of codes, so it cannot be reversed.")
        rows = rows.rename(columns={"from": "to", "to": "from"})
    return rows[["from", "to", "weight"]].fillna({"weight": 1}).drop_duplicates()


def _dated(rows: pd.DataFrame, settings: Reference) -> pd.DataFrame:
    years = rows["year"].astype(float)
    return rows.assign(year=years if settings.year is None else years.fillna(settings.year))
