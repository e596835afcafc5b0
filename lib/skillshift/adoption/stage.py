"""The stage `adoption`."""

from collections.abc import Sequence

import pyarrow as pa

from skillshift.errors import SkillshiftError
from skillshift.lake.declaration import declared_in
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import adoption as tables
from skillshift.lake.tables.ads import ADS, SKILLS
from skillshift.lake.tables.space import GROUP_SKILLS, GROUP_SUMMARY, SKILL_DEMAND, SKILL_PAIRS
from skillshift.lake.transaction import Plan, Transaction, is_current
from skillshift.options import Options
from skillshift.project import Project
from skillshift.settings.space import Dimension, Space

_READS = (ADS, SKILLS, SKILL_DEMAND, SKILL_PAIRS, GROUP_SKILLS, GROUP_SUMMARY)
_WRITES = declared_in(tables)


def plan(project: Project, lake: Snapshot, engine: Engine, options: Options) -> Plan | None:
    possible = bool(lake.files(ADS)) and "space" in lake.latest
    if not possible and "adoption" not in lake.latest:
        return None
    settings = project.adoption
    meaning = settings.model_dump(mode="json")

    def work(transaction: Transaction) -> str:
        from skillshift.adoption.study import Study
        from skillshift.adoption.summary import summary

        if not possible:
            for table in _WRITES:
                transaction.replace(table, {})
            return "its inputs are gone"
        if "space" in lake.outdated():
            raise SkillshiftError("The ads have changed since `space` ran, and `adoption` needs both. Run `space` too.")
        space = Space.model_validate(lake.latest["space"].settings)
        occupations = [each for each in space.dimensions if each.column == "occupation"]
        scored = _chosen("dimensions", settings.dimensions, space, space.dimensions)
        watched = _chosen("trends_within", settings.trends_within, space, occupations)
        study = Study(lake, settings, space, scored, watched, transaction.tasks)
        parts = {table: [table.schema.empty_table()] for table in _WRITES}
        for table, rows in study.results():
            if len(rows):
                parts[table].append(pa.Table.from_pandas(rows, table.schema, preserve_index=False, nthreads=1))
        results = {table: pa.concat_tables(own) for table, own in parts.items()}
        for table, result in results.items():
            transaction.replace(table, result)
        return summary(results, study.repetition)

    return Plan(
        _WRITES, meaning, work, _READS, up_to_date=is_current("adoption", meaning, _READS, lake) and not options.force
    )


def _chosen(key: str, names: Sequence[str] | None, space: Space, default: list[Dimension]) -> list[Dimension]:
    if names is None:
        return default
    known = {each.name: each for each in space.dimensions}
    wanted = dict.fromkeys(name.replace(":", "_") for name in names if name != tables.WHOLE_MARKET)
    for name in wanted:
        if name not in known:
            raise SkillshiftError(
                f"[adoption] {key} names {name!r}, which is not among [space] dimensions "
                f"({', '.join(known) or 'none'}). Add it there."
            )
    return [known[name] for name in wanted]
