"""The stage `ingest`."""

from skillshift.ingest.ads.update import AdsUpdate
from skillshift.ingest.reference.update import ReferenceUpdate
from skillshift.inputs import checker
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.inputs import INPUT_FILES, REJECTED_ROWS
from skillshift.lake.transaction import Plan, Transaction
from skillshift.options import Options
from skillshift.project import Project


def plan(project: Project, lake: Snapshot, engine: Engine, options: Options) -> Plan | None:
    reference = ReferenceUpdate(project, lake, engine, options)
    if project.ads is None and not reference.wanted:
        return None
    ads = project.ads and AdsUpdate(project, lake, engine, options)
    new_ads = ads if ads and not ads.up_to_date else None
    # New ads can bring new occupation codes, which must be checked against the other inputs.
    redo = (reference.wanted or reference.was_wanted) and (not reference.up_to_date or new_ads is not None)

    def work(transaction: Transaction) -> str:
        checker.start()
        lines = [new_ads.apply(transaction) if new_ads else "", reference.apply(transaction) if redo else ""]
        return "\n".join(filter(None, lines)) or "nothing read"

    last = lake.latest.get("ingest")
    settings, state = (last.settings, last.state) if last else ({}, {})
    return Plan(
        writes=(*(new_ads.tables if new_ads else ()), *(reference.tables if redo else ()), INPUT_FILES, REJECTED_ROWS),
        settings=settings | ({"ads": ads.meaning} if ads else {}) | {"reference": reference.meaning},
        state=state | ({"ads": ads.standards} if ads else {}) | {"reference": reference.stamps},
        work=work,
        up_to_date=not new_ads and not redo,
        needs_engine=bool(new_ads and new_ads.is_large),
    )
