"""The stage `space`: decide which years are out of date, and run their tasks."""

import operator
from collections.abc import Sequence
from functools import partial
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.lake.datafiles import DataFile
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import space as tables
from skillshift.lake.tables.ads import ADS, SKILLS
from skillshift.lake.transaction import Plan, Transaction, is_current
from skillshift.measures.chunks import chunks_of
from skillshift.messages import listed, log
from skillshift.options import Options
from skillshift.project import Project
from skillshift.settings.space import Space
from skillshift.space.postings import describe, shares_of
from skillshift.space.tasks import SKILL_NAMES, SpaceTasks, named_neighbours
from skillshift.space.year import count_chunk, outline

CHUNK_BYTES = 48 << 20
SMALL_UPDATE = 48 << 20
"""Up to so many bytes of ads, the driver has updated a lake before Spark could have started."""
_CHUNK_ADS = 1_500_000
_READS = (ADS, SKILLS)
_WRITES = (
    tables.YEAR_SUMMARY,
    tables.SKILL_DEMAND,
    tables.SKILL_PAIRS,
    tables.SKILL_NEIGHBOURS,
    tables.GROUP_SKILLS,
    tables.GROUP_SIMILARITY,
    tables.GROUP_DEMAND,
    tables.GROUP_SUMMARY,
    tables.GROUP_REGIONS,
    tables.AD_RCA,
)


def plan(project: Project, lake: Snapshot, engine: Engine, options: Options) -> Plan | None:
    if not lake.files(ADS):
        return None
    settings = project.space
    text = [field.name for field in lake.schema(ADS) if field.type == pa.string()]
    for dimension in settings.dimensions:
        if dimension.column not in text:
            raise SkillshiftError(
                f"The table ads has no text column {dimension.column!r} to group by. It has {', '.join(text)}; "
                "`ingest` brings in any other that [space] dimensions names."
            )
    meaning = settings.model_dump(mode="json", exclude={"max_groups"})
    files = {year: lake.files(ADS, year) for year in lake.years(ADS)}
    prints = {str(year): lake.stamp(ADS, year) for year in files}
    last = lake.latest.get("space")
    done = last.state["years"] if last and last.settings == meaning and not options.force else {}
    stale = {year: own for year, own in files.items() if done.get(str(year)) != prints[str(year)]}
    small = bool(done) and sum(file.size for own in stale.values() for file in own) <= SMALL_UPDATE

    def work(transaction: Transaction) -> str:
        for table in _WRITES:
            transaction.remove(file for file in lake.files(table) if file.year in stale or file.year not in files)
        names = lake.read(SKILLS).sort_by("skill_id")["skill"].combine_chunks()
        if last and last.versions_read[SKILLS.name] != lake.versions[SKILLS.name]:
            _rename_neighbours(names, transaction)
        if stale:
            _compute(list(stale.values()), names, settings, transaction, small=small)
        kept = f"; {len(files) - len(stale)} unchanged" if len(stale) < len(files) else ""
        return f"computed {listed(stale, 12) or 'no year'}{kept}"

    current = not stale and is_current("space", meaning, _READS, lake)
    return Plan(
        _WRITES, meaning, work, _READS, {"years": prints}, up_to_date=current, needs_engine=bool(stale) and not small
    )


def _compute(
    files: Sequence[Sequence[DataFile]], names: pa.Array, settings: Space, transaction: Transaction, *, small: bool
) -> None:
    run, scratch = transaction.tasks.in_threads if small else transaction.tasks.map, transaction.scratch
    chunks = [chunk for own in files for chunk in chunks_of(own, CHUNK_BYTES, _CHUNK_ADS)]
    counts = run("counting skills", partial(count_chunk, skills=len(names), dimensions=settings.dimensions), chunks)
    years = []
    for _, pairs in groupby(zip(chunks, counts, strict=True), lambda pair: pair[0].year):
        own_chunks, own_counts = zip(*pairs, strict=True)
        years.append(outline(own_chunks, own_counts, settings, scratch))
    if empty := [year.year for year in years if len(year.edges) == 1]:
        log.warning(f"No skill is in {settings.min_skill_ads} or more ads (min_skill_ads) in {listed(empty)}.")
    if "dimensions" in settings.model_fields_set:
        for dimension in settings.dimensions:
            if not any(dimension in year.dimensions for year in years):
                log.warning(f"No ad in {listed(year.year for year in years)} has a value for {dimension.column}.")

    scratch.put(SKILL_NAMES, {"skill": names})
    writers = {table.name: transaction.writer(table) for table in _WRITES}
    tasks = SpaceTasks(settings, len(names), writers)
    halves: list[dict[str, bool]] = [{"groups": False}, {"pairs": False}] if small else [{}]
    scans = [partial(tasks.scan, year, chunk, **half) for year in years for chunk in year.chunks for half in halves]
    weighings = [partial(tasks.weigh, year) for year in years]
    blocks = [partial(tasks.pair, year, block) for year in years for block in range(len(year.edges) - 1)]
    comparisons = [partial(tasks.compare, year) for year in years]
    descriptions = [partial(describe, share, settings.thin_ads, writers) for year in years for share in shares_of(year)]
    for doing, calls in (
        ("counting skill pairs", scans),
        ("weighing skills", weighings + descriptions),
        ("writing skill pairs", blocks),
        ("comparing groups", comparisons),
    ):
        transaction.add(file for written in run(doing, operator.call, calls) for file in written)


def _rename_neighbours(names: pa.Array, transaction: Transaction) -> None:
    """New ads can change a skill's commonest spelling, also for the years that need no computing."""
    for file in transaction.files(tables.SKILL_NEIGHBOURS):
        rows = file.read()
        ends = (("skill", "skill_id"), ("neighbour", "neighbour_id"))
        if not all(pc.all(pc.equal(rows[name], names.take(rows[ids]))).as_py() for name, ids in ends):
            columns = {name: rows[name].to_numpy() for name in rows.column_names if name not in dict(ends)}
            transaction.remove([file])
            transaction.append(tables.SKILL_NEIGHBOURS, named_neighbours(columns, names), file.year)
