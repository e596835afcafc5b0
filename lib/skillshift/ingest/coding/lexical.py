"""How like each occupation a title is, going by its spelling."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from skillshift.compiled import compiled
from skillshift.errors import SkillshiftError
from skillshift.ingest.coding.classification import SECTION, Classification
from skillshift.names import name_key

Scores = NDArray[np.float32]
"""Titles by occupations."""

_TOPICS = 300
_GENERIC = 0.025
"""A word such as "manager", which ends names of more than this share of the occupations, is no title alone."""
_ASIDES = re.compile(
    "senior|junior|sr|jr|snr|intern|internship|trainee|apprentice|apprenticeship|graduate|entry|level|experienced|fresh"
    "|full|part|time|temporary|temp|permanent|contract|freelance|remote|hybrid|urgent|urgently|hiring|needed|wanted"
    "|required|vacancy|vacancies|immediate|immediately|jobs?|position|male|female|[mfwd]|i+|iv|cum|and|or|of|the|for|in"
    "|at|to|with|an?|based|up|new|speaker|speaking|months?|years?"
)
_IN_FULL = {
    "admin": "administrative", "asst": "assistant", "dev": "developer", "exec": "executive", "hr": "human resources",
    "it": "ict", "mgr": "manager", "ops": "operations", "qa": "quality assurance", "qc": "quality control",
    "rep": "representative", "ui": "user interface", "ux": "user experience",
}  # fmt: skip


def essence(title: str) -> str:
    """A title in the singular, without words on rank, hours and hurry: `Sr. HR Mgr` is `human resource manager`."""
    words = " ".join(_IN_FULL.get(word, word) for word in re.findall(r"[^\W\d_]+", name_key(title))).split()
    words = [word for word in words if not _ASIDES.fullmatch(word)] or words
    return " ".join(re.sub(r"(?<=..[^s])s$", "", word) for word in words)


class Spelling:
    """TF-IDF of letter groups and of words, fitted on a classification's names and descriptions."""

    def __init__(self, classification: Classification) -> None:
        own = [list(dict.fromkeys(map(essence, each))) for each in classification.names]
        names = [name for each in own for name in each]
        if not any(names):
            raise SkillshiftError(f"The titles of [{SECTION}] have no words. Map `title` under [{SECTION}.columns].")
        about = map(essence, classification.descriptions)
        documents = [" ".join((*each, text)) for each, text in zip(own, about, strict=True)]
        self._owners = np.repeat(np.arange(len(own)), list(map(len, own)))
        self._as_written = _Owners([map(name_key, each) for each in classification.names])
        self._in_essence, self._titles = _Owners(own), _Owners([each[:1] for each in own])
        endings = Counter(word for each in own for word in {name.rpartition(" ")[2] for name in each})
        self._generic = {word for word, count in endings.items() if count > max(_GENERIC * len(own), 10)}

        letters = partial(TfidfVectorizer, analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True, dtype=np.float32)
        self._in_names, self._in_documents = letters(), letters()
        self._names = self._in_names.fit_transform(names).T.tocsr()
        self._documents = self._in_documents.fit_transform(documents).T.tocsr()
        self._words = TfidfVectorizer(token_pattern=r"\S+", sublinear_tf=True, dtype=np.float32)
        by_word = self._words.fit_transform(documents)
        self._by_initial = {
            letter: list(each) for letter, each in groupby(sorted(self._words.vocabulary_), lambda w: w[0])
        }
        self._name_shares, self._uses = self._words.transform(names).power(2).T.tocsr(), by_word.sign().T.tocsr()
        self._topics = np.ascontiguousarray(randomized_svd(by_word, _TOPICS, n_iter=4, random_state=0)[2].T)
        self._in_topics = normalize(by_word @ self._topics)

    def likeness(self, titles: Sequence[str]) -> dict[str, Scores]:
        essences = [" ".join(map(self._corrected, essence(title).split())) for title in titles]
        words, everyone = self._words.transform(essences), np.arange(self._owners[-1] + 1)
        nearest = _nearest(self._in_names.transform(essences), self._names, self._owners)
        holds, is_title = _nearest(words.sign(), self._name_shares, self._owners), self._titles.of(essences)
        # TF-IDF passes over letter groups that it has never seen, though they make a title less like any name.
        cut, known = self._in_names.build_analyzer(), self._in_names.vocabulary_.__contains__
        known_shares = [sum(map(known, groups)) / max(len(groups), 1) for groups in map(cut, essences)]
        return {
            "nearest name": nearest,
            "all names": _nearest(self._in_documents.transform(essences), self._documents, everyone),
            "holds a name": holds,
            "words in use": _nearest(words.power(2), self._uses, everyone),
            "topic": normalize(words @ self._topics) @ self._in_topics.T,
            "is a name": self._in_essence.of(essences),
            "is a name as written": self._as_written.of(list(map(name_key, titles))),
            "is the title": is_title,
            "fit": (nearest * np.sqrt(known_shares, dtype=np.float32)[:, None] + holds) / 2,
            "says enough": np.maximum(is_title, np.c_[[each not in self._generic for each in essences]]),
        }

    def _corrected(self, word: str) -> str:
        """A long unknown word that is one slip of the finger from a known one is taken for that."""
        if len(word) < 7 or word in self._words.vocabulary_:
            return word
        close = process.extractOne(word, self._by_initial.get(word[0], ()), scorer=OSA.distance, score_cutoff=1)
        return str(close[0]) if close else word


class _Owners:
    """Which occupations have a text."""

    def __init__(self, texts: Sequence[Iterable[str]]) -> None:
        self._count, self._owners = len(texts), dict[str, list[int]]()
        for occupation, own in enumerate(texts):
            for text in own:
                self._owners.setdefault(text, []).append(occupation)

    def of(self, texts: Sequence[str]) -> Scores:
        owned = np.zeros((len(texts), self._count), np.float32)
        for row, text in zip(owned, texts, strict=True):
            row[self._owners.get(text, [])] = 1
        return owned


def _nearest(titles: sp.csr_matrix, postings: sp.csr_matrix, owners: NDArray[np.intp]) -> Scores:
    """The largest product of each title with any of each occupation's columns of `postings`."""
    return _largest(
        (titles.indptr, titles.indices, titles.data), (postings.indptr, postings.indices, postings.data), owners
    )


_Rows = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]


@compiled
def _largest(titles: _Rows, postings: _Rows, owners: NDArray[np.intp]) -> Scores:
    (starts, features, weights), (firsts, names, values) = titles, postings
    largest, sums = np.zeros((len(starts) - 1, owners[-1] + 1), np.float32), np.empty(len(owners), np.float32)
    for title, row in enumerate(largest):
        sums[:] = 0
        for at in range(starts[title], starts[title + 1]):
            for posting in range(firsts[features[at]], firsts[features[at] + 1]):
                sums[np.uint32(names[posting])] += weights[at] * values[posting]
        for name in range(len(owners)):
            row[owners[name]] = max(row[owners[name]], sums[name])
    return largest
