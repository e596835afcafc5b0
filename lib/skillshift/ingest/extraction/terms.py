"""Lists of skills: the user's own, ESCO's, and O*NET's technologies."""

import re
from collections.abc import Iterator

import pandas as pd

from skillshift.ingest.reference.loading import Frames, Loader, Preset
from skillshift.ingest.vocabularies import read_vocabulary
from skillshift.inputs.fields import Field, Layout
from skillshift.names import name_key
from skillshift.settings.raw_ads import Extract

SECTION = "ads.extract"
_SKILL = Field("skill", "text", required=True, aliases=("term", "name", "label", "technology", "skills", "terms"))

_MAKER = re.compile(
    "(?:Adobe|Amazon|Apache|Apple|Atlassian|Autodesk|Bentley|Cisco|Dassault Systemes|ESRI|Google|Henry Schein|IBM"
    "|Intuit|Microsoft|Mozilla|Oracle|Red Hat|The MathWorks|Trimble) (.+)"
)
_KIND = re.compile(r" (software|Framework|IDE|ORM|CI|Enterprise|Database|Statistics|Marketing Automation)$")
_NEEDS_MAKER = re.compile("(Ads|Analytics|Cloud|Database|Docs|Enterprise Linux|Project|SQL Developer|Sheets|Workspace)")


def _short_names(name: str, in_demand: bool) -> Iterator[str]:
    """What ads call a technology that O*NET names in full: `Oracle Java`, `Structured query language SQL`."""
    if name.startswith("Microsoft "):
        yield "MS" + name.removeprefix("Microsoft").removesuffix(" software")
    made = _MAKER.fullmatch(name)
    for form in {name, made[1] if made and not _NEEDS_MAKER.match(made[1]) else name}:
        short = _KIND.sub("", form) if in_demand else form.removesuffix(" software")
        # Of a little-known product, only a name that is no plain word can do without its maker.
        if in_demand or name.startswith("Apache ") or re.fullmatch(r"[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w*", short):
            yield from (form, short)
    if spelled := re.fullmatch(r"(.+ .+) ([A-Z][A-Z0-9]+)(?: software)?", name):
        initials = "".join(word[0] for word in spelled[1].upper().split())
        if in_demand and spelled[2][-1] in f"{initials}23" and not _KIND.search(name.removesuffix(" software")):
            yield from spelled.groups()
        elif initials == spelled[2]:
            yield spelled[1]


def _onet(rows: pd.DataFrame, _: Frames) -> pd.DataFrame:
    wanted = set(rows.loc[(rows["hot"] == "Y") | (rows["in_demand"] == "Y"), "skill"])
    rows = rows.drop_duplicates("skill")
    return rows.assign(aliases=rows["skill"].map(lambda name: sorted(set(_short_names(name, name in wanted)))))


PRESETS = {
    "esco": Preset(
        Layout({"skill": ("preferredLabel",), "aliases": ("altLabels", "hiddenLabels")}), files=r"(^|/)skills_\w\w\.csv"
    ),
    "onet": Preset(
        Layout({"skill": ("Example",), "description": ("Commodity Title",), "hot": ("Hot Technology",)}, quoted=False),
        (Field("hot", "text"), Field("in_demand", "text")),
        files="Technology Skills",
        finish=_onet,
    ),
}


def read_terms(settings: Extract, loader: Loader) -> pd.DataFrame:
    """A row for each way to write each skill: `skill`, `spelling`, `description`, and `rank` to settle rival claims.

    A later list comes before an earlier one. Within one, a name comes before that name without its closing remark, as
    in `Java (computer programming)`, and that before an alias.
    """
    rows = read_vocabulary(SECTION, settings, [_SKILL], PRESETS, loader)
    same = rows.groupby(rows["skill"].map(name_key))
    rows = rows.assign(skill=same["skill"].transform("first"), description=same["description"].transform("first"))
    ranks = 3 * (rows["list"].max() - rows["list"])
    bare = rows["skill"].str.replace(r"(?<=\S) \([^()]+\)$", "", regex=True)
    kinds = [rows["skill"], bare, rows["aliases"]]
    terms = pd.concat(
        rows[["skill", "description"]].assign(spelling=kind, rank=ranks + at) for at, kind in enumerate(kinds)
    )
    return terms.explode("spelling").dropna(subset="spelling").drop_duplicates(["skill", "spelling"], ignore_index=True)
