"""The stage `mobility`."""

from skillshift.lake.declaration import declared_in
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import mobility as tables
from skillshift.lake.tables.reference import EDUCATION, MOVES, OCCUPATIONS, OWN_DISTANCES, PROFILES
from skillshift.lake.transaction import Plan, Transaction, is_current
from skillshift.occupations import facts
from skillshift.options import Options
from skillshift.project import Project

_READS = (*facts.READS, EDUCATION, OWN_DISTANCES)
_WRITES = declared_in(tables)


def plan(project: Project, lake: Snapshot, engine: Engine, options: Options) -> Plan | None:
    asked = "mobility" in project.model_fields_set and bool(lake.files(OCCUPATIONS))
    possible = asked or any(map(lake.files, (MOVES, PROFILES, OWN_DISTANCES)))
    if not possible and "mobility" not in lake.latest:
        return None
    meaning = project.mobility.model_dump(mode="json")

    def work(transaction: Transaction) -> str:
        from skillshift.mobility.study import Study

        results, message = (
            Study(facts.Facts(lake), project.mobility, transaction.tasks).run()
            if possible
            else ({}, "its inputs are gone")
        )
        for table in _WRITES:
            transaction.replace(table, results.get(table, {}))
        return message

    return Plan(
        _WRITES, meaning, work, _READS, up_to_date=is_current("mobility", meaning, _READS, lake) and not options.force
    )
