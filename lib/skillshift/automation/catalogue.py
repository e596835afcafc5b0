"""What the lake knows of work, apart from labels: tasks, their activities, and occupations' ratings and skills."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.automation.examples import PARTS
from skillshift.errors import SkillshiftError
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.ads import SKILLS
from skillshift.lake.tables.automation import TEXT_EMBEDDINGS
from skillshift.lake.tables.space import SKILL_DEMAND
from skillshift.lake.tables.work import OCCUPATION_SKILLS, TASK_ACTIVITIES, TASKS
from skillshift.measures.skill_sets import as_shares
from skillshift.names import name_key
from skillshift.occupations.facts import Facts
from skillshift.settings.automation import WORDS
from skillshift.text.embeddings import embeddings
from skillshift.text.encoders import Vectors


def text_key(text: str) -> str:
    """What all spellings of a task or skill share."""
    return name_key(text).rstrip(". ")


def links(rows: Sequence[str], columns: Sequence[str], among: tuple[pd.Index, pd.Index]) -> sp.csr_array:
    """A matrix with a 1 for each pair whose ends are both known."""
    at = among[0].get_indexer(pd.Index(rows)), among[1].get_indexer(pd.Index(columns))
    known = (at[0] >= 0) & (at[1] >= 0)
    matrix = sp.csr_array((np.ones(known.sum(), np.float32), (at[0][known], at[1][known])), tuple(map(len, among)))
    return matrix.sign()


class Catalogue:
    def __init__(self, snapshot: Snapshot, *, training: bool = False) -> None:
        self.snapshot, self._training = snapshot, training
        self.tasks = snapshot.frame(TASKS)
        self.facts = Facts(snapshot, also=self.tasks["occupation"])
        self.codes = self.facts.codes
        self.kept: dict[str, dict[str, Vectors]] = {}
        """By encoder, the embeddings that scorers need again for every new text."""
        self._stored: dict[str, dict[str, Vectors]] = {}
        self.memory: dict[object, Any] = {}
        """What models derive from the catalogue alone, so that folds can share it."""

    @cached_property
    def _pairs(self) -> pd.DataFrame:
        """`occupation`, `task` and `activity`, with one spelling for each task."""
        pairs = self.tasks.merge(self.snapshot.frame(TASK_ACTIVITIES), on="task_id", how="left")
        return pairs.assign(task=pairs.groupby(pairs["task"].map(text_key))["task"].transform("first"))

    @cached_property
    def statements(self) -> pd.Index:
        """The tasks' distinct texts."""
        return pd.Index(self._pairs["task"].unique(), dtype=object)

    @cached_property
    def activities(self) -> pd.Index:
        names = self._pairs["activity"].dropna()
        return pd.Index(names[~names.map(text_key).duplicated()], dtype=object)

    @cached_property
    def statement_activities(self) -> sp.csr_array:
        pairs = self._pairs.dropna(subset="activity")
        ends = (self.statements, self.activities.map(text_key))
        return links(list(pairs["task"]), list(pairs["activity"].map(text_key)), ends)

    @cached_property
    def statement_occupations(self) -> sp.csr_array:
        return links(list(self._pairs["task"]), list(self._pairs["occupation"]), (self.statements, self.codes))

    @cached_property
    def _keys(self) -> dict[str, pd.Index]:
        return {"statements": self.statements.map(text_key), "activities": self.activities.map(text_key)}

    def find(self, texts: Sequence[str], among: str) -> NDArray[np.intp]:
        """Where each text is among the `statements` or `activities`; -1 if it is not."""
        return self._keys[among].get_indexer(pd.Index(list(map(text_key, texts)), dtype=object))

    def activities_of(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        """The activities that each known task is a case of."""
        cells, names = self.statement_activities, self.activities.to_numpy()
        return [
            tuple(names[cells.indices[slice(*cells.indptr[at : at + 2])]]) if at >= 0 else ()
            for at in self.find(texts, "statements")
        ]

    @cached_property
    def ratings(self) -> Vectors:
        """Occupations x standardised ratings; 0, the average, where there are none."""
        if len(self.facts.ratings) < 2:
            return np.zeros((len(self.codes), 0), np.float32)
        return np.nan_to_num(self.facts.standard_ratings).astype(np.float32)

    @cached_property
    def occupation_skills(self) -> pd.DataFrame:
        return self.snapshot.frame(OCCUPATION_SKILLS)

    @cached_property
    def skills(self) -> pd.DataFrame:
        """Every `skill` worth scoring, with the `text` to score it by, and its `skill_id` if ads ask for it."""
        advertised = self.snapshot.frame(SKILLS)
        advertised = advertised[
            advertised["skill_id"].isin(self.snapshot.frame(SKILL_DEMAND, ["skill_id"])["skill_id"])
        ]
        measures = list(self.facts.ratings.columns)
        others = pd.DataFrame({"skill": [*self.occupation_skills["skill"].unique(), *measures]}, dtype=object)
        rows = pd.concat([advertised.astype({"skill_id": "Int32"}), others]).drop_duplicates("skill")
        plain = {name: name.partition(": ")[2] or name for name in measures}
        return rows.assign(text=[plain.get(name, name) for name in rows["skill"]]).reset_index(drop=True)

    def mix(self, items: Sequence[str]) -> sp.csr_array:
        """Occupation items x the lake's occupations, each row summing to 1."""
        pairs = [(number, code) for number, item in enumerate(items) for code in item.split(PARTS)]
        numbers, codes = zip(*pairs, strict=True)
        return as_shares(links(numbers, codes, (pd.RangeIndex(len(items)), self.codes)))

    def vectors(self, texts: Sequence[str], encoder: str, *, keep: bool = False) -> Vectors:
        """Embeddings. Those to `keep` go into the lake, so that `score` on another machine need not redo them."""
        if encoder == WORDS:
            from sklearn.feature_extraction.text import HashingVectorizer

            hashing = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 5), n_features=1024, dtype=np.float32)
            return np.asarray(hashing.transform(texts).toarray())
        if encoder not in self._stored:
            self._stored[encoder] = self._from_lake(encoder)
        known = self._stored[encoder]
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, embeddings(new, encoder), strict=True))
        if keep:
            self.kept.setdefault(encoder, {}).update((text, known[text]) for text in texts)
        return np.stack([known[text] for text in texts])

    def _from_lake(self, encoder: str) -> dict[str, Vectors]:
        """A folder may hold another model by now, whose vectors must not meet these."""
        rows = self.snapshot.read(TEXT_EMBEDDINGS, ["text", "vector"], encoder=encoder).to_pydict()
        stored = {text: np.frombuffer(data, "<f4") for text, data in zip(*rows.values(), strict=True)}
        if stored and os.path.isdir(encoder):
            text = rows["text"][0]
            [now] = embeddings([text], encoder)
            if now.shape != stored[text].shape or not np.allclose(now, stored[text], atol=1e-4):
                if not self._training:
                    raise SkillshiftError(f"{encoder} has changed since training; `skillshift run` trains again.")
                return {}
        return stored
