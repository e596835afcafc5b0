"""The stage `automation`."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa

from skillshift.automation.needs import SUBJECTS, located_settings, own_files
from skillshift.errors import SkillshiftError
from skillshift.inputs.fields import Field
from skillshift.inputs.files import find_files
from skillshift.inputs.rows import read_rows
from skillshift.lake.declaration import declared_in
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
from skillshift.settings.automation import WORDS
from skillshift.settings.section import Input
from skillshift.text.markup import plain_text
from skillshift.text.pretrained import NEEDS_EXTRA, has_extra

_READS = (*declared_in(inputs), SKILL_DEMAND, *facts.READS)
_WRITES = declared_in(tables)
_MOST_DOMAIN_TEXTS = 200_000


def plan(project: Project, lake: Snapshot, engine: Engine, options: Options) -> Plan | None:
    if not (lake.files(inputs.LABELS) or lake.files(inputs.LABEL_RULES)) and "automation" not in lake.latest:
        return None
    settings = located_settings(project)
    recipes = [recipe for subject in SUBJECTS for recipe in getattr(settings, subject).recipes]
    sources = {recipe.name: recipe.adapt_to for recipe in recipes if recipe.adapt_to}
    everything: Any = {subject: {"model": {"adapt_to"}, "compare": {"__all__": {"adapt_to"}}} for subject in SUBJECTS}
    meaning = project.automation.model_dump(mode="json", exclude=everything) | {
        "language_model": settings.language_model.model_dump(),
        "adapt_to": [
            [each.described(), [file.stamp for file in find_files(each.path, project, each)]]
            for each in sources.values()
        ],
    }
    if files := [state for subject in SUBJECTS for state in own_files(settings, subject)]:
        meaning["files"] = files
    current = is_current("automation", meaning, _READS, lake) and not options.force
    of_texts = any(each.of != "occupations" for each in project.labels)
    if not current and of_texts and "automation" not in project.model_fields_set and not has_extra():
        log.warning(
            f'automation: not run. The default scorer {NEEDS_EXTRA}. Or set `model = "default:{WORDS}"`, which needs '
            "no encoder."
        )
        return None

    def work(transaction: Transaction) -> str:
        from skillshift.automation.study import Study

        texts = {name: list(islice(_domain_texts(each, project), _MOST_DOMAIN_TEXTS)) for name, each in sources.items()}
        if not all(texts.values()):
            raise SkillshiftError("The files under `adapt_to` hold no text.")
        results, message = Study(lake, settings, texts, afresh=options.force).run()
        for table in _WRITES:
            transaction.replace(table, results.get(table, {}))
        transaction.replace_part(MODEL_SCORES, "stage", "automation", results.get(MODEL_SCORES, {}))
        return message

    return Plan((*_WRITES, MODEL_SCORES), meaning, work, _READS, up_to_date=current)


def _domain_texts(settings: Input, project: Project) -> Iterator[str]:
    """The lines of ads, without markup."""
    for file in find_files(settings.path, project, settings):
        rows = read_rows("adapt_to", settings, file.address, [Field("text", "prose")], any_of=["text"])
        while some := [row["text"] for row in islice(rows, 4096)]:
            for text in plain_text(pa.array(some, pa.string())):
                yield from (line for line in text.splitlines() if len(line.split()) > 3)
