"""The stage `automation`."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.inputs.fields import Field
from skillshift.inputs.files import find_files
from skillshift.inputs.rows import read_rows
from skillshift.lake import storage
from skillshift.lake.declaration import Table
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import automation as tables
from skillshift.lake.tables import work as inputs
from skillshift.lake.tables.scores import MODEL_SCORES
from skillshift.lake.tables.space import SKILL_DEMAND
from skillshift.lake.transaction import Plan, Transaction, is_current
from skillshift.messages import log
from skillshift.occupations import facts
from skillshift.options import Options
from skillshift.project import Project
from skillshift.settings.automation import WORDS, Automation, Scoring
from skillshift.settings.section import Input
from skillshift.text.markup import plain_text
from skillshift.text.pretrained import require_extra

_OWN_INPUTS = (table for table in vars(inputs).values() if isinstance(table, Table))
_READS = (*_OWN_INPUTS, SKILL_DEMAND, *facts.READS)
_WRITES = tuple(table for table in vars(tables).values() if isinstance(table, Table))
_SUBJECTS = ("tasks", "skills", "occupations")
_MOST_DOMAIN_TEXTS = 200_000


def plan(project: Project, lake: Snapshot, engine: Engine, options: Options) -> Plan | None:
    if not (lake.files(inputs.LABELS) or lake.files(inputs.LABEL_RULES)) and "automation" not in lake.latest:
        return None
    settings = _located(project)
    recipes = [recipe for subject in _SUBJECTS for recipe in getattr(settings, subject).recipes]
    sources = {recipe.name: recipe.adapt_to for recipe in recipes if recipe.adapt_to}
    everything: Any = {subject: {"model": {"adapt_to"}, "compare": {"__all__": {"adapt_to"}}} for subject in _SUBJECTS}
    meaning = project.automation.model_dump(mode="json", exclude=everything) | {
        "language_model": settings.language_model.model_dump(),
        "adapt_to": [
            [each.described(), [file.stamp for file in find_files(each.path, project, each)]]
            for each in sources.values()
        ],
    }
    current = is_current("automation", meaning, _READS, lake) and not options.force
    if not current and "automation" not in project.model_fields_set and project.labels:
        try:
            if any(each.of != "occupations" for each in project.labels):
                require_extra("The default scorer")
        except SkillshiftError as error:
            log.warning(f'automation: not run. {error}. Or set `model = "default:{WORDS}"`, which needs no encoder.')
            return None

    def work(transaction: Transaction) -> str:
        from skillshift.automation.study import Study

        texts = {name: list(islice(_domain_texts(each, project), _MOST_DOMAIN_TEXTS)) for name, each in sources.items()}
        if not all(texts.values()):
            raise SkillshiftError("The files under `adapt_to` hold no text.")
        results, message = Study(lake, settings, texts, afresh=options.force).run()
        for table in _WRITES:
            transaction.replace(table, results.get(table, {}))
        transaction.delete(MODEL_SCORES, pc.field("stage") == "automation", columns=["stage"])
        transaction.append(MODEL_SCORES, results.get(MODEL_SCORES, {}))
        return message

    return Plan((*_WRITES, MODEL_SCORES), meaning, work, _READS, up_to_date=current)


def _located(project: Project) -> Automation:
    """The settings, with the folders and files that they name found from the project file."""

    def found(name: str | None) -> str | None:
        address = name and storage.absolute(name, project.folder)
        return address if address and name != WORDS and os.path.exists(address) else name

    def located(scoring: Scoring) -> Scoring:
        chosen, *rivals = (
            each.model_copy(update={"encoder": found(each.encoder), "word_vectors": found(each.word_vectors)})
            for each in scoring.recipes
        )
        return scoring.model_copy(update={"model": chosen, "compare": rivals})

    given = project.automation
    speaker = given.language_model
    update = {subject: located(getattr(given, subject)) for subject in _SUBJECTS}
    local = speaker if speaker.url else speaker.model_copy(update={"name": found(speaker.name)})
    return given.model_copy(update={**update, "language_model": local})


def _domain_texts(settings: Input, project: Project) -> Iterator[str]:
    """The lines of ads, without markup."""
    for file in find_files(settings.path, project, settings):
        for row in read_rows("adapt_to", settings, file.address, [Field("text", "prose")], any_of=["text"]):
            [text] = plain_text(pa.array([row["text"] or ""]))
            yield from (line for line in text.splitlines() if len(line.split()) > 3)
