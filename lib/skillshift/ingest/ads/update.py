"""Bringing the lake's ads in line with the project's files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.ingest.ads import sizes
from skillshift.ingest.ads.columns import ads_reading, ads_settings
from skillshift.ingest.ads.deliveries import find_deliveries
from skillshift.ingest.ads.parse import Parser, Part, PartResult
from skillshift.ingest.ads.pieces import SPELLINGS, Piece
from skillshift.ingest.ads.raw import RawAds, ads_meaning, coding_summary
from skillshift.ingest.ads.vocabulary import assign_ids
from skillshift.ingest.ads.write import write_ads
from skillshift.inputs import quality
from skillshift.inputs.accounts import (
    Account,
    account_for,
    check_accounts,
    read_accounts,
    second_readings,
    summary,
    write_accounts,
)
from skillshift.inputs.values.codes import check_zeros
from skillshift.lake import delta, storage
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.sql import connection
from skillshift.lake.tables.ads import ADS, DUPLICATE_ADS, SKILLS, TITLE_CODES
from skillshift.lake.tables.inputs import INPUT_TERMS, REJECTED_ROWS
from skillshift.lake.transaction import Transaction
from skillshift.messages import counted, listed, log
from skillshift.options import Options
from skillshift.project import Project


class AdsUpdate:
    def __init__(self, project: Project, lake: Snapshot, engine: Engine, options: Options) -> None:
        self._settings = settings = ads_settings(project)
        self._project, self._reading = project, ads_reading(settings)
        self._ads, self._duplicates = (table.with_own_columns(settings.extra) for table in (ADS, DUPLICATE_ADS))
        self.tables = (self._ads, self._duplicates, SKILLS, INPUT_TERMS, TITLE_CODES)
        self.meaning = ads_meaning(settings, project, engine)
        self.standards = settings.model_dump(mode="json", include={"checks", "max_rejected"})

        last = lake.latest.get("ingest")
        self._known = read_accounts(lake, "ads")
        deliveries = find_deliveries(settings, project, engine)
        missing = sorted(set(self._known).difference(delivery.name for delivery in deliveries))
        reinterpreted = last is not None and last.settings.get("ads", self.meaning) != self.meaning
        if missing and not options.prune:
            gone = f"The lake has ads from {listed(missing)}, which `path` no longer finds"
            if reinterpreted:
                raise SkillshiftError(f"{gone}, so the new [ads] settings cannot be applied. --prune drops those ads.")
            log.warning(f"{gone}. They stay until you run with --prune.")
        self._pruned = missing if options.prune else []
        self._redo = options.force or reinterpreted
        self._candidates = [
            each
            for each in deliveries
            if self._redo or each.name not in self._known or self._known[each.name].stamp != each.stamp
        ]
        same_standards = last is not None and last.state.get("ads") == self.standards
        self.up_to_date = same_standards and not options.force and not self._candidates and not self._pruned
        self.is_large = sum(each.size for each in self._candidates) > sizes.SMALL_FILES

    def apply(self, transaction: Transaction) -> str:
        parser = Parser(
            self._settings,
            self._reading,
            self._ads,
            transaction.scratch,
            transaction.writer(REJECTED_ROWS),
            transaction.writer(INPUT_TERMS),
        )
        accounts = {name: account for name, account in self._known.items() if name not in self._pruned}
        parts = []
        for found in self._survey(parser, transaction):
            delivery, old = found[0].delivery, accounts.get(found[0].delivery.name)
            if old and old.checksum == found[0].checksum and not self._redo:
                accounts[old.file] = replace(old, stamp=delivery.stamp)
            else:
                accounts.pop(delivery.name, None)
                parts += found
        retired = sorted(set(self._known).difference(accounts))
        raw = RawAds(self._settings, self._project, transaction)
        pieces = self._read(replace(parser, matcher=raw.prepare()), parts, accounts, transaction) if parts else []

        of_retired = pc.field("file").isin(pa.array(retired, pa.string()))
        if retired:
            transaction.delete(REJECTED_ROWS, of_retired & (pc.field("input") == "ads"), columns=["input", "file"])
            transaction.delete(INPUT_TERMS, of_retired, columns=["file"])
        if self._redo:
            transaction.remove(transaction.files(TITLE_CODES))
        pieces = raw.complete(pieces, accounts)
        lines = raw.record()
        if parts or retired:
            self._name_skills(transaction)
            stay = len(retired) < len(self._known)
            ask = self._settings.ads_span_files is None
            accounts = write_ads(pieces, accounts, retired, transaction, keep_stored=stay, ask_if_split=ask)
        final = [accounts[name] for name in sorted(accounts)]
        self._check(final, transaction)
        write_accounts(transaction, "ads", final)
        read = len({part.delivery.name for part in parts})
        lines.append(f"{summary('ads', final)}, in {counted(len(final), 'file')} ({read:,} read now)")
        return "\n".join([*lines, coding_summary(final)] if self._settings.coding else lines)

    def _survey(self, parser: Parser, transaction: Transaction) -> list[list[Part]]:
        engine, exports = transaction.tasks.engine, transaction.scratch.address("exports")
        deliveries = [
            replace(each, files=each.table.export(engine, self._reading.request, exports)) if each.table else each
            for each in self._candidates
        ]
        small = sum(each.size for each in deliveries) < sizes.SMALL_CHECKSUMS
        return transaction.tasks.map("taking checksums", parser.survey, deliveries, small=small)

    def _read(
        self, parser: Parser, parts: list[Part], accounts: dict[str, Account], transaction: Transaction
    ) -> list[Piece]:
        """Parse the parts, and open an account for each of their files."""
        small = sum(part.delivery.size for part in parts) <= sizes.SMALL_FILES
        results = transaction.tasks.map("reading ads", parser.parse, parts, small=small)
        numbers: dict[str, list[int]] = defaultdict(list)
        for number, part in enumerate(parts):
            numbers[part.delivery.name].append(number)

        tallies = {name: [results[number].tally for number in own] for name, own in numbers.items()}
        choices = second_readings("ads", tallies, accounts.values())
        again = {number: replace(parts[number], choices=choices[name]) for name in choices for number in numbers[name]}
        second = transaction.tasks.map("reading ads again", parser.parse, list(again.values()), small=small)
        for number, result in zip(again, second, strict=True):
            _discard(results[number])
            results[number] = result

        for file in {file for part in parts for file in (*part.delivery.files, *part.delivery.skill_files)}:
            file.check_unchanged()
        for name, own in numbers.items():
            accounts[name] = account_for(
                name,
                parts[own[0]].checksum,
                parts[own[0]].delivery.stamp,
                [results[number].tally for number in own],
                mentions=sum(results[number].mentions for number in own),
                one_row_per_skill=results[own[0]].one_per_row,
                strangers=0,
            )
            if self._settings.extract:
                accounts[name].details["filled"]["skills"] = accounts[name].usable
        transaction.add(file for result in results for file in (*result.rejects, *result.terms))
        return [piece for result in results for piece in result.pieces]

    def _name_skills(self, transaction: Transaction) -> None:
        with connection() as database:
            database.register("terms", delta.dataset(transaction.files(INPUT_TERMS), INPUT_TERMS.schema))
            [(count,)] = database.sql("SELECT count(DISTINCT term) FROM terms WHERE kind = 'skills'").fetchall()
            if count > (most := self._settings.max_vocabulary):
                raise SkillshiftError(
                    f"The ads have {count:,} spellings of skills; max_vocabulary is {most:,}. "
                    "Check that `skills` names the right column and is split by the right skill_separator."
                )
            mentions = dict(
                database.sql("SELECT term, sum(mentions) FROM terms WHERE kind = 'skills' GROUP BY term").fetchall()
            )
            for kind in ("occupation", "industry"):
                codes = "SELECT file, list(term) FROM terms WHERE kind = ? GROUP BY file ORDER BY file"
                check_zeros(dict(database.execute(codes, [kind]).fetchall()), kind)
        known = dict(zip(*transaction.before.read(SKILLS).to_pydict().values(), strict=True))
        ids, names = assign_ids(mentions, known, self._reading.sources["skills"].clean)
        spellings = {"spelling": pa.array(ids, pa.string()), "skill_id": pa.array(ids.values(), pa.int32())}
        transaction.scratch.put(SPELLINGS, spellings)
        if names != known:
            transaction.replace(SKILLS, {"skill_id": sorted(names), "skill": [names[each] for each in sorted(names)]})

    def _check(self, accounts: Sequence[Account], transaction: Transaction) -> None:
        files = transaction.files(self._ads)
        unwritten = sum(each.kept for each in accounts) - sum(file.rows for file in files)
        measures: dict[str, list[float]] = {
            "unwritten": [unwritten] * len(accounts),
            "skills_per_ad": [a.details["mentions"] / a.usable if a.usable else float("nan") for a in accounts],
            "reused_id_share": [each.details["strangers"] / max(each.usable, 20) for each in accounts],
        }
        own = [
            quality.between("the table holds every kept ad", "unwritten", 0, 0, critical=True),
            quality.between("ads have more than one skill on average", "skills_per_ad", 1.01, None, critical=False),
            quality.between(
                "an ad_id means the same ad everywhere (if not, set ad_id = [] under [ads.columns])",
                "reused_id_share", 0, 0.5, critical=True,
            ),
        ]  # fmt: skip
        on_rows = [check for check in self._settings.checks if check.on == "rows"]
        outcomes = check_accounts(self._reading, accounts, measures, own)
        quality.enforce("ads", outcomes + quality.check_rows(files, on_rows, transaction), transaction)


def _discard(result: PartResult) -> None:
    for file in (*result.rejects, *result.terms):
        storage.remove(file.address)
