"""Which work is exposed to automation, and what the scores rest on."""

import pandas as pd

from skillshift.explorer import charts, shapes
from skillshift.explorer.columns import grouping, provenance
from skillshift.explorer.figure import Figure, Spec, part
from skillshift.explorer.sources import Sources, some
from skillshift.explorer.theme import AMBER, BLUE, CATEGORIES, LOW_TO_HIGH_RISK
from skillshift.lake.tables import automation as tables

NEEDS = "`[[labels]]` to learn from, with `[tasks]` or job ads to score, would fill this."
_NEEDS_INDUSTRIES = "`[[labels]]` to learn from, with `[staffing]` or job ads that have an `industry`, would fill this."
_NEEDS_EMBEDDING = "`[[labels]]` of whole occupations would fill this."
_SCORES = {
    "automation": "Automation",
    "llm_exposure": "Language models",
    "ai_agents": "AI agents",
    "offshoring": "Offshoring",
}
_BASES = {"tasks": "Tasks", "ads": "Skills in ads", "labels": "Occupation labels"}
_CAUTION = "A score says what machines could do, by those labels. It does not forecast lost jobs."
_CLASSES = "Substitution is work that machines could do, complementarity work they could help, negligibility neither."


def _ranked(rows: pd.DataFrame, columns: list[str], *, highest: bool, within: tuple[str, ...] = ()) -> pd.DataFrame:
    """The extremes of each score, basis and year: automation first, by tasks, or else by the latest ads."""
    rows = rows.assign(_other=rows["score"] != "automation", _basis=rows["basis"].map(list(_BASES).index))
    order = ["_other", "score", "_basis", "year", *within, "risk"]
    rows = rows.sort_values(order, ascending=[True, True, True, False, *[True] * len(within), not highest])
    dated = rows["year"].map(", {:.0f}".format).where(rows["year"].notna(), "")
    rows = rows.assign(score=rows["score"].replace(_SCORES), basis=rows["basis"].replace(_BASES) + dated)
    rows = rows.groupby(["score", "basis", *within]).head(22 if within else 15)
    taught = [provenance(*each) for each in zip(rows["labels"], rows["held_out_f1"], strict=True)]
    return rows[["score", "basis", *within, *columns, "percentile", "risk", "labels", "held_out_f1"]].assign(
        _taught=taught
    )


def _bars(name: str) -> Spec:
    colour = charts.ramp("percentile", LOW_TO_HIGH_RISK, domain=[0, 0.25, 0.5, 0.75, 1]) | {"legend": None}
    return charts.bars(name, charts.number("risk", scale={"domain": [0, 1]}), colour)


def _occupations(sources: Sources, *, highest: bool) -> Figure:
    rows = sources.table(tables.OCCUPATION_AUTOMATION, thin=False)
    titles = rows["occupation"].map(sources.titles).where(lambda each: each != rows["occupation"])
    rows = rows.assign(title=titles.fillna(rows["title"]).fillna(rows["occupation"]))
    return Figure(
        _ranked(rows, ["occupation", "title"], highest=highest),
        f"The {'highest' if highest else 'lowest'} score comes first. Trust the order more than the numbers.",
        _bars("title"),
        choices=("score", "basis"),
        subject="{score}, {_taught}",
        note=_CAUTION,
    )


@part("The most exposed occupations", NEEDS)
def most_exposed(sources: Sources) -> Figure:
    return _occupations(sources, highest=True)


@part("The least exposed occupations", NEEDS)
def least_exposed(sources: Sources) -> Figure:
    return _occupations(sources, highest=False)


@part("Industries, ranked", _NEEDS_INDUSTRIES)
def industry_risk(sources: Sources) -> Figure:
    rows = sources.table(tables.INDUSTRY_AUTOMATION, thin=False)
    rows = rows.assign(name=rows["title"].fillna(rows["industry"]), by=rows["dimension"].map(grouping))
    shared = rows.duplicated(["score", "basis", "year", "by", "name"], keep=False)
    rows.loc[shared, "name"] += " (" + rows["industry"] + ")"
    return Figure(
        _ranked(rows, ["industry", "name"], highest=True, within=("by",)),
        "The most exposed come first. An industry's score is the average over its workers' occupations, or over the "
        "skills in its ads. Red is high among industries, and blue low.",
        _bars("name"),
        choices=("score", "basis", "by"),
        subject="{score}, {_taught}",
        note=_CAUTION,
    )


@part("The words that mark each class", NEEDS)
def automation_terms(sources: Sources) -> Figure:
    rows = sources.table(tables.AUTOMATION_TERMS).query("rank <= 12")
    rows = rows.assign(_other=rows["scorer"] != "tasks: automation", label=rows["label"].str.capitalize())
    rows = rows.sort_values(
        ["_other", "scorer", "method", "model", "label", "rank"], ascending=[True] * 4 + [False, True]
    )
    place = {"y": charts.names("term"), "x": charts.number("weight", {"labels": False, "grid": False}, title=None)}
    bars = charts.mark("bar", place, height={"band": 0.66}, cornerRadiusEnd=2, color=BLUE) | {"height": {"step": 21}}
    return Figure(
        rows[["scorer", "model", "method", "label", "rank", "term", "weight"]],
        "Within a class, a longer bar is a word that weighs more in its texts than in the other classes'.",
        charts.panels("label", bars) | {"resolve": {"scale": {"x": "independent", "y": "independent"}}},
        choices=("scorer", "model"),
        subject="{scorer}, by {method}",
        note=_CLASSES if (rows["label"] == "Substitution").any() else "",
        layout="wide",
    )


@part("How the model sees occupations", _NEEDS_EMBEDDING)
def occupation_embedding(sources: Sources) -> Figure:
    rows = sources.table(tables.OCCUPATION_EMBEDDINGS)
    rows = rows.sort_values(["scorer", "model", "method", "group"], ascending=[True, True, False, True])
    rows = sources.with_titles(rows)
    return Figure(
        rows[["scorer", "model", "method", "occupation", "title", "group", "given_label", "x", "y"]],
        "Each dot is an occupation, and near dots look alike to the model. Under t-SNE a colour is the class that it "
        "predicts; under k-means, a cluster found without labels.",
        shapes.scatter(
            charts.key("group", width=110, scale={"range": [AMBER, BLUE, *CATEGORIES[2:]]}),
            None,
            rows["occupation"].nunique(),
            440,
        ),
        choices=("scorer", "model", "method"),
        subject="{scorer}, by {method}",
    )


@part("What taught each score", NEEDS)
def scorers(sources: Sources) -> Figure:
    return Figure(
        some(sources.table(tables.AUTOMATION_SCORERS, ["scorer", "labels", "examples", "model", "held_out_f1"])),
        "Macro F1 runs from 0 to 1, and says how well the model agrees with labels that it did not learn from.",
        layout="wide",
    )
