"""Lists of occupations: the user's own, O*NET-SOC, and ESCO or its ISCO groups."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.ingest.reference.loading import Frames, Loader, Preset
from skillshift.ingest.reference.presets import ESCO_OCCUPATIONS, ONET_CODE
from skillshift.ingest.vocabularies import read_vocabulary
from skillshift.inputs.fields import Field, Layout
from skillshift.names import cut_code
from skillshift.settings.raw_ads import Coding

SECTION = "ads.coding"
MAX_OCCUPATIONS = 20_000
_CODE = Field("occupation", "code", required=True, aliases=("code",))
_TITLE = Field("title", "text", required=True, aliases=("name", "label", "occupation_title"))


@dataclass(frozen=True)
class Classification:
    """Occupations as finely as the lists give them. Several may share the code that ads get."""

    names: list[list[str]]
    """Each occupation's title, and then its other names."""
    descriptions: list[str]
    coded_as: NDArray[np.intp]
    """Each occupation's position in `codes`."""
    codes: list[str]
    titles: list[str | None]


def _onet(rows: pd.DataFrame, lookups: Frames) -> pd.DataFrame:
    """A title such as `Chief Executive Officer (CEO)` is two names."""
    others = lookups["titles"].dropna(subset="other")
    names = others["other"].map(lambda title: re.split(r" \(|\)$", title)).groupby(others["occupation"]).sum()
    return rows.assign(aliases=rows["occupation"].map(lambda code: names.get(code, [])))


def _isco(rows: pd.DataFrame, lookups: Frames) -> pd.DataFrame:
    return rows.assign(group_title=rows["group"].map(lookups["groups"].set_index("code")["name"]))


_ESCO_COLUMNS = {"occupation": ("code",), "title": ("preferredLabel",), "aliases": ("altLabels", "hiddenLabels")}
_ESCO = Preset(Layout(_ESCO_COLUMNS), files=ESCO_OCCUPATIONS)

PRESETS = {
    "onet": Preset(
        Layout(ONET_CODE, quoted=False),
        files="Occupation Data",
        lookups={
            "titles": Preset(
                Layout(ONET_CODE | {"other": ("Alternate Title", "Reported Job Title", "Title")}, quoted=False),
                (_CODE, Field("other", "text")),
                files="Occupation Data|Alternate Titles|Reported Titles",
            )
        },
        finish=_onet,
    ),
    "esco": _ESCO,
    "isco": replace(
        _ESCO,
        layout=Layout(_ESCO_COLUMNS | {"group": ("iscoGroup",)}, widths={"group": 4}),
        fields=(Field("group", "code", required=True),),
        lookups={
            "groups": Preset(
                Layout({"name": ("preferredLabel",)}),
                (Field("code", "code"), Field("name", "text")),
                files="ISCOGroups",
            )
        },
        finish=_isco,
    ),
}


def read_classification(settings: Coding, loader: Loader) -> Classification:
    """Rows that share a code are one occupation, named by the first."""
    rows = read_vocabulary(SECTION, settings, [_CODE, _TITLE], PRESETS, loader)
    rows = rows.reindex(columns=rows.columns.union(["group", "group_title"]))
    same = rows.groupby("occupation", sort=False)
    if same.ngroups > MAX_OCCUPATIONS:
        raise SkillshiftError(f"[{SECTION}] has {same.ngroups:,} occupations; the limit is {MAX_OCCUPATIONS:,}.")
    names: dict[str, dict[str, None]] = {}
    for code, title, aliases in zip(rows["occupation"], rows["title"], rows["aliases"], strict=True):
        names.setdefault(code, {}).update(dict.fromkeys((title, *aliases)))
    firsts = same[["title", "description", "group", "group_title"]].first()
    grouped = firsts["group"].notna()
    whole = firsts["group"].where(grouped, firsts.index.to_series())
    codes = whole.map(lambda code: cut_code(code, settings.depth) if settings.depth else code)
    # A code that was cut has a title only if an occupation stands for all of it, as 15-1252.00 does for 15-1252.
    stands_for = [not re.search("[^0.-]", code[len(cut) :]) for code, cut in zip(whole, codes, strict=True)]
    titles = firsts["group_title"].where(grouped, firsts["title"])[stands_for].groupby(codes).first().dropna()
    coded_as, distinct = pd.factorize(codes)
    return Classification(
        [list(each) for each in names.values()],
        firsts["description"].fillna("").tolist(),
        coded_as,
        list(distinct),
        [titles.get(code) for code in distinct],
    )
