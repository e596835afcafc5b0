"""Bringing the lake's reference tables in line with the project's files. Any change reads them all again."""

from dataclasses import asdict

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.ingest.reference.crosswalks import match_codes
from skillshift.ingest.reference.loading import Loader
from skillshift.ingest.reference.tidying import Tidier
from skillshift.ingest.reference.work_tidying import work_tables
from skillshift.inputs.accounts import summary, write_accounts
from skillshift.inputs.files import InputFile
from skillshift.inputs.spark_tables import find_sources
from skillshift.inputs.values.codes import check_zeros
from skillshift.lake import delta
from skillshift.lake.declaration import Table
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.inputs import INPUT_FILES, INPUT_TERMS, REJECTED_ROWS
from skillshift.lake.tables.reference import (
    AD_OCCUPATIONS,
    CODE_MATCHES,
    EDUCATION,
    MOVES,
    OCCUPATIONS,
    OWN_DISTANCES,
    PROFILES,
)
from skillshift.lake.tables.work import LABEL_RULES, LABELS, OCCUPATION_SKILLS, STAFFING, TASK_ACTIVITIES, TASKS
from skillshift.lake.transaction import Transaction
from skillshift.messages import log
from skillshift.options import Options
from skillshift.project import Project

_SECTIONS = (OCCUPATIONS, PROFILES, MOVES, EDUCATION, OWN_DISTANCES)
_WORK_SECTIONS = (TASKS, OCCUPATION_SKILLS, STAFFING, LABELS)
_AD_LIMIT = 0.5
"""Ads come in more occupations than a survey lists, so more of them may go unmatched."""


class ReferenceUpdate:
    def __init__(self, project: Project, lake: Snapshot, engine: Engine, options: Options) -> None:
        self._project = project
        self.meaning = {
            table.name: [each.described() for each in getattr(project, table.name)] for table in _SECTIONS
        } | {"ads": [step.described() for step in project.ads.crosswalk] if project.ads else []}
        self.meaning |= {
            table.name: [each.described() for each in sections]
            for table in _WORK_SECTIONS
            if (sections := getattr(project, table.name))
        }
        self.tables: tuple[Table, ...] = (*_SECTIONS, AD_OCCUPATIONS, CODE_MATCHES)
        if any(table.name in self.meaning or table.name in lake.versions for table in _WORK_SECTIONS):
            self.tables += (*_WORK_SECTIONS, TASK_ACTIVITIES, LABEL_RULES)
        self.wanted = any(self.meaning.values())
        self.stamps = [
            [source.name, source.stamp if isinstance(source, InputFile) else source.stamp(engine)]
            for settings in project.reference_inputs()
            for source in find_sources(settings, project)
        ]
        last = lake.latest.get("ingest")
        before = (last.settings.get("reference"), last.state.get("reference")) if last else (None, None)
        self.up_to_date = before == (self.meaning, self.stamps) and not options.force
        self.was_wanted = any((before[0] or {}).values())

    def apply(self, transaction: Transaction) -> str:
        project, loader = self._project, Loader(self._project, transaction)
        tidier = Tidier(loader)
        frames = {
            table.name: getattr(tidier, table.name)(sections)
            for table in _SECTIONS
            if (sections := getattr(project, table.name))
        } | work_tables(tidier, project)
        terms = delta.dataset(transaction.files(INPUT_TERMS), INPUT_TERMS.schema)
        coded = terms.to_table(["term", "mentions"], filter=pc.field("kind") == "occupation").to_pandas()
        ads = coded.groupby("term", as_index=False)["mentions"].sum().rename(columns={"term": "occupation"})
        if project.ads and project.ads.crosswalk:
            ads = frames[AD_OCCUPATIONS.name] = tidier.carried("ads", ads, ads["mentions"], project.ads)
            ads = ads.assign(mentions=ads["mentions"] * ads["share"])
        self._compare(frames, ads, tidier)
        frames[CODE_MATCHES.name] = pd.DataFrame(map(asdict, tidier.matches))
        for match in tidier.matches:
            if match.unmatched_share:
                log.info(
                    f"ingest: {match.unmatched_share:.1%} of [{match.input}] is not in {match.against}: "
                    f"{match.largest_unmatched}"
                )

        for table in self.tables:
            _store(table, frames.get(table.name, pd.DataFrame()), transaction)
        for table in (INPUT_FILES, REJECTED_ROWS):
            transaction.delete(
                table,
                pc.field("input").isin([*(each.name for each in (*_SECTIONS, *_WORK_SECTIONS)), "crosswalk"]),
                columns=["input"],
            )
        for rejects in loader.rejects:
            transaction.append(REJECTED_ROWS, rejects)
        for section, accounts in loader.accounts.items():
            write_accounts(transaction, section, accounts.values())
        return "\n".join(summary(section, list(accounts.values())) for section, accounts in loader.accounts.items())

    def _compare(self, frames: dict[str, pd.DataFrame], ads: pd.DataFrame, tidier: Tidier) -> None:
        """All inputs must be in one classification."""
        others = [name for name in ("occupations", "profiles", "education", "tasks") if name in frames]
        codes: dict[str, set[str]] = {name: set(frames[name]["occupation"]) for name in others}
        for name in {"moves", "distances"}.intersection(frames):
            codes[name] = {*frames[name]["source"], *frames[name]["target"]}
        check_zeros(
            {f"[{name}]": each for name, each in (codes | {"ads": set(ads["occupation"])}).items()}, "occupation"
        )
        project, matches = self._project, tidier.matches
        if "moves" in frames:
            moves, limit = frames["moves"], max(each.max_unmatched for each in project.moves)
            for name in others:
                ends = [(moves[end], codes[name]) for end in ("source", "target")]
                matches.append(match_codes("moves", f"[{name}]", ends, moves["weight"], limit))
        elif "occupations" in codes:
            for name in others[1:]:
                own, limit = pd.Series(sorted(codes[name])), max(each.max_unmatched for each in getattr(project, name))
                matches.append(
                    match_codes(name, "[occupations]", [(own, codes["occupations"])], pd.Series(1.0, own.index), limit)
                )
        for name in ("staffing", "occupation_skills", "labels"):
            if codes and name in frames and len(rows := frames[name].dropna(subset="occupation")):
                weight = rows["employment"] if name == "staffing" else pd.Series(1.0, rows.index)
                limit = max(each.max_unmatched for each in getattr(project, name))
                ends = [(rows["occupation"], set().union(*codes.values()))]
                matches.append(match_codes(name, "the other inputs", ends, weight, limit))
        if project.ads and codes and len(ads):
            ends = [(ads["occupation"], set().union(*codes.values()))]
            matches.append(
                match_codes("ads", "the other inputs", ends, ads["mentions"], max(project.ads.max_unmatched, _AD_LIMIT))
            )


def _store(declared: Table, frame: pd.DataFrame, transaction: Transaction) -> None:
    """Replace a table's rows, unless they are the same: later stages then stay up to date."""
    own = (
        [name for name in frame.columns if name not in declared.schema.names]
        if declared in (OCCUPATIONS, MOVES)
        else []
    )
    table = transaction.declare(declared.with_own_columns(own))
    frame = frame.reindex(columns=table.schema.names).sort_values(list(table.key))
    try:
        columns = [pa.array(frame[each.name].astype(object), from_pandas=True).cast(each.type) for each in table.schema]
    except pa.ArrowInvalid as error:
        raise SkillshiftError(f"[{table.name}] has a value that does not fit its column: {error}") from error
    rows, stored = pa.table(columns, names=table.schema.names), transaction.before.read(declared)
    if stored.column_names != rows.column_names or not all(map(pa.ChunkedArray.equals, stored.columns, rows.columns)):
        transaction.replace(table, rows)
