"""What raw ads lack, and their text and titles can give: skills and occupations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.ingest.ads import sizes
from skillshift.ingest.ads.pieces import Piece
from skillshift.ingest.ads.terms import Found, count_terms, write_terms
from skillshift.ingest.ads.titles import code_pieces
from skillshift.ingest.coding import classification
from skillshift.ingest.extraction import terms
from skillshift.ingest.extraction.matcher import Matcher, prepare_matcher, skills_in
from skillshift.ingest.reference.loading import Loader
from skillshift.ingest.vocabularies import meaning_of
from skillshift.inputs.accounts import Account, summary, write_accounts
from skillshift.inputs.values.lists import pooled
from skillshift.lake import delta
from skillshift.lake.datafiles import Writer
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.scratch import Scratch
from skillshift.lake.tables.inputs import INPUT_TERMS, REJECTED_ROWS
from skillshift.lake.transaction import Transaction
from skillshift.messages import listed
from skillshift.project import Project
from skillshift.settings.ads import Ads
from skillshift.text.pretrained import require_extra

RULES = 1
"""Raised whenever a release finds other skills or codes in the same ads, so that no lake mixes the two."""
_READERS = {"extract": terms, "coding": classification}


def ads_meaning(settings: Ads, project: Project, engine: Engine) -> dict[str, Any]:
    """The settings, and the contents of the vocabularies, that decide what a given file's rows become."""
    meaning = settings.meaning()
    for key, reader in _READERS.items():
        if vocabulary := getattr(settings, key):
            meaning |= {key: meaning_of(reader.SECTION, vocabulary, reader.PRESETS, project, engine), "rules": RULES}
    return meaning


class RawAds:
    """One run's extraction and coding."""

    def __init__(self, settings: Ads, project: Project, transaction: Transaction) -> None:
        self._settings, self._transaction = settings, transaction
        self._loader = Loader(project, transaction)
        self._slow_matcher: Matcher | None = None
        self._classification: classification.Classification | None = None

    def prepare(self) -> Matcher | None:
        """Read the lists, before any ad. Returns the matcher, if it is to run while parsing.

        The semantic one is so slow that it gets a round of its own, in which even one file is many tasks.
        """
        extract, coding = self._settings.extract, self._settings.coding
        is_slow = extract is not None and extract.matcher == "semantic"
        if is_slow or (coding and coding.coder == "semantic"):
            require_extra("Semantic matching or coding")
        self._classification = classification.read_classification(coding, self._loader) if coding else None
        matcher = prepare_matcher(extract, self._loader) if extract else None
        self._slow_matcher = matcher if is_slow else None
        return None if is_slow else matcher

    def complete(self, pieces: list[Piece], accounts: dict[str, Account]) -> list[Piece]:
        """The staged pieces with what parsing has left to do, which is also noted in their files' accounts."""
        transaction, coding = self._transaction, self._settings.coding
        if pieces and self._slow_matcher:
            match = _Matching(self._slow_matcher, transaction.scratch, transaction.writer(INPUT_TERMS))
            small = sum(piece.bytes for piece in pieces) <= sizes.SMALL_TEXT
            found = transaction.tasks.map("matching skills", match.run, pieces, small=small)
            pieces = self._adopt(found, "mentions", pieces, accounts)
        if pieces and coding and self._classification:
            if found := code_pieces(pieces, coding, self._classification, transaction):
                pieces = self._adopt(found, "coded", pieces, accounts)
            self._check_given_codes(self._classification.codes, list(accounts.values()))
        return pieces

    def record(self) -> list[str]:
        """Account for the lists that were read, in a line each too, and forget those that are no longer used."""
        for key, reader in _READERS.items():
            read = self._loader.accounts.get(reader.SECTION, {})
            if read or not getattr(self._settings, key):
                self._transaction.delete(REJECTED_ROWS, pc.field("input") == reader.SECTION, columns=["input"])
                write_accounts(self._transaction, reader.SECTION, read.values())
        for rejects in self._loader.rejects:
            self._transaction.append(REJECTED_ROWS, rejects)
        return [summary(section, list(read.values())) for section, read in self._loader.accounts.items()]

    def _adopt(
        self, results: list[Found], detail: str, pieces: list[Piece], accounts: dict[str, Account]
    ) -> list[Piece]:
        """The pieces that a round wrote. It leaves the old ones alone, because Spark may run a task twice."""
        for found, piece in zip(results, pieces, strict=True):
            self._transaction.scratch.clear(piece.staged)
            self._transaction.add(found.terms)
            details = accounts[found.file].details
            details[detail] = details.get(detail, 0) + found.count
            if detail == "coded":
                details["filled"]["occupation"] = details["filled"].get("occupation", 0) + found.count
        return [replace(piece, staged=found.staged) for found, piece in zip(results, pieces, strict=True)]

    def _check_given_codes(self, codes: Sequence[str], accounts: Sequence[Account]) -> None:
        """Codes of two classifications in one column would split each occupation in two."""
        coded = sum(each.details.get("coded", 0) for each in accounts)
        given = sum(each.details["filled"].get("occupation", 0) for each in accounts) - coded
        is_foreign = (pc.field("kind") == "occupation") & ~pc.field("term").isin(pa.array(codes, pa.string()))
        foreign = delta.dataset(self._transaction.files(INPUT_TERMS), INPUT_TERMS.schema).to_table(filter=is_foreign)
        if coded and sum(foreign["mentions"].to_pylist()) > max(given / 2, 20):
            raise SkillshiftError(
                f"The ads' own occupation codes ({listed(pc.unique(foreign['term']).to_pylist(), 3)}) are mostly not "
                f"those of [ads.coding] ({listed(codes, 3)}). Code to the ads' classification, cut the codes with "
                "`depth`, or code every ad by its title with occupation = [] under [ads.columns]."
            )


@dataclass(frozen=True)
class _Matching:
    matcher: Matcher
    scratch: Scratch
    terms: Writer

    def run(self, piece: Piece) -> Found:
        ads = self.scratch.get(str(piece.staged))
        file, skills = ads["file"][0].as_py(), skills_in(ads["text"].chunk(0), self.matcher)
        every = pooled([ads["skills"].chunk(0), skills])
        staged = f"{piece.staged}-matched"
        self.scratch.put(staged, ads.drop_columns(["text", "skills"]).append_column("skills", every))
        return Found(
            staged, file, len(skills.values), write_terms(list(count_terms({"skills": skills})), file, self.terms)
        )


def coding_summary(accounts: Sequence[Account]) -> str:
    usable = sum(each.usable for each in accounts)
    coded = sum(each.details.get("coded", 0) for each in accounts)
    uncoded = usable - sum(each.details["filled"].get("occupation", 0) for each in accounts)
    return (
        f"occupations: {usable - coded - uncoded:,} given + {coded:,} coded from titles + {uncoded:,} left uncoded "
        "(see the table title_codes)"
    )
