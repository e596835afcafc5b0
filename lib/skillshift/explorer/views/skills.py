"""Skills: their map, their neighbours, and which rise and fall."""

from skillshift.explorer import charts, shapes
from skillshift.explorer.figure import Figure, part
from skillshift.explorer.sources import Absent, Sources, some
from skillshift.explorer.theme import BLUE, RED
from skillshift.lake.tables.adoption import SKILL_TRENDS, WHOLE_MARKET
from skillshift.lake.tables.ads import SKILLS
from skillshift.lake.tables.maps import SKILL_MAP
from skillshift.lake.tables.space import SKILL_DEMAND, SKILL_NEIGHBOURS, YEAR_SUMMARY

NEEDS = "Job ads with skills, or with text to find them in, would fill this: `[ads]`."
_MOST_SKILLS = 20_000
_MAP_HEIGHT = 560


def _year(sources: Sources) -> int:
    """The map's year; without a map, the largest."""
    if sources.snapshot.row_count(SKILL_MAP):
        return int(sources.table(SKILL_MAP, ["year"])["year"].iloc[0])
    return int(sources.table(YEAR_SUMMARY).sort_values(["ads_with_skills", "year"])["year"].iloc[-1])


@part("The map of skills", NEEDS)
def skill_map(sources: Sources) -> Figure:
    rows = sources.table(SKILL_MAP).sort_values(["medoid", "ads"], ascending=False, kind="stable")
    rows["_label"] = shapes.label_room(rows, "skill", _MAP_HEIGHT, 60)
    year, rows = rows["year"].iloc[0], rows.sort_values(["cluster", "ads"], ascending=[True, False])
    colour = charts.key("cluster", width=300)
    return Figure(
        rows.assign(cluster=rows["cluster_name"])[["skill", "cluster", "ads", "x", "y", "_label"]],
        f"Skills that the same ads ask for lie close together. A colour is a cluster, named by its central skills; "
        f"a larger dot is in more of {year}'s ads.",
        shapes.point_map("skill", "skill", shapes.scatter(colour, "ads", len(rows), _MAP_HEIGHT)),
        sets=("skill", "skill"),
        layout="wide",
    )


@part("Nearest skills", NEEDS)
def nearest_skills(sources: Sources) -> Figure:
    year = _year(sources)
    demand = sources.table(SKILL_DEMAND, ["skill_id", "effective_ads"], year=year)
    demand = demand.nlargest(_MOST_SKILLS, "effective_ads")[["skill_id"]]
    rows = demand.merge(sources.table(SKILL_NEIGHBOURS, year=year).query("rank <= 12").sort_values("rank"))
    return Figure(
        some(rows[["skill", "rank", "neighbour", "similarity"]]),
        f"A longer bar means that more of {year}'s ads lean on both skills; at 1 they always go together.",
        charts.bars("neighbour", charts.number("similarity")),
        follows=("skill",),
        sets=("skill", "neighbour"),
        subject="To {skill}",
        empty=f"No other skill goes with this one in {year}.",
    )


@part("Demand over the years", "Job ads from two years or more would fill this.")
def skill_demand(sources: Sources) -> Figure:
    if len(sources.snapshot.years(SKILL_DEMAND)) < 2:
        raise Absent
    rows = sources.table(SKILL_DEMAND, ["year", "skill_id", "ads", "effective_ads", "share"])
    order = rows[rows["year"] == _year(sources)].nlargest(_MOST_SKILLS, "effective_ads")[["skill_id"]]
    rows = order.merge(sources.table(SKILLS)).merge(rows.sort_values("year"))
    place = {
        "x": {"field": "year", "type": "ordinal", "title": None, "axis": {"labelAngle": 0, "labelOverlap": True},
              "scale": {"domain": sources.snapshot.years(SKILL_DEMAND)}},
        "y": charts.number("share_of_ads"),
    }  # fmt: skip
    return Figure(
        rows.rename(columns={"share": "share_of_ads"})[["skill", "year", "ads", "share_of_ads"]],
        "A bar is the share of that year's ads that ask for the skill. A year in which it is very rare has none.",
        charts.mark("bar", place, width={"band": 0.62}, cornerRadiusEnd=2) | {"height": 300},
        follows=("skill",),
        subject="{skill}",
    )


def _trends(sources: Sources, trend: str, colour: str) -> Figure:
    rows = sources.table(SKILL_TRENDS, trend=trend).query("rank <= 12")
    rows = rows[rows["dimension"].isin([WHOLE_MARKET, "occupation"])]
    whole = rows["dimension"] == WHOLE_MARKET
    rows = rows.assign(within=sources.group_titles(rows).where(~whole, "All ads"), _whole=whole)
    rows = rows.sort_values(["_whole", "within", "year", "rank"], ascending=[False, True, False, True])
    return Figure(
        some(rows[["within", "year", "rank", "skill", "previous_share", "share", "growth", "ads"]]),
        "The hollow dot is the share of ads in the same months a year before, and the full dot is the share now. "
        "Only changes too large for chance are listed.",
        charts.shifts("skill", charts.number("share", title="Share of ads"), "previous_share", {"value": colour}),
        choices=("within", "year"),
        subject="{within}, {year}",
    )


_NEEDS_TRENDS = "Job ads from the same months of two years would fill this, if a skill clearly changed between them."


@part("Rising skills", _NEEDS_TRENDS)
def rising_skills(sources: Sources) -> Figure:
    return _trends(sources, "rising", BLUE)


@part("Falling skills", _NEEDS_TRENDS)
def falling_skills(sources: Sources) -> Figure:
    return _trends(sources, "falling", RED)
