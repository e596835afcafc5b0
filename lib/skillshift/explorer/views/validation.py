"""How well the models did on what they had not seen."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.explorer import charts
from skillshift.explorer.figure import Figure, part
from skillshift.explorer.sources import Absent, Sources, some
from skillshift.explorer.theme import BLUE, CATEGORIES, FAINT
from skillshift.explorer.views.mobility import DISTANCES, WORKERS
from skillshift.lake.tables import transitions as tables
from skillshift.lake.tables.scores import MODEL_SCORES
from skillshift.measures.flows import Flows
from skillshift.occupations.ad_side import as_of
from skillshift.occupations.facts import Facts

NEEDS = "Observed `[moves]`, with job ads or rated `[profiles]`, would fill this."
_LOWER_IS_BETTER = ("log_loss", "calibration_error", "brier")
_FIRST = ("recall@10", "macro F1", "macro_f1", "held-out people", "held-out movers", "transitions")
_MEASURES = {"ads": DISTANCES["ads"], "profiles": DISTANCES["skill"]}
_BINS = 28


@part("Every model against its baselines", "Observed `[moves]`, or labels for `[automation]`, would fill this.")
def model_scores(sources: Sources) -> Figure:
    rows = sources.table(MODEL_SCORES)
    lower = rows["metric"].isin(_LOWER_IS_BETTER)
    rows = rows.assign(
        better=np.where(lower, "lower", "higher"),
        _order=rows["value"].where(lower, -rows["value"]),
        _low=rows["value"] - rows["std"],
        _high=rows["value"] + rows["std"],
    )
    rows = rows.sort_values("_order").sort_values(
        ["stage", "dataset", "metric"], key=lambda names: names.where(~names.isin(_FIRST), " " + names), kind="stable"
    )
    colour = charts.either("test(/^default/, datum.model)", BLUE, FAINT)
    return Figure(
        rows[["stage", "dataset", "metric", "model", "value", "std", "better", "_low", "_high"]],
        "Each dot is a model's score on data that it had not seen, with one standard deviation to either side. The "
        "best comes first, and blue is the default.",
        charts.dots(
            "model",
            charts.number("value", title=None, scale={"zero": False, "padding": 20}),
            "_low",
            "_high",
            colour,
            36,
        ),
        choices=("stage", "dataset", "metric"),
        subject="{metric} on {dataset}; {better} is better",
    )


def _closeness(facts: Facts) -> Iterator[tuple[str, NDArray[np.bool_], dict[int, NDArray[np.float64]]]]:
    """The measures that the t-tests use, each with the occupations that it covers and its matrices by year."""
    if facts.ads.years and len(facts.flows):
        with np.errstate(divide="ignore"):
            logs = {year: np.log10(matrix) for year, matrix in facts.similarity_by_year.items()}
        yield "ads", facts.well_advertised(), logs
    if len(facts.flows) and facts.profile_distance is not None:
        yield "profiles", np.isfinite(np.diag(facts.profile_distance)), {0: -facts.profile_distance}


def _histogram(flows: Flows, matrices: dict[int, NDArray[np.float64]], *, movers: bool) -> pd.DataFrame:
    """Real moves by band of closeness, and the same sources' moves to any other target. `matrices` is by year."""
    among = np.union1d(flows.source, flows.target)
    flows = flows.movers if movers else flows
    known = np.concatenate([each[np.ix_(among, among)].ravel() for each in matrices.values()])
    if not len(flows) or not np.isfinite(known).any():
        return pd.DataFrame()
    edges = np.histogram_bin_edges(known[np.isfinite(known)], _BINS)
    bands, random = np.full(len(flows), _BINS), np.zeros(_BINS + 1)
    years, which = np.unique(flows.year, return_inverse=True)
    for number, year in enumerate(years):
        matrix, rows = matrices[as_of(list(matrices), year)], which == number
        band = np.where(np.isfinite(matrix), np.digitize(matrix, edges[1:-1]), _BINS)
        bands[rows] = band[flows.source[rows], flows.target[rows]]
        leavers = np.bincount(flows.source[rows], flows.count[rows], len(matrix))[among]
        weights = leavers[:, None] * (1 - movers * np.eye(len(among)))
        random += np.bincount(band[np.ix_(among, among)].ravel(), weights.ravel(), _BINS + 1)
    return pd.DataFrame({
        "low": edges[:-1],
        "high": edges[1:],
        "real_moves": np.bincount(bands, flows.count, _BINS + 1)[:-1],
        "random_moves": random[:-1] / (random[:-1].sum() or 1),
        "respondents": flows.respondents_by(bands, _BINS + 1)[:-1],
    })  # fmt: skip


@part("Real moves against random ones", NEEDS)
def similarity_densities(sources: Sources) -> Figure:
    facts, parts = sources.facts, {}
    for measure, usable, matrices in _closeness(facts):
        flows = facts.flows.where(usable[facts.flows.source] & usable[facts.flows.target])
        for sample, name in WORKERS.items():
            parts[_MEASURES[measure], name] = _histogram(flows, matrices, movers=sample == "movers")
    if all(each.empty for each in parts.values()):
        raise Absent
    rows = pd.concat(parts, names=["measure", "sample"]).reset_index([0, 1]).reset_index(drop=True)
    real = ["real_moves", "respondents"]
    rows = rows.drop(columns=real).join(sources.vetted(rows[real].reset_index()).set_index("index"))
    # Shares of the released bands alone, so that the withheld ones cannot be had by subtraction.
    rows["real_moves"] /= rows.groupby(["measure", "sample"])["real_moves"].transform("sum")
    x = charts.number(
        "low",
        {"grid": False},
        title="Log of similarity, or minus the distance",
        scale={"zero": False, "nice": False},
    )
    place = {"x": x, "x2": {"field": "high"}, "y": charts.number("share", title="Share of moves"), "y2": {"datum": 0}}
    colour = charts.key("_kind", {"Real moves": BLUE, "Random moves": FAINT}, width=100)
    layers = [
        charts.mark(
            "rect",
            place | {"y": place["y"] | {"field": column}, "color": colour},
            opacity=opacity,
            stroke="white",
            strokeWidth=0.5,
        )
        | {"transform": [{"calculate": f"'{kind}'", "as": "_kind"}]}
        for column, kind, opacity in (("random_moves", "Random moves", 0.9), ("real_moves", "Real moves", 0.65))
    ]
    return Figure(
        rows,
        "If blue lies to the right of grey, people move between more similar occupations than chance would give.",
        charts.over(*layers) | {"height": 260},
        choices=("measure", "sample"),
        subject="{measure}; {sample}",
        note=f"Bands with fewer than {sources.minimum} people have no blue bar.",
    )


@part("The t-test, repeated", NEEDS)
def similarity_tests(sources: Sources) -> Figure:
    rows = some(sources.table(tables.SIMILARITY_TESTS).dropna(subset="cohens_d"))
    rows = rows.sort_values(["measure", "sample"], ascending=[True, False]).replace(
        {"measure": _MEASURES, "sample": WORKERS}
    )
    each = (rows["p_value"] < 0.05).groupby([rows["measure"], rows["sample"]])
    x = charts.number("cohens_d", title="Size of the effect (Cohen's d)", scale={"zero": False, "nice": False})
    curve = charts.mark(
        "area", {"x": x, "y": charts.number("density", {"labels": False})}, opacity=0.25, line=True, tooltip=None
    )
    return Figure(
        rows[["measure", "sample", "draw", "cohens_d", "t_statistic", "p_value"]].assign(
            _below=each.transform("sum"), _all=each.transform("size")
        ),
        "Each tick is a paired t-test against a fresh random sample. Above 0, real moves are the more similar; above "
        "0.8 the effect is large.",
        charts.over(
            curve | {"transform": [{"density": "cohens_d", "as": ["cohens_d", "density"]}]},
            charts.mark("tick", {"x": x, "y": {"value": {"expr": "height - 7"}}}, size=14, opacity=0.6),
        )
        | {"height": 260},
        choices=("measure", "sample"),
        subject="{measure}; {sample}; p is under 0.05 in {_below} of {_all}",
    )


@part("Telling real moves from random ones", NEEDS)
def roc(sources: Sources) -> Figure:
    rows = sources.table(tables.CLASSIFIER_ROC).sort_values(["sample", "threshold"], ascending=False)
    x, y = charts.number("false_positive_rate"), charts.number("true_positive_rate")
    colour = charts.key("sample", dict(zip(WORKERS.values(), CATEGORIES, strict=False)), width=120)
    return Figure(
        rows.replace({"sample": WORKERS})[["sample", "threshold", "false_positive_rate", "true_positive_rate"]],
        "The ROC curve of the published classifier. Nearer the top left is better; the dashed line is chance.",
        charts.over(charts.diagonal(x, y, "false_positive_rate"), charts.lines(x, y, colour, 400, order=False)),
    )


@part("Are the shares true?", "Observed `[moves]` would fill this.")
def calibration(sources: Sources) -> Figure:
    rows = sources.table(tables.TRANSITION_CALIBRATION).sort_values(["model", "low"])
    rows = some(rows[rows["predicted"] + rows["observed"] > 0]).rename(
        columns={"predicted": "predicted_share", "observed": "observed_share"}
    )
    x, y = charts.number("predicted_share"), charts.number("observed_share")
    dots = charts.mark("circle", {"x": x, "y": y, "color": charts.key("model", width=80)}, size=70, opacity=0.85)
    return Figure(
        rows,
        "Each dot is a band of moves that a model thinks about equally likely. On the dashed line, as many unseen "
        "movers made them as it predicted.",
        charts.over(charts.diagonal(x, y, "predicted_share"), dots) | {"height": 300},
    )


@part("What the classifier leans on", NEEDS)
def ablation(sources: Sources) -> Figure:
    rows = sources.table(tables.CLASSIFIER_FEATURES)
    rows = rows.assign(feature=rows["feature"].str.replace("_", " ").str.capitalize())
    rows = rows.assign(_low=rows["accuracy_without"] - rows["std"], _high=rows["accuracy_without"] + rows["std"])
    shown = {
        "Accuracy without it": rows.dropna(subset="accuracy_without").sort_values("accuracy_without"),
        "Gain": rows.sort_values("gain", ascending=False),
    }
    return Figure(
        pd.concat(shown, names=["measure"]).reset_index(0),
        "The features that matter most come first: accuracy falls furthest without them, or they bring the most gain.",
        charts.dots("feature", charts.number("accuracy_without", scale={"zero": False}), "_low", "_high", step=19),
        choices=("measure",),
        variants={"Gain": charts.bars("feature", charts.number("gain"), step=19)},
    )
