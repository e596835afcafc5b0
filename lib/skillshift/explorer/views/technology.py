"""How technologies spread."""

import pandas as pd

from skillshift.explorer import charts, shapes
from skillshift.explorer.columns import grouping
from skillshift.explorer.figure import Figure, Spec, part
from skillshift.explorer.sources import Sources, some
from skillshift.explorer.theme import AMBER, BLUE, FAINT, RED
from skillshift.lake.declaration import Table
from skillshift.lake.tables import adoption as tables
from skillshift.lake.tables.adoption import WHOLE_MARKET

NEEDS = "Job ads that ask for a technology's seed skills would fill this: `[ads]`, and `[adoption]` for other than AI."
_NEEDS_GROUPS = "Job ads with an `industry`, some of which ask for a technology's seed skills, would fill this."
_NEEDS_YEARS = "Job ads with an `industry`, from two years or more, would fill this."
_INDEX = "The index is the percent of an average ad's skills that belong to the technology."
_YEARS = {"field": "year", "type": "ordinal", "title": None, "axis": {"labelAngle": 0, "labelOverlap": True}}
_SHOWN = [
    "technology",
    "by",
    "group",
    "year",
    "adoption",
    "adoption_low",
    "adoption_high",
    "seed_share",
    "ads",
    "part_year",
]


def _groups(sources: Sources, table: Table) -> pd.DataFrame:
    """The groups that are not thin, with industries first."""
    rows = sources.table(table, thin=False)
    rows = some(rows[rows["dimension"] != WHOLE_MARKET])
    rows = rows.assign(by=rows["dimension"].map(grouping), group=sources.group_titles(rows))
    return rows.sort_values(
        ["technology", "by"], key=lambda names: names.where(~names.str.startswith("industry"), " " + names)
    )


def _largest(sources: Sources, most: int) -> pd.DataFrame:
    """Each year of the groups with the most ads, the highest adoption first."""
    rows = _groups(sources, tables.TECHNOLOGY_ADOPTION)
    keys = ["technology", "by", "group"]
    groups = rows.sort_values("year").groupby(keys).agg(_ads=("ads", "sum"), _last=("adoption", "last")).reset_index()
    groups = (
        groups.sort_values("_ads", ascending=False).groupby(keys[:2]).head(most).sort_values("_last", ascending=False)
    )
    return rows[keys[:2]].drop_duplicates().merge(groups).merge(rows.sort_values("year"))[_SHOWN]


def _yearly(colour: Spec | None = None) -> list[Spec]:
    place = {"x": _YEARS, "y": charts.number("adoption")} | ({"color": colour} if colour else {})
    return [
        charts.mark("line", place, strokeWidth=2.2, tooltip=None),
        charts.mark("circle", place, size=55, opacity=1),
        charts.mark("circle", place | {"color": {"value": "white"}}, "datum.part_year", size=22, opacity=1),
    ]


@part("Adoption across the market", NEEDS)
def adoption(sources: Sources) -> Figure:
    rows = sources.table(tables.TECHNOLOGY_ADOPTION, dimension=WHOLE_MARKET).sort_values(["technology", "year"])
    band = {"x": _YEARS, "y": charts.number("adoption", field="adoption_low"), "y2": {"field": "adoption_high"}}
    return Figure(
        rows[[name for name in _SHOWN if name in rows]],
        f"{_INDEX} Upright lines are 95% intervals, and a hollow dot is a part year.",
        charts.over(charts.mark("rule", band, color=BLUE, strokeWidth=5, opacity=0.25), *_yearly()),
        choices=("technology",),
        subject="{technology}",
    )


@part("The skills behind the index", NEEDS)
def technology_skills(sources: Sources) -> Figure:
    rows = sources.table(tables.TECHNOLOGY_WEIGHTS).sort_values(["technology", "contribution"], ascending=[True, False])
    return Figure(
        rows.groupby("technology").head(12)[["technology", "skill", "contribution", "weight"]],
        "A bar is the share of the index that comes from one skill: a seed, or one that goes with the seeds.",
        charts.bars("skill", charts.number("contribution")),
        choices=("technology",),
        subject="{technology}",
    )


@part("Adoption over the years", _NEEDS_YEARS)
def adoption_lines(sources: Sources) -> Figure:
    rows = _largest(sources, 12)
    return Figure(
        some(rows[rows.groupby(["technology", "by"])["year"].transform("nunique") > 1]),
        f"The higher a line, the more that group's ads ask for the technology. {_INDEX}",
        charts.over(*_yearly(charts.key("group", width=120))) | {"height": 340},
        choices=("technology", "by"),
        subject="{technology}, by {by}",
        note="Up to twelve groups, the largest; a small one's line wobbles by chance. A hollow dot is a part year, "
        "and a year with too few ads is left out.",
    )


@part("The radar of adoption", _NEEDS_GROUPS)
def adoption_radar(sources: Sources) -> Figure:
    rows = _largest(sources, 19)
    each = rows.groupby(["technology", "by"])
    years = sorted(rows["year"].unique())
    rows = rows[
        (each["group"].transform("nunique") > 2) & rows["year"].isin([years[0], years[len(years) // 2], years[-1]])
    ]
    # A year that lacks a spoke would be drawn straight across it.
    count = rows.groupby(["technology", "by", "group"])["year"].transform("size")
    rows = some(rows[count == count.groupby([rows["technology"], rows["by"]]).transform("max")])
    return Figure(
        rows,
        "Each spoke is a group, and each outline a year. The further out, the more its ads ask for the technology; "
        "the rings crowd outwards, so that small values show.",
        shapes.radar("group", "adoption", [FAINT, AMBER, BLUE][-rows["year"].nunique() :]),
        choices=("technology", "by"),
        subject="{technology}, by {by}",
    )


@part("Who leads", _NEEDS_GROUPS)
def adoption_ranking(sources: Sources) -> Figure:
    rows = _groups(sources, tables.TECHNOLOGY_ADOPTION)
    keys = ["technology", "by", "year"]
    order = rows.sort_values("year", ascending=False)[keys].drop_duplicates()
    order = rows[keys[:2]].drop_duplicates().merge(order)
    return Figure(
        order.merge(rows.sort_values("adoption", ascending=False)).groupby(keys).head(14)[_SHOWN],
        "The groups whose ads ask most for the technology. Where two 95% intervals overlap, their order is unsure.",
        charts.dots("group", charts.number("adoption"), "adoption_low", "adoption_high", step=25),
        choices=tuple(keys),
        subject="{technology}, by {by}, {year}",
    )


@part("Where it grew most", _NEEDS_YEARS)
def adoption_growth(sources: Sources) -> Figure:
    rows, keys = _groups(sources, tables.TECHNOLOGY_GROWTH), ["technology", "by"]
    gains = rows.assign(gain=rows["to_adoption"] - rows["from_adoption"]).sort_values("gain", ascending=False)
    rows = rows[keys].drop_duplicates().merge(gains).groupby(keys).head(14)
    numbers = ["from_year", "to_year", "from_adoption", "to_adoption", "growth", "growth_low", "growth_high"]
    colour = charts.key("trend", {"rising": BLUE, "unclear": FAINT, "falling": RED}, width=60)
    return Figure(
        rows[[*keys, "group", *numbers]].assign(trend=rows["trend"].fillna("unclear")),
        "Each line runs from the first year's index, the hollow dot, to the last year's. A grey change may be chance.",
        charts.shifts("group", charts.number("to_adoption", title="Adoption index"), "from_adoption", colour),
        choices=tuple(keys),
        subject="{technology}, by {by}, {from_year} to {to_year}",
    )
