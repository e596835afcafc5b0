"""One occupation: its figures, its skills, and where it lies among the others."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from skillshift.advice.moves import best
from skillshift.explorer import charts, shapes
from skillshift.explorer.columns import label
from skillshift.explorer.figure import Figure, Spec, part
from skillshift.explorer.sources import Sources, some
from skillshift.explorer.theme import BLUE, BLUES, CATEGORIES, FAINT, FALL_TO_RISE, GRID, LOW_TO_HIGH_RISK
from skillshift.lake.tables.maps import OCCUPATION_MAP

NEEDS = "Job ads with occupation codes, `[profiles]` or `[moves]` would fill this."
NEEDS_SKILLS = "Job ads with occupation codes, or rated `[profiles]`, would fill this."
_HEIGHT = 480


@part("At a glance", NEEDS)
def occupation(sources: Sources) -> Figure:
    order = sources.everyone
    rows = sources.pairs(order).assign(**{name: values[order] for name, values in sources.offers.items()})
    rows["evidence"] = pd.Series("Thin", rows.index).where(sources.adviser.thin("movers_out")[order])
    demand = sources.demand_meaning if rows["demand"].notna().any() else ""
    return Figure(
        rows.dropna(axis=1, how="all"),
        f"{demand} {sources.risk_meaning}".strip(),
        follows=("source",),
        subject="{source_title}",
        layout="tiles",
    )


@part("The skills that mark it", NEEDS_SKILLS)
def important_skills(sources: Sources) -> Figure:
    abilities, parts = sources.abilities, []
    for each in sources.everyone[abilities.known[sources.everyone]]:
        needs, marks = abilities.needs(int(each)), abilities.typical(int(each))[:12]
        at = np.searchsorted(needs["skill"], marks)
        columns = {name: values[at] for name, values in needs.items()}
        parts.append(columns | {"source": np.full(len(at), each), "skill": abilities.names[columns["skill"]]})
    rows = sources.stacked(parts)
    if "share_of_ads" in rows:
        reading = "The most distinctive come first. A bar is the share of its ads that ask for the skill."
        value = charts.number("share_of_ads")
    else:
        reading = "The ratings that most set it apart from other occupations come first."
        value = charts.number("importance", title="Rating")
    return Figure(
        rows,
        reading,
        charts.bars("_name", value) | {"transform": [{"calculate": sources.skill_name, "as": "_name"}]},
        follows=("source",),
        subject="{source_title}",
        empty="The lake knows no skills that are common in this occupation.",
    )


@part("Occupations with similar skills", NEEDS_SKILLS)
def similar_occupations(sources: Sources) -> Figure:
    abilities, order = sources.abilities, sources.everyone
    closeness = abilities.closeness()[order]
    others = (order[:, None] != np.arange(len(abilities.known))) & (abilities.reliable | ~abilities.reliable.any())
    who, rank, target = best(np.where(others & (closeness > 0), closeness, np.nan), 12)
    return Figure(
        some(sources.pairs(order[who], target).assign(rank=rank, similarity=closeness[who, target])),
        f"A longer bar is more alike, by {abilities.basis}. Only the order matters.",
        charts.bars("target_title", charts.number("similarity")),
        follows=("source",),
        sets=("source", "target"),
        subject="{source_title}",
        empty="The lake knows no skills of this occupation.",
    )


def _colourings(sources: Sources) -> Iterator[tuple[str, pd.DataFrame, Spec]]:
    """What the map can be coloured by: a name, a column over all occupations, and its colours."""

    def ranked(name: str, percentiles: "pd.Series[float]", colours: list[str]) -> tuple[str, pd.DataFrame, Spec]:
        ramp = charts.ramp("percentile", colours, domain=np.linspace(0, 1, len(colours)).tolist())
        ramp |= {
            "title": f"{name}, as a percentile",
            "condition": {"test": "!isValid(datum.percentile)", "value": GRID},
        }
        return name, percentiles.to_frame("percentile"), ramp

    offers = pd.DataFrame(sources.offers).dropna(axis=1, how="all")
    if "risk_percentile" in offers:
        yield ranked("Automation risk", offers["risk_percentile"], LOW_TO_HIGH_RISK)
    for tag, values in sources.tags.items():
        colours = dict(zip(sorted(values.dropna().unique()), CATEGORIES, strict=False))
        colours |= {"unknown": FAINT} if values.isna().any() else {}
        name = label(str(tag))
        yield name, values.fillna("unknown").to_frame("group"), charts.key("group", colours, width=110, title=name)
    if "salary" in offers:
        yield ranked("Pay", offers["salary"].rank(pct=True), ["#f0d58c", "#6db3a3", *BLUES[2:]])
    if "demand_change" in offers:
        yield ranked("Change in demand", offers["demand_change"].rank(pct=True), FALL_TO_RISE)


@part("The map of occupations", NEEDS_SKILLS)
def occupation_map(sources: Sources) -> Figure:
    places = sources.with_titles(sources.table(OCCUPATION_MAP, ["occupation", "x", "y"]))
    places.index = pd.Index(sources.facts.codes.get_indexer(pd.Index(places["occupation"])))
    places = some(places[places.index >= 0])
    places = places.assign(_size=sources.sizes[places.index]).sort_values("_size", ascending=False, kind="stable")
    places = places[["occupation", "title", "x", "y", "_size"]].assign(
        _label=shapes.label_room(places, "title", _HEIGHT)
    )

    def chart(colour: Spec) -> Spec:
        size = "_size" if places["_size"].any() else None
        return shapes.point_map("occupation", "title", shapes.scatter(colour, size, len(places), _HEIGHT))

    colourings = list(_colourings(sources))
    versions = {name: places.join(column.reset_index(drop=True)) for name, column, _ in colourings}
    return Figure(
        pd.concat(versions, names=["colour"]).reset_index(0) if versions else places,
        "Occupations that need similar skills lie close together, and a larger dot is a larger occupation.",
        chart({"value": BLUE}),
        choices=("colour",) if versions else (),
        variants={name: chart(colour) for name, _, colour in colourings},
        sets=("source", "occupation"),
        note=sources.risk_meaning,
        layout="wide",
    )
