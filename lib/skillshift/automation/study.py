"""All of the stage's work: each scorer trained or found in the lake, and then applied."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from skillshift.automation import explaining, keeping, rollup
from skillshift.automation.catalogue import Catalogue
from skillshift.automation.lessons import Lesson, gather
from skillshift.automation.needs import FINE_TUNED, own_files
from skillshift.automation.scorer import Job, Verdicts, Weights, model_for
from skillshift.automation.teaching import Results, scorable_occupations, teach
from skillshift.lake.declaration import Table
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import automation as tables
from skillshift.lake.tables.reference import PROFILES
from skillshift.lake.tables.scores import MODEL_SCORES
from skillshift.lake.tables.work import OCCUPATION_SKILLS, STAFFING, TASK_ACTIVITIES, TASKS
from skillshift.lake.transaction import versions_of
from skillshift.messages import log
from skillshift.settings.automation import Automation, Recipe, Scoring
from skillshift.settings.labels import Labels

_FOR_ATTENTION = 2000


class Study:
    def __init__(
        self, lake: Snapshot, settings: Automation, domain_texts: Mapping[str, Sequence[str]], *, afresh: bool
    ) -> None:
        """`domain_texts` has the text to adapt to, by the name of the recipe."""
        self._lake, self._settings, self._domain_texts, self._afresh = lake, settings, domain_texts, afresh
        self.catalogue = Catalogue(lake, training=True)
        self._results: Results = defaultdict(list)
        self._models: list[pa.Table] = []

    @cached_property
    def lessons(self) -> list[Lesson]:
        """The sections are those that `ingest` read, which the project file may no longer have."""
        sections = self._lake.latest["ingest"].settings.get("reference", {}).get("labels", [])
        return gather(self.catalogue, [Labels.model_validate(each) for each in sections])

    def job(self, lesson: Lesson, recipe: Recipe) -> Job:
        about = (lesson.subject, lesson.score, lesson.examples.classes, self.catalogue, self._settings.language_model)
        return Job(recipe, *about, self._settings.seed, domain_texts=self._domain_texts.get(recipe.name, ()))

    def run(self) -> tuple[dict[Table, pd.DataFrame | pa.Table], str]:
        if len(self.catalogue.statements) > 5000:
            log.info(
                f"automation: {len(self.catalogue.statements):,} tasks; embedding them takes minutes, but only once"
            )
        lines = [self._one(lesson) for lesson in self.lessons]
        joined: dict[Table, pd.DataFrame | pa.Table] = {
            table: pd.concat(filled, ignore_index=True).reindex(columns=table.schema.names)
            for table, parts in self._results.items()
            if (filled := [part.dropna(axis=1, how="all") for part in parts if len(part)])
        }
        joined[tables.TEXT_EMBEDDINGS] = keeping.embedding_rows(self.catalogue)
        joined |= {tables.AUTOMATION_MODELS: pa.concat_tables(self._models)} if self._models else {}
        return joined, "\n".join(lines) or "its labels are gone"

    def _fingerprint(self, lesson: Lesson, settings: Scoring) -> str:
        digest = hashlib.sha256()
        for part in (
            [each.rows.to_json() for each in (lesson.examples, *lesson.checks.values())],
            [lesson.examples.classes, list(lesson.checks), settings.model_dump_json(), self._domain_texts],
            self._settings.model_dump_json(include={"language_model", "seed"}),
            versions_of((TASKS, TASK_ACTIVITIES, PROFILES, OCCUPATION_SKILLS), self._lake),
            list(self.catalogue.codes) if lesson.subject == "occupations" else [],
            *own_files(self._settings, lesson.subject),
        ):
            digest.update(json.dumps(part).encode())
        return digest.hexdigest()

    def _trained(self, lesson: Lesson, settings: Scoring, fingerprint: str) -> tuple[Weights, Results]:
        lake, name = self._lake, lesson.scorer
        if self._afresh or lake.frame(tables.AUTOMATION_SCORERS, scorer=name, fingerprint=fingerprint).empty:
            return teach(lesson, settings, lambda recipe: self.job(lesson, recipe))
        scores = lake.frame(MODEL_SCORES, stage="automation")
        kept = {
            table: [lake.frame(table, scorer=name)]
            for table in (tables.AUTOMATION_CURVES, tables.OCCUPATION_EMBEDDINGS)
        }
        return keeping.unpacked(lake, name), kept | {
            MODEL_SCORES: [scores[scores["dataset"].str.partition(",")[0] == name]]
        }

    def _one(self, lesson: Lesson) -> str:
        settings: Scoring = getattr(self._settings, lesson.subject)
        job, fingerprint = self.job(lesson, settings.model), self._fingerprint(lesson, settings)
        weights, results = self._trained(lesson, settings, fingerprint)
        self._models.append(keeping.packed(lesson.scorer, weights))
        scores = pd.concat([each.astype({"std": float}) for each in results[MODEL_SCORES]])
        own = scores[(scores["model"] == job.recipe.name) & (scores["dataset"] == lesson.scorer)].set_index("metric")
        f1, spread = own["value"]["macro_f1"], own["std"]["macro_f1"]
        scorer = {
            "subject": lesson.subject,
            "model": job.recipe.name,
            "classes": json.dumps(job.classes),
            "examples": len(lesson.examples),
            "held_out_f1_std": spread,
            "typed_f1": own["value"].get("typed_macro_f1", f1),
            "recipe": job.recipe.model_dump_json(exclude={"adapt_to"}),
            "fingerprint": fingerprint,
        }
        apply = {"tasks": self._score_tasks, "skills": self._score_skills, "occupations": self._score_occupations}
        applied = apply[lesson.subject](lesson, weights, job)
        provenance = {"scorer": lesson.scorer, "score": lesson.score, "labels": lesson.source, "held_out_f1": f1}
        for table, parts in (results | applied | {tables.AUTOMATION_SCORERS: [pd.DataFrame([scorer])]}).items():
            self._results[table] += [part.assign(**provenance) for part in parts]
        taught = f"{len(lesson.examples):,} labels: {lesson.source}"
        return f"{lesson.scorer}: held-out macro F1 {f1:.3f} (sd {spread:.3f}), on {taught}"

    def _scored(self, rows: pd.DataFrame, column: str, weights: Weights, job: Job) -> tuple[pd.DataFrame, Verdicts]:
        verdicts = model_for(job).predict(weights, list(rows[column]), job)
        return rollup.ranked(rows.reset_index(drop=True).join(rollup.verdict_table(verdicts, job.classes))), verdicts

    def _terms(self, texts: list[str], verdicts: Verdicts, weights: Weights, job: Job) -> pd.DataFrame:
        if job.recipe.model in FINE_TUNED:
            from skillshift.automation.models.transformer import attention

            some = np.random.default_rng(job.seed).permutation(len(texts))[:_FOR_ATTENTION]
            method, labels, found = (
                "attention",
                verdicts.labels[some],
                attention(weights, [texts[at] for at in some], job),
            )
        else:
            method, labels, found = "frequency", verdicts.labels, explaining.word_counts(texts)
        return explaining.class_terms(found, labels, job.classes).assign(model=job.recipe.name, method=method)

    def _titled(self, rows: pd.DataFrame, basis: str) -> pd.DataFrame:
        titled = rows.assign(basis=basis, title=self.catalogue.facts.labels["title"].reindex(rows.index))
        return titled.rename_axis("occupation").reset_index()

    def _spread(self, rows: pd.DataFrame, basis: str, shares: dict[str, float], cut: str) -> Results:
        """What follows from a risk for each occupation."""
        staffing = self._lake.frame(STAFFING)
        staffed = staffing["occupation"].isin(rows.index).any()
        return {
            tables.OCCUPATION_AUTOMATION: [self._titled(rows, basis)],
            tables.INDUSTRY_AUTOMATION: [rollup.by_staffing(staffing, rows).assign(basis=basis)] if staffed else [],
            tables.DECLINING_OCCUPATIONS: [self._titled(rollup.declining(self.catalogue.facts, rows), basis)],
            tables.AUTOMATION_SHARES: [pd.DataFrame([shares]).assign(cut=cut)],
        }

    def _score_tasks(self, lesson: Lesson, weights: Weights, job: Job) -> Results:
        tasks = self.catalogue.tasks
        if tasks.empty:
            return self._unapplied(lesson, weights, job)
        scored, verdicts = self._scored(tasks[["task_id", "task"]].drop_duplicates(), "task", weights, job)
        rows = rollup.by_tasks(tasks, scored, job.classes)
        shares = rollup.shares_at_risk(rows["share_high"], rows["share_low"], rollup.MAJORITY)
        return self._spread(rows, "tasks", shares, f"over half of its tasks are {job.classes[-1]}; {lesson.cut}") | {
            tables.TASK_AUTOMATION: [scored],
            tables.AUTOMATION_TERMS: [self._terms(list(scored["task"]), verdicts, weights, job)],
        }

    def _score_skills(self, lesson: Lesson, weights: Weights, job: Job) -> Results:
        if self.catalogue.skills.empty:
            return self._unapplied(lesson, weights, job)
        scored, verdicts = self._scored(self.catalogue.skills, "text", weights, job)
        occupations, industries = rollup.by_ads(self.catalogue.facts, scored, job.classes)
        return {
            tables.SKILL_AUTOMATION: [scored],
            tables.OCCUPATION_AUTOMATION: [self._titled(rows, "ads") for rows in occupations],
            tables.INDUSTRY_AUTOMATION: [rows.assign(basis="ads") for rows in industries],
            tables.AUTOMATION_TERMS: [self._terms(list(scored["text"]), verdicts, weights, job)],
        }

    def _unapplied(self, lesson: Lesson, weights: Weights, job: Job) -> Results:
        """With nothing in the lake to score, the terms come from the labelled texts."""
        texts = lesson.examples.items
        return {
            tables.AUTOMATION_TERMS: [self._terms(texts, model_for(job).predict(weights, texts, job), weights, job)]
        }

    def _score_occupations(self, lesson: Lesson, weights: Weights, job: Job) -> Results:
        rows = self._scored(pd.DataFrame({"code": scorable_occupations(job)}), "code", weights, job)[0].set_index(
            "code"
        )
        shares = rollup.shares_at_risk(rows["risk"], 1 - rows["risk"], rollup.LIKELY)
        rows = rows.assign(at_risk=rollup.over(rows["risk"], rollup.LIKELY), thin=False)
        return self._spread(rows, "labels", shares, f"its risk is over {rollup.LIKELY}; {lesson.cut}")
