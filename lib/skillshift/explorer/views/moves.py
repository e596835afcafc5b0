"""Where people go from an occupation, and what those moves take."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from skillshift.advice.abilities import Columns
from skillshift.advice.learning import MIN_SHARE, to_learn
from skillshift.advice.moves import Positions, acceptable, best, changes
from skillshift.errors import SkillshiftError
from skillshift.explorer import charts, shapes
from skillshift.explorer.columns import label
from skillshift.explorer.figure import Figure, Filter, part
from skillshift.explorer.sources import Absent, Sources, some
from skillshift.explorer.theme import BLUE, BLUES
from skillshift.explorer.views.occupations import NEEDS, NEEDS_SKILLS

_MOST_MOVES = 30_000
"""In the page, over all occupations. It bounds the file's size, and the time to write it."""
_SHOWN = 10
_AT_ONCE = 64
_NUMBERS = ("score", "importance_percentile", "distance_percentile", "importance", "distance")
_IN_HEAT_MAP = 24
_FILTERS = (
    Filter("Pay", "salary_change", "min", {"No cut": 0, "10% more": 0.1, "25% more": 0.25}),
    Filter("Education", "education_gap", "max", {"No more": 0, "+1 year or less": 1, "+2 years or less": 2}),
    Filter("Experience", "experience_gap", "max", {"No more": 0, "+1 year or less": 1, "+2 years or less": 2}),
    Filter("Demand", "demand_change", "min", {"Not falling": 0, "Up 10%": 0.1}),
    Filter("Risk", "risk_percentile", "max", {"Lowest 25%": 0.25, "Lowest 50%": 0.5, "Lowest 75%": 0.75}),
)


def _depth(sources: Sources) -> int:
    return max(_MOST_MOVES // len(sources.everyone), _SHOWN)


def _best_moves(sources: Sources) -> tuple[Positions, Positions, Positions]:
    """Sources, ranks and targets, as `recommend` orders them."""
    adviser, order = sources.adviser, sources.everyone[sources.open_sources[sources.everyone]]
    scores = np.where(acceptable(adviser, sources.wishes, {}), adviser.strengths[order], np.nan)
    who, rank, target = best(scores, _depth(sources))
    return order[who], rank, target


@part("Where people go next", NEEDS)
def moves(sources: Sources) -> Figure:
    adviser, (source, rank, target) = sources.adviser, _best_moves(sources)
    observed = adviser.evidence is not None
    withheld = f"Moves are withheld where fewer than {sources.minimum} people were seen to leave the occupation."
    rows = some(sources.pairs(source, target), withheld if observed else "").assign(
        rank=rank,
        **{adviser.strength_name: adviser.strengths[source, target]},
        **changes(sources.offers, source, target, target),
        thin=adviser.thin("movers_in")[target],
        **{f"tag_{name}": values.to_numpy()[target] for name, values in sources.tags.items()},
    )
    rows = rows.dropna(axis=1, how="all")
    tags = (
        Filter(label(str(name)), f"tag_{name}", "is", {each: each for each in sorted(values.dropna().unique())})
        for name, values in sources.tags.items()
    )
    lead = "format(datum.probability, '.1%') + ' of movers'" if observed else "'No. ' + datum.rank"
    remark = (
        lead
        + "".join(
            f" + (isValid(datum.{name}) ? ' · {word} ' + format(round(100 * datum.{name}) / 100 + 0, '+.0%') : '')"
            for name, word in (("salary_change", "pay"), ("demand_change", "demand"))
        )
        + " + (datum.thin ? ' · thin evidence' : '')"
    )
    colour = ", and its colour the change in that demand" if "demand_change" in rows else ""
    order = (
        "The moves that people are likeliest to make" if observed else "The occupations with the most similar skills"
    )
    basis = (
        "Shares are the model's. They describe what people have done, not what anyone should do."
        if observed
        else "This rests on skills, not on where people really go. A run with observed `[moves]` would show that."
    )
    cut = f" Filters choose among the first {_depth(sources)}." if _depth(sources) < len(adviser.codes) - 1 else ""
    return Figure(
        rows,
        f"{order} come first." + (f" A ribbon's width is the demand there{colour}." if "demand" in rows else ""),
        shapes.flows(_SHOWN, remark, coloured="demand_change" in rows),
        follows=("source",),
        sets=("target", "target"),
        filters=tuple(each for each in (*_FILTERS, *tags) if each.column in rows),
        top=_SHOWN,
        subject="From {source_title}",
        empty=withheld if observed else "The lake knows no skills of this occupation.",
        note=basis + cut,
        title="" if observed else "The nearest moves, by skills",
    )


def _lessons(sources: Sources, source: Positions, target: Positions) -> Iterator[Columns]:
    """`gap` for each of some moves."""
    starts = pd.unique(source).tolist()
    for at in range(0, len(starts), _AT_ONCE):
        sources.abilities.prepare(starts[at : at + _AT_ONCE])
        chosen = np.isin(source, starts[at : at + _AT_ONCE])
        for start, goal in zip(source[chosen].tolist(), target[chosen].tolist(), strict=True):
            try:
                abilities = sources.adviser.need_abilities(start, goal)
            except SkillshiftError:
                continue
            found = to_learn(abilities, start, goal, MIN_SHARE)
            skills = abilities.names[found["skill"][:_SHOWN]]
            move = {"source": np.full(len(skills), start), "target": np.full(len(skills), goal)}
            numbers = {name: found[name][:_SHOWN] for name in _NUMBERS}
            yield move | {"rank": np.arange(len(skills)) + 1, "skill": skills} | numbers


@part("Skills to learn for a move", NEEDS_SKILLS)
def skills_to_learn(sources: Sources) -> Figure:
    source, _, target = _best_moves(sources)
    if "target" in sources.focus:
        source, target = sources.everyone, np.array([sources.focus["target"]])
    if not sources.open_sources.any() and not sources.focus:
        raise Absent(sources.withheld)
    rows = sources.stacked(_lessons(sources, source, target))
    loose = {"zero": False, "padding": 16, "nice": False}
    place = {
        "x": charts.number("distance_percentile", title="Distance from present skills (percentile)", scale=loose),
        "y": charts.number("importance_percentile", title="Importance in the new job (percentile)", scale=loose),
    }
    # The legend is the list of the numbered skills.
    across = "(room > 480 ? 2 : 1)" if rows["skill"].head(1000).str.len().quantile(0.8) < 32 else "1"
    listing = charts.names("_entry", scale={"range": [BLUE]})
    listing["legend"] = {"symbolSize": 0, "labelFontSize": 13, "labelOffset": 0, "direction": "vertical"}
    listing["legend"] |= {"columns": {"expr": across}, "labelLimit": {"expr": f"(room - 70) / {across} - 16"}}
    spec = charts.over(
        charts.mark("circle", place | {"color": listing}, size=440, opacity=0.92, stroke="white"),
        charts.mark("text", place | {"text": {"field": "rank"}}, color="white", fontWeight=700, fontSize=11),
    )
    entry = {"calculate": f"datum.rank + '.  ' + {sources.skill_name}", "as": "_entry"}
    return Figure(
        rows,
        "Skills towards the top right matter most in the new job and are furthest from the present one. "
        "They are numbered by both together.",
        spec | {"height": 270 if across == "1" else 350, "transform": [entry]},
        digits=4,
        follows=("source", "target"),
        subject="From {source_title} to {target_title}",
        empty="There is no move to show, or the lake knows no skills at one end of it.",
    )


@part("Moves between the largest occupations", NEEDS)
def transitions_map(sources: Sources) -> Figure:
    adviser, name = sources.adviser, sources.adviser.strength_name
    usable = np.flatnonzero(sources.open_sources & np.isfinite(adviser.strengths).any(axis=1))
    chosen = usable[np.argsort(-sources.sizes[usable], kind="stable")[:_IN_HEAT_MAP]]
    if len(chosen) < 3:
        raise Absent(sources.withheld if adviser.evidence is not None else "")
    block = np.nan_to_num(adviser.strengths[np.ix_(chosen, chosen)])
    ties = np.sqrt(block + block.T)
    profiles = ties + np.diag(ties.max(axis=1) + 1e-9)
    chosen = chosen[hierarchy.leaves_list(hierarchy.linkage(profiles, "average", "cosine", optimal_ordering=True))]
    row, column = np.indices((len(chosen),) * 2).reshape(2, -1)
    rows = sources.pairs(chosen[row], chosen[column]).assign(
        **{name: adviser.strengths[chosen[row], chosen[column]]}, _row=row + 1, _column=column + 1
    )
    cells = {
        "x": {"field": "_column", "type": "ordinal", "title": "To, numbered like the rows", "axis": {
            "orient": "top", "labelAngle": 0, "labelOverlap": True, "labelFontSize": 11}},
        "y": charts.names("_name", axis={"labelLimit": {"expr": "min(300, room * 0.45)"}}),
        "color": charts.ramp(name, BLUES, type="sqrt", zero=name == "probability"),
    }  # fmt: skip
    entry = {"calculate": "datum._row + '. ' + datum.source_title", "as": "_name"}
    what = "a larger share of the row's movers goes to the column" if name == "probability" else "more similar skills"
    return Figure(
        rows[row != column],
        f"A darker cell means {what}. Occupations are ordered by clustering, so families show as blocks.",
        charts.mark("rect", cells, stroke="white", strokeWidth=1, cursor="pointer")
        | {"height": {"step": 21}, "transform": [entry]},
        sets=("source", "source"),
        title="" if name == "probability" else "Similarity between the largest occupations",
        layout="wide",
    )
