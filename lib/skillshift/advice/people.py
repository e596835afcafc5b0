"""Advice for a whole file of people."""

import os
from functools import cache
from typing import Any

import pandas as pd

from skillshift.advice.adviser import Wishes, adviser_for
from skillshift.advice.moves import advise
from skillshift.errors import SkillshiftError
from skillshift.inputs.fields import Field
from skillshift.inputs.rows import read_rows
from skillshift.lake.snapshot import Address, open_lake
from skillshift.messages import listed, log
from skillshift.settings.section import Input

_FIELDS = (
    Field("person", "id", aliases=("id", "name")),
    Field("skills", "list", aliases=("skill",)),
    Field("occupation", "code"),
)
_AT_ONCE = 20_000


def recommend_people(
    people: Address, *, lake: Address = "lake", run: int | None = None, top: int = 5, **wishes: Any
) -> pd.DataFrame:
    """`recommend` for each person in a file with the columns `person` and `skills`, `occupation` or both.

    Everyone gets a row; `note` names what was not recognised, and says when there is no move to offer.
    """
    adviser, wanted = adviser_for(open_lake(lake, run)), Wishes(**wishes)
    offers, table = adviser.offers(wanted), _read(os.fspath(people))
    adviser.say_basis()

    @cache
    def skill(name: str) -> list[int]:
        return adviser.need_abilities().named(name)

    @cache
    def occupation(name: str) -> int | None:
        try:
            return adviser.occupation(name)
        except SkillshiftError:
            return None

    current = [name and occupation(name) for name in table["occupation"]]
    own = [tuple(dict.fromkeys(each for name in names for each in skill(name))) for names in table["skills"]]
    unknown = [
        [name for name in names if not skill(name)] + ([job] if job and occupation(job) is None else [])
        for names, job in zip(table["skills"], table["occupation"], strict=True)
    ]
    usable = [at for at in range(len(table)) if current[at] is not None or own[at]]
    if not usable:
        raise SkillshiftError(
            f"The lake knows none of the skills or occupations in {os.fspath(people)}, such as {listed(unknown[0], 3)}."
        )
    parts = []
    for start in range(0, len(usable), _AT_ONCE):
        some = usable[start : start + _AT_ONCE]
        found = advise(adviser, [current[at] for at in some], [own[at] for at in some], wanted, offers, top)
        parts.append(found.assign(who=[some[each] for each in found["who"]]))
    rows = table[["person"]].join(pd.concat(parts).set_index("who")).astype({"rank": "Int64"})
    notes = pd.Series([f"not recognised: {'; '.join(names)}" if names else "" for names in unknown])[rows.index]
    rows["note"] = notes.where(rows["rank"].notna(), ("no move to offer. " + notes).str.strip()).to_numpy()
    if troubled := sum(map(bool, unknown)):
        log.warning(
            f"{troubled:,} of {len(table):,} people have a skill or occupation that was not recognised; see `note`."
        )
    return rows.reset_index(drop=True)


def _read(path: str) -> pd.DataFrame:
    """One row per person; the rows of someone who has several are pooled."""
    people: dict[str, dict[str, Any]] = {}
    for row in read_rows("people", Input(path=[path]), path, _FIELDS, any_of=("skills", "occupation")):
        name = row.get("person") or f"row {row['row']}"
        person = people.setdefault(name, {"person": name, "occupation": None, "skills": []})
        person["occupation"] = row.get("occupation") or person["occupation"]
        person["skills"] += row.get("skills", ())
    if not people:
        raise SkillshiftError(f"{path} lists nobody.")
    return pd.DataFrame(people.values())
