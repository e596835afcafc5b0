"""Which distance explains how workers move."""

from collections.abc import Callable, Iterator
from itertools import cycle

import numpy as np
import pandas as pd

from skillshift.explorer import charts
from skillshift.explorer.figure import Figure, Spec, part
from skillshift.explorer.sources import Sources, some
from skillshift.explorer.theme import AMBER, BLUE, CATEGORIES
from skillshift.lake.tables import mobility as tables
from skillshift.occupations.ad_side import matrix_of

NEEDS = "Observed moves between occupations would fill this: `[moves]`."
_NEEDS_SPLIT = "`[education]` would split the moves by gating quartile, and `by` in `[mobility]` by any column."
_NEEDS_DISTANCES = "Rated `[profiles]` or job ads, with occupation codes that form a hierarchy, would fill this."
WORKERS = {"movers": "Movers only", "all": "Stayers included"}
DISTANCES = {"skill": "Rated skills", "ads": "Skills in ads", "hierarchy": "Classification"}
_NAMES = DISTANCES | {"stay_or_move": "Stay or move"}
_RACED = ["distance", "epsilon", "kl", "explained", "respondents"]
_MOST_PANELS, _MOST_DOTS = 12, 1500


def _in_words(rows: pd.DataFrame) -> pd.DataFrame:
    """With movers first, since stayers decide every race."""
    rows = rows.replace({"distance": _NAMES})
    if "workers" not in rows:
        return rows
    return rows.sort_values("workers", ascending=False, kind="stable").replace({"workers": WORKERS})


def _colour(rows: pd.DataFrame) -> Spec:
    """Each distance keeps one colour throughout."""
    known, present = list(_NAMES.values()), set(rows["distance"])
    colours = zip([*known, *sorted(present.difference(known))], cycle(CATEGORIES))
    return charts.key("distance", {name: colour for name, colour in colours if name in present}, width=90)


def _curves(rows: pd.DataFrame, height: int) -> Spec:
    x = charts.number("epsilon", {"tickCount": 4}, scale={"type": "log", "base": 2, "nice": False})
    return charts.lines(x, charts.number("kl", scale={"zero": False}), _colour(rows), height)


def _by_workers(rows: pd.DataFrame, chart: Callable[[pd.DataFrame], Spec]) -> dict[str, Spec]:
    """Movers' race has one contestant fewer, and so has its legend."""
    return {str(name): chart(each) for name, each in rows.groupby("workers")}


@part("Which distance explains moves best", NEEDS)
def verdicts(sources: Sources) -> Figure:
    rows = sources.table(tables.MOBILITY_VERDICTS)
    rows = _in_words(some(rows[rows["split"].isna()]).sort_values("rank"))
    kl = charts.number("kl", scale={"zero": False, "padding": 20})
    return Figure(
        rows[["workers", "distance", "kl", "kl_low", "kl_high", "explained", "epsilon", "respondents"]],
        "KL divergence is how far the observed moves are from those that a distance predicts, so further left is "
        "better. Each distance is at its own best temperature, with a 95% interval.",
        charts.dots("distance", kl, "kl_low", "kl_high", _colour(rows) | {"legend": None}) | {"height": 250},
        choices=("workers",),
        subject="{workers}",
    )


@part("Fit against temperature", NEEDS)
def race(sources: Sources) -> Figure:
    rows = sources.table(tables.MOBILITY_RACE)
    rows = _in_words(some(rows[rows["split"].isna()]))
    return Figure(
        rows[["workers", *_RACED]],
        "A lower line fits the observed moves better. At a low temperature people keep close; at a high one distance "
        "hardly matters. The best temperature can lie outside this range.",
        _curves(rows, 220),
        choices=("workers",),
        variants=_by_workers(rows, lambda each: _curves(each, 220)),
        subject="{workers}",
    )


@part("The same race, part by part", _NEEDS_SPLIT)
def race_by_sample(sources: Sources) -> Figure:
    rows = sources.table(tables.MOBILITY_RACE).dropna(subset="split")
    samples = rows.drop_duplicates("sample").sort_values("respondents", ascending=False)
    rows = some(rows[rows["sample"].isin(samples.groupby(["workers", "split"]).head(_MOST_PANELS)["sample"])])
    rows = rows.assign(split=rows["split"].str.replace("_", " ").str.capitalize())
    rows = _in_words(rows.assign(part=rows["split"] + ": " + rows["level"]).sort_values("part", kind="stable"))
    quartiles = "Gating quartile 1 has the destinations most open to any field of study, and 4 the most gated."

    def chart(each: pd.DataFrame) -> Spec:
        return charts.panels("part", _curves(each, 170)) | {"resolve": {"scale": {"y": "independent"}}}

    return Figure(
        rows[["workers", "split", "part", *_RACED]],
        "Within a panel, the lowest line fits best. Do not compare heights between panels: smaller samples fit worse.",
        chart(rows),
        choices=("workers", "split"),
        variants=_by_workers(rows, chart),
        subject="{workers}; {split}",
        note=quartiles if (rows["split"] == "Gating quartile").any() else "",
        layout="wide",
    )


def _fitted(sources: Sources, shown: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Some cells of each distance's plan for movers. Its margins come from all cells, withheld or not."""
    from skillshift.mobility.fitting import Observed

    fits = sources.table(tables.MOBILITY_VERDICTS, sample="movers").dropna(subset="epsilon").sort_values("rank")
    some(fits, "Moves do not fall with any distance, so there is no fit to show.")
    every = sources.snapshot.read(tables.OBSERVED_FLOWS)
    codes = pd.Index(sorted({code for end in ("source", "target") for code in every[end].unique().to_pylist()}))

    observed = Observed(matrix_of(every, "workers", codes) * (1 - np.eye(len(codes))), movers=True)
    row = codes[observed.rows].get_indexer(pd.Index(shown["source"]))
    column = codes[observed.columns].get_indexer(pd.Index(shown["target"]))
    for name, epsilon in zip(fits["distance"], fits["epsilon"], strict=True):
        distances = sources.snapshot.read(tables.OCCUPATION_DISTANCES, distance=name)
        cost = observed.barring(observed.block(matrix_of(distances, "value", codes)))
        plan = observed.problem.plan(cost, 1 / epsilon, observed.problem.solve(cost, 1 / epsilon))
        yield shown.assign(distance=name, fitted=plan[row, column] * observed.total)


@part("Observed against fitted moves", NEEDS)
def observed_against_fitted(sources: Sources) -> Figure:
    shown = sources.table(tables.OBSERVED_FLOWS)
    shown = some(shown[shown["source"] != shown["target"]], sources.withheld).nlargest(_MOST_DOTS, "workers")
    rows = sources.with_titles(_in_words(pd.concat(_fitted(sources, shown)).rename(columns={"workers": "observed"})))
    axis, scale = (
        {"format": "~s", "tickCount": 4, "grid": False, "domain": True},
        {"type": "log", "nice": False, "padding": 10},
    )
    x, y = (charts.number(name, axis, scale=scale) for name in ("fitted", "observed"))
    place = {"x": x, "y": y, "color": _colour(rows) | {"legend": None}}
    dots = charts.mark("circle", place, "datum.fitted > 0", size=30, opacity=0.5)
    return Figure(
        rows[["distance", "source", "source_title", "target", "target_title", "observed", "fitted", "respondents"]],
        "Each dot is a move between two occupations. On the dashed line the distance predicts it exactly; above, more "
        "people make it than predicted.",
        charts.over(charts.diagonal(x, y, "observed"), dots),
        choices=("distance",),
        subject="{distance}",
        note=f"Moves made by fewer than {sources.minimum} people are withheld, so the dots lean above the line.",
    )


@part("Gated and open occupations", "Workers by occupation and field of study would fill this: `[education]`.")
def gating(sources: Sources) -> Figure:
    rows = some(sources.table(tables.OCCUPATION_GATING).dropna(subset="gating")).sort_values("gating", ascending=False)
    rows = rows if len(rows) <= 16 else pd.concat([rows.head(8), rows.tail(8)])
    return Figure(
        sources.with_titles(rows)[["occupation", "title", "gating", "quartile", "respondents"]],
        "The two extremes. A gated occupation, to the right, recruits from fewer fields of study than others of its "
        "size; an open one, to the left, from more.",
        charts.bars("title", charts.number("gating"), charts.either("datum.gating > 0", AMBER, BLUE)),
    )


@part("A check on made-up moves", _NEEDS_DISTANCES)
def simulation(sources: Sources) -> Figure:
    rows = _in_words(sources.table(tables.SIMULATION_RACE, sample="all"))
    share = pd.to_numeric(rows["truth"].str.removeprefix("mix "), errors="coerce")
    truth = share.map("{:.0%} classification".format).where(share.notna(), rows["truth"].str.capitalize())
    rows = rows.assign(truth=truth, share=share).sort_values("share", kind="stable")
    return Figure(
        rows[["truth", "distance", "epsilon", "kl"]],
        "These moves are synthetic, made from a known mix of two distances at temperature 1. The race is sound if the "
        "distance that made them has the lowest line there.",
        charts.panels("truth", _curves(rows, 130)),
        layout="wide",
    )
