"""The stage `maps`."""

import pandas as pd

from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.maps import OCCUPATION_MAP, SKILL_CLUSTERS, SKILL_MAP
from skillshift.lake.tables.reference import PROFILES
from skillshift.lake.tables.space import SKILL_DEMAND, SKILL_PAIRS, YEAR_SUMMARY
from skillshift.lake.transaction import Plan, Transaction, is_current
from skillshift.messages import counted
from skillshift.occupations import facts
from skillshift.options import Options
from skillshift.project import Project

_READS = (*facts.READS, YEAR_SUMMARY, SKILL_DEMAND, SKILL_PAIRS)
_WRITES = (SKILL_MAP, SKILL_CLUSTERS, OCCUPATION_MAP)


def plan(project: Project, lake: Snapshot, engine: Engine, options: Options) -> Plan | None:
    if not any(map(lake.files, (YEAR_SUMMARY, PROFILES))) and "maps" not in lake.latest:
        return None
    settings = project.maps
    meaning = settings.model_dump(mode="json")

    def work(transaction: Transaction) -> str:
        from skillshift.maps.drawing import mapped_year, occupation_map, skill_map

        year = mapped_year(lake, settings.year)
        skills, clusters = skill_map(lake, year, settings) if year else (pd.DataFrame(), pd.DataFrame())
        occupations = occupation_map(facts.Facts(lake), year, settings)
        for table, rows in zip(_WRITES, (skills, clusters, occupations), strict=True):
            transaction.replace(table, rows)
        drawn = [f"{counted(len(skills), 'skill')} of {year} in {counted(len(clusters), 'cluster')}"] if year else []
        if len(occupations):
            drawn.append(f"{counted(len(occupations), 'occupation')} by their {occupations['basis'].iloc[0]}")
        return f"placed {', and '.join(drawn) or 'nothing'}"

    return Plan(
        _WRITES, meaning, work, _READS, up_to_date=is_current("maps", meaning, _READS, lake) and not options.force
    )
