"""What ads lack and their text and titles can give: the vocabularies for that, and their upkeep."""

from functools import cached_property
from typing import Any

import pyarrow.compute as pc

from skillshift.ingest.extraction import terms
from skillshift.ingest.extraction.matcher import Matcher, prepare_matcher
from skillshift.ingest.reference.loading import Loader
from skillshift.ingest.vocabularies import meaning_of
from skillshift.inputs.accounts import write_accounts
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.tables.inputs import REJECTED_ROWS
from skillshift.lake.transaction import Transaction
from skillshift.project import Project
from skillshift.settings.ads import Ads

RULES = 1
"""Raised whenever a release finds other skills or codes in the same ads, so that no lake mixes the two."""


def ads_meaning(settings: Ads, project: Project, engine: Engine) -> dict[str, Any]:
    """The settings, and the contents of the vocabularies, that decide what a given file's rows become."""
    meaning = settings.meaning()
    if settings.extract:
        meaning["extract"] = meaning_of(terms.SECTION, settings.extract, terms.PRESETS, project, engine)
        meaning["rules"] = RULES
    return meaning


class Vocabularies:
    """Each is read when it is first needed."""

    def __init__(self, settings: Ads, project: Project, transaction: Transaction) -> None:
        self._settings, self._transaction = settings, transaction
        self._loader = Loader(project, transaction)

    @cached_property
    def matcher(self) -> Matcher | None:
        return prepare_matcher(self._settings.extract, self._loader) if self._settings.extract else None

    def record(self) -> None:
        """Account for the lists that were read, and forget those that are no longer used."""
        for section, used in ((terms.SECTION, self._settings.extract),):
            if section in self._loader.accounts or not used:
                self._transaction.delete(REJECTED_ROWS, pc.field("input") == section, columns=["input"])
                write_accounts(self._transaction, section, self._loader.accounts.get(section, {}).values())
        for rejects in self._loader.rejects:
            self._transaction.append(REJECTED_ROWS, rejects)
