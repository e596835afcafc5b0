"""What a shock to employment would ask of workers."""

from skillshift.explorer import charts
from skillshift.explorer.figure import Figure, part
from skillshift.explorer.sources import Sources, some
from skillshift.explorer.theme import BLUE, RED
from skillshift.lake.tables import mobility as tables

NEEDS = "A `[[mobility.scenarios]]` section in the project file would fill this."


@part("Who shrinks and who grows in a scenario", NEEDS)
def scenario_occupations(sources: Sources) -> Figure:
    rows = sources.with_titles(sources.table(tables.SCENARIO_OCCUPATIONS))
    rows = rows.assign(net_change=rows["target_employment"] - rows["employment"])
    rows = rows.sort_values("net_change", key=abs, ascending=False).groupby("scenario").head(14)
    numbers = ["employment", "net_change", "extra_leavers", "extra_arrivals", "distance_per_leaver"]
    return Figure(
        rows.sort_values(["scenario", "net_change"])[["scenario", "occupation", "title", *numbers]],
        "The largest changes in employment that the scenario assumes. The total stays the same: it is a what-if, not "
        "a forecast.",
        charts.bars("title", charts.number("net_change"), charts.either("datum.net_change < 0", RED, BLUE)),
        choices=("scenario",),
        subject="{scenario}",
    )


@part("Who absorbs whom in a scenario", NEEDS)
def scenario_flows(sources: Sources) -> Figure:
    rows = sources.table(tables.SCENARIO_FLOWS)
    rows = rows[(rows["source"] != rows["target"]) & (rows["extra_workers"] > 0)]
    rows = some(rows.sort_values(["scenario", "extra_workers"], ascending=[True, False]).groupby("scenario").head(10))
    rows = sources.with_titles(rows)[["scenario", "source", "source_title", "target", "target_title", "extra_workers"]]
    return Figure(
        rows.assign(_move=rows["source_title"] + "\n→ " + rows["target_title"]),
        "The moves that the model adds most to, beyond those that people would make anyway.",
        charts.bars("_move", charts.number("extra_workers"), step=37),
        choices=("scenario",),
        subject="{scenario}",
    )
