"""Scoring new text with the scorers that a lake keeps."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from skillshift.automation import keeping, rollup
from skillshift.automation.catalogue import Catalogue
from skillshift.automation.explaining import shapley
from skillshift.automation.scorer import Job, Verdicts, Weights, model_for
from skillshift.errors import SkillshiftError
from skillshift.inputs.fields import Field
from skillshift.inputs.rows import read_rows
from skillshift.lake.snapshot import Address, Snapshot, open_lake
from skillshift.lake.tables.automation import AUTOMATION_SCORERS, SKILL_AUTOMATION, TASK_AUTOMATION
from skillshift.messages import listed
from skillshift.names import tidy
from skillshift.settings.automation import LanguageModel, Recipe
from skillshift.settings.section import Input

_TEXT = Field("text", "text", aliases=("task", "skill", "activity"))
_SHORT = 3
"""Text of up to so many words is taken for a skill."""
_MOST_EXPLAINED = 100
_AT_ONCE = 20_000


@dataclass(frozen=True)
class _Scorer:
    about: dict[Any, Any]
    """Its row of `automation_scorers`."""
    job: Job
    weights: Weights
    risks: "pd.Series[float]"
    """Of the lake's own tasks or skills."""

    def __call__(self, texts: Sequence[str]) -> Verdicts:
        return model_for(self.job).predict(self.weights, texts, self.job)


@lru_cache(1)
def _catalogue(snapshot: Snapshot) -> Catalogue:
    """As it was when the scorers were trained."""
    return Catalogue(Snapshot(snapshot.root, snapshot.latest["automation"].run_id))


@lru_cache(8)
def _scorer(snapshot: Snapshot, name: str) -> _Scorer:
    [about] = snapshot.frame(AUTOMATION_SCORERS, scorer=name).to_dict("records")
    settings, recipe = snapshot.latest["automation"].settings, Recipe.model_validate_json(about["recipe"])
    speaker = LanguageModel.model_validate(settings["language_model"])
    if recipe.model == "heuristic" and speaker.url:  # A lake from elsewhere must not decide where text and keys go.
        raise SkillshiftError("`score` sends nothing off this machine, and this scorer asks an endpoint. Use `run`.")
    job = Job(
        recipe, about["subject"], about["score"], tuple(json.loads(about["classes"])), _catalogue(snapshot), speaker
    )
    own = snapshot.frame(TASK_AUTOMATION if job.subject == "tasks" else SKILL_AUTOMATION, ["risk"], score=job.score)
    return _Scorer(about, job, keeping.unpacked(snapshot, name), own["risk"])


def score(
    texts: str | Sequence[str] = (),
    *,
    file: Address | None = None,
    column: str | None = None,
    kind: str | None = None,
    scores: str | Sequence[str] = (),
    explain: bool = False,
    lake: Address = "lake",
    run: int | None = None,
) -> pd.DataFrame:
    """How far some tasks or skills can be automated or moved abroad: a row for each text and score.

    The texts are typed, or in a `file`'s column `text`, `task` or `skill`, or `column`. `kind` is `task` or `skill`; by
    default, skills if most texts have up to three words. `scores` chooses among the lake's. `percentile` compares with
    the lake's own tasks or skills. With `explain`, there is a row for each word, with its Shapley value.
    """
    snapshot = open_lake(lake, run)
    given = _texts([texts] if isinstance(texts, str) else texts, file, column)
    parts = []
    for name in _choose(snapshot, given, kind, [scores] if isinstance(scores, str) else scores):
        scorer = _scorer(snapshot, name)
        rows = _explained(scorer, given) if explain else _scored(scorer, given)
        rows.insert(1, "scorer", name)
        parts.append(rows.assign(labels=scorer.about["labels"]))
    return pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)


def _texts(typed: Sequence[str], file: Address | None, column: str | None) -> list[str]:
    texts = list(map(tidy, typed))
    if file is not None:
        settings = Input(path=[os.fspath(file)], columns={"text": [column]} if column else {})
        rows = read_rows("score", settings, os.fspath(file), [_TEXT], any_of=["text"])
        texts += [row["text"] for row in rows if row["text"]]
    if not texts or not all(texts):
        raise SkillshiftError("Give some text to score, or a file with a column `text`.")
    return texts


def _choose(snapshot: Snapshot, texts: list[str], kind: str | None, scores: Sequence[str]) -> list[str]:
    if kind not in (None, "task", "skill"):
        raise SkillshiftError("Text is scored as a `task` or a `skill`. `occupation_automation` has the occupations.")
    known = snapshot.frame(AUTOMATION_SCORERS, ["scorer", "subject", "score"]).query("subject != 'occupations'")
    if known.empty:
        raise SkillshiftError("This lake has no scorer for text. Its project needs [[labels]], and a `skillshift run`.")
    rows = known[known["score"].isin(scores)] if scores else known
    rows = rows[rows["subject"] == f"{kind}s"] if kind else rows
    if rows.empty or set(scores) - set(rows["score"]):
        raise SkillshiftError(f"This lake has no such scorer. It has {listed(known['scorer'], 12)}.")
    short = 2 * sum(len(text.split()) <= _SHORT for text in texts) > len(texts)
    suited = rows.sort_values("subject", ascending=short, kind="stable")
    return list(suited.drop_duplicates("score").sort_index()["scorer"])


def _scored(scorer: _Scorer, texts: list[str]) -> pd.DataFrame:
    pieces = (scorer(texts[start : start + _AT_ONCE]) for start in range(0, len(texts), _AT_ONCE))
    rows = pd.concat([rollup.verdict_table(each, scorer.job.classes) for each in pieces], ignore_index=True)
    rows.insert(0, "text", texts)
    rows.insert(3, "percentile", rollup.percentiles(rows["risk"], scorer.risks) if len(scorer.risks) else float("nan"))
    catalogue = scorer.job.catalogue
    known = (catalogue.find(texts, "statements") >= 0) | (catalogue.find(texts, "activities") >= 0)
    return rows.assign(held_out_f1=[scorer.about["held_out_f1" if each else "typed_f1"] for each in known])


def _explained(scorer: _Scorer, texts: list[str]) -> pd.DataFrame:
    """The first row of each text is the risk of no text at all; the rest add up from it to the text's own."""
    parts = []
    for number, text in enumerate(texts):
        if len(tokens := text.split()) > _MOST_EXPLAINED:
            raise SkillshiftError(f"Text to explain may have {_MOST_EXPLAINED} words, not {len(tokens):,}.")
        values = [scorer([""]).risk[0], *shapley(tokens, lambda some: scorer(some).risk)]
        parts.append(
            pd.DataFrame({"text": text, "word": [None, *tokens], "adds_to_risk": values}, [number] * len(values))
        )
    return pd.concat(parts).assign(held_out_f1=scorer.about["typed_f1"])
