"""The semantic matcher: the skills that a text describes, as well as those that it names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from skillshift.errors import SkillshiftError
from skillshift.ingest.extraction.dictionary import Dictionary
from skillshift.ingest.extraction.tokens import Places
from skillshift.text.embeddings import embeddings
from skillshift.text.encoders import Vectors

MAX_SKILLS = 50_000
MIN_SCORE = 0.66
_SENTENCE_WORDS, _PHRASE_WORDS = 80, 3
_PER_PHRASE = 16
"""A phrase speaks only for this many skills."""
_RIVALRY = 0.5
"""What a skill loses, of its distance behind the phrase's nearest skill."""
_NAMED = 0.15
"""What it gains if the sentence names it."""
_ALIKE = 0.6
"""Of two skills with this cosine, a sentence describes only the better."""
_ROWS = 256

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.\w\.)\s+(?=[^a-z])|\n(?![a-z])|[|\u2022\u3002]")
_CLAUSE_END = re.compile(r"[,;:()/*]|\.(?!\w)")
_WORD = re.compile(r"\w(?:[\w.'&-]*\w)?[+#]*")


@dataclass(frozen=True)
class Semantic:
    dictionary: Dictionary
    model: str
    vectors: Vectors
    """One for each of the dictionary's skills."""
    min_score: float

    @property
    def skills(self) -> list[str]:
        return self.dictionary.skills

    def find(self, texts: Sequence[str]) -> tuple[Places, Places]:
        split = list(map(sentences_of, texts))
        owners = np.repeat(np.arange(len(texts)), list(map(len, split)))
        numbers, sentences = pd.factorize(np.array([each for own in split for each in own], object))
        found = [self._chosen(row) for rows in self.scores(list(sentences)) for row in rows]
        named = self.dictionary.find(texts)
        pairs = [owner * len(self.skills) + found[number] for owner, number in zip(owners, numbers, strict=True)]
        return np.divmod(np.unique(np.concatenate([named[0] * len(self.skills) + named[1], *pairs])), len(self.skills))

    def scores(self, sentences: Sequence[str]) -> Iterator[NDArray[np.float32]]:
        """Sentences by skills, some rows at a time: the mean of the sentence's cosine and that of its best phrase.

        A sentence often asks for several things, and its one vector blurs them; a phrase alone lacks the context.
        """
        if not len(sentences):
            return
        phrases = list(map(_phrases, sentences))
        numbers, distinct = pd.factorize(np.array([each for own in phrases for each in own], object))
        nearest, cosines = self._nearest(embeddings(list(distinct), self.model))
        ends, wholes = np.cumsum([0, *map(len, phrases)]), embeddings(sentences, self.model)
        for start in range(0, len(sentences), _ROWS):
            some, bounds = sentences[start : start + _ROWS], ends[start : start + _ROWS + 1]
            own, rows = numbers[bounds[0] : bounds[-1]], np.repeat(np.arange(len(some)), np.diff(bounds))
            scores = np.zeros((len(some), len(self.skills)), np.float32)
            np.maximum.at(scores, (rows[:, None], nearest[own]), cosines[own])
            scores += wholes[start : start + _ROWS] @ self.vectors.T
            scores /= 2
            named = self.dictionary.find(some)
            kept = scores[named] + _NAMED
            # An encoder takes any chef for Chef, and any R for R.
            scores[:, self.dictionary.doubtful] = 0
            scores[named] = kept
            scores[self.dictionary.is_boilerplate(some)] = 0
            yield scores

    def _chosen(self, scores: NDArray[np.float32]) -> Places:
        chosen: list[int] = []
        for skill in sorted(np.flatnonzero((scores >= self.min_score) & (scores > 0)), key=lambda at: -scores[at]):
            if (self.vectors[chosen] @ self.vectors[skill] < _ALIKE).all():
                chosen.append(int(skill))
        return np.array(chosen, np.int64)

    def _nearest(self, phrases: Vectors) -> tuple[Places, NDArray[np.float32]]:
        count = min(_PER_PHRASE, len(self.skills))
        nearest, cosines = np.empty((len(phrases), count), np.int64), np.empty((len(phrases), count), np.float32)
        for start in range(0, len(phrases), _ROWS):
            rows, every = slice(start, start + _ROWS), phrases[start : start + _ROWS] @ self.vectors.T
            nearest[rows] = np.argpartition(every, -count, axis=1)[:, -count:]
            cosines[rows] = np.take_along_axis(every, nearest[rows], axis=1)
        return nearest, cosines - _RIVALRY * (cosines.max(axis=1, keepdims=True) - cosines)


def build_semantic(terms: pd.DataFrame, dictionary: Dictionary, model: str, min_score: float | None) -> Semantic:
    """A skill's vector lies between its name's and the mean of its spellings'. A description stands in for aliases."""
    if len(dictionary.skills) > MAX_SKILLS:
        raise SkillshiftError(f"The semantic matcher takes {MAX_SKILLS:,} skills, not {len(dictionary.skills):,}.")
    lone = terms.drop_duplicates("skill", keep=False).dropna(subset="description")
    texts = pd.concat([terms, lone.assign(spelling=lone["description"])])
    means = np.zeros_like(names := embeddings(dictionary.skills, model))
    np.add.at(
        means,
        pd.Index(dictionary.skills).get_indexer(pd.Index(texts["skill"])),
        embeddings(list(texts["spelling"]), model),
    )
    return Semantic(
        dictionary, model, normalize(names + normalize(means)), MIN_SCORE if min_score is None else min_score
    )


def sentences_of(text: str) -> list[str]:
    """A very long one is cut into several."""
    sentences = [each.split() for each in _SENTENCE_END.split(text) if _WORD.search(each)]
    return [
        " ".join(each[at : at + _SENTENCE_WORDS]) for each in sentences for at in range(0, len(each), _SENTENCE_WORDS)
    ]


def _phrases(sentence: str) -> list[str]:
    """The runs of a few words that neither start nor end with one like "the"."""
    phrases = []
    for clause in _CLAUSE_END.split(sentence.lower()):
        words = _WORD.findall(clause)
        solid = {at for at, word in enumerate(words) if word not in ENGLISH_STOP_WORDS and not word.isdigit()}
        phrases += [" ".join(words[a : b + 1]) for a in solid for b in range(a, a + _PHRASE_WORDS) if b in solid]
    return list(dict.fromkeys(phrases))
