"""The stage `ingest`."""

from skillshift.ingest.ads.update import AdsUpdate
from skillshift.inputs import quality
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.inputs import INPUT_FILES, REJECTED_ROWS
from skillshift.lake.transaction import Plan, Transaction
from skillshift.options import Options
from skillshift.project import Project


def plan(project: Project, lake: Snapshot, engine: Engine, options: Options) -> Plan | None:
    if project.ads is None:
        return None
    ads = AdsUpdate(project, lake, engine, options)

    def work(transaction: Transaction) -> str:
        quality.load_early()
        return ads.apply(transaction)

    return Plan(
        writes=(*ads.tables, INPUT_FILES, REJECTED_ROWS),
        settings={"ads": ads.meaning},
        state={"ads": ads.standards},
        work=work,
        up_to_date=ads.up_to_date,
        needs_engine=ads.is_large,
    )
