"""Lists of skills: the user's own, ESCO's, and O*NET's technologies."""

import re
from collections.abc import Iterator

import pandas as pd

from skillshift.ingest.extraction.dictionary import REMARK
from skillshift.ingest.reference.loading import Frames, Loader, Preset
from skillshift.ingest.reference.presets import ESCO_SKILLS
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


def _short_names(name: str, hot: bool) -> Iterator[str]:
    """What ads call a technology that O*NET names in full: `Oracle Java`, `Structured query language SQL`."""
    if name.startswith("Microsoft "):
        yield "MS" + name.removeprefix("Microsoft").removesuffix(" software")
    made = _MAKER.fullmatch(name)
    for form in {name, made[1] if made and not _NEEDS_MAKER.match(made[1]) else name}:
        short = _KIND.sub("", form) if hot else form.removesuffix(" software")
        # Of a little-known product, only a name that is no plain word can do without its maker.
        if hot or name.startswith("Apache ") or re.fullmatch(r"[a-z]+[A-Z]\w+|[A-Z][a-z]+[A-Z]\w*", short):
            yield from (form, short)
    if spelled := re.fullmatch(r"(.+ .+) ([A-Z][A-Z0-9]+)(?: software)?", name):
        initials = "".join(word[0] for word in spelled[1].upper().split())
        if hot and spelled[2][-1] in f"{initials}23" and not _KIND.search(name.removesuffix(" software")):
            yield from spelled.groups()
        elif initials == spelled[2]:
            yield spelled[1]


def _onet(rows: pd.DataFrame, _: Frames) -> pd.DataFrame:
    wanted = set(rows.loc[rows["hot"] == "Y", "skill"])
    rows = rows.drop_duplicates("skill")
    return rows.assign(aliases=rows["skill"].map(lambda name: sorted(set(_short_names(name, name in wanted)))))


PRESETS = {
    "esco": Preset(Layout({"skill": ("preferredLabel",), "aliases": ("altLabels", "hiddenLabels")}), files=ESCO_SKILLS),
    "onet": Preset(
        Layout({"skill": ("Example",), "description": ("Commodity Title",), "hot": ("Hot Technology",)}, quoted=False),
        (Field("hot", "text"),),
        files="Technology Skills",
        finish=_onet,
    ),
}


def read_terms(settings: Extract, loader: Loader) -> pd.DataFrame:
    """A row for each way to write each skill: `skill`, `spelling`, `description`, `rank` and `vague`.

    `rank` settles rival claims to a spelling. A later list comes before an earlier one; within one, a name comes before
    that name without its closing remark, and that before an alias. ESCO's aliases of one plain word are `vague`: "data"
    hints at statistics, but does not name it.
    """
    rows = read_vocabulary(SECTION, settings, [_SKILL], PRESETS, loader)
    same = rows.groupby(rows["skill"].map(name_key))
    rows = rows.assign(skill=same["skill"].transform("first"), description=same["description"].transform("first"))
    ranks = 3 * (rows["list"].max() - rows["list"])
    esco = rows["list"].map(lambda number: settings.lists[number].layout == "esco")
    kinds = [rows["skill"], rows["skill"].str.replace(REMARK, "", regex=True), rows["aliases"]]
    terms = pd.concat(
        rows[["skill", "description"]].assign(spelling=kind, rank=ranks + at, vague=esco & (kind is kinds[-1]))
        for at, kind in enumerate(kinds)
    )
    terms = terms.explode("spelling").dropna(subset="spelling").reset_index(drop=True)
    terms["vague"] &= terms["spelling"].str.isalpha() & terms["spelling"].str.islower()
    return terms.sort_values("rank", kind="stable").drop_duplicates(["skill", "spelling"], ignore_index=True)
