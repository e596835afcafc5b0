"""How like each occupation a title is, going by its spelling."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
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
from skillshift.ingest.coding.essence import asides, essence
from skillshift.names import name_key

Scores = NDArray[np.float32]
"""Titles by occupations."""

_TOPICS = 300
_GENERIC = 0.025
"""A word such as "manager", which ends names of more than this share of the occupations, is no title alone."""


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
        titles = [each[0] for each in own]
        self._as_written, self._in_essence = (_Owners(classification.names, key) for key in (name_key, essence))
        self._titles = _Owners([each[:1] for each in classification.names], essence)
        self._length = np.log([each.count(" ") + 1 for each in titles], dtype=np.float32)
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
        self._pairs = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), binary=True, dtype=np.float32)
        owned = sp.csr_matrix((np.ones(len(names), np.float32), (self._owners, np.arange(len(names)))))
        self._mean_pairs = normalize(owned @ self._pairs.fit_transform(names)).T.tocsr()
        self._title_shares = self._pairs.transform(titles).power(2).T.tocsr()

    def likeness(self, titles: Sequence[str]) -> dict[str, Scores]:
        """Measures by name. A "name" is any of an occupation's, and "the title" its first."""
        essences = [" ".join(map(self._corrected, essence(title).split())) for title in titles]
        words, everyone = self._words.transform(essences), np.arange(self._owners[-1] + 1)
        nearest = _nearest(self._in_names.transform(essences), self._names, self._owners)
        holds, pairs = _nearest(words.sign(), self._name_shares, self._owners), self._pairs.transform(essences)
        is_title = self._titles.of(titles, essences)
        # TF-IDF passes over letter groups that it has never seen, though they make a title less like any name.
        cut, known = self._in_names.build_analyzer(), self._in_names.vocabulary_.__contains__
        known_shares = [sum(map(known, groups)) / max(len(groups), 1) for groups in map(cut, essences)]
        return {
            "nearest name": nearest,
            "all names": _nearest(self._in_documents.transform(essences), self._documents, everyone),
            "holds a name": holds,
            "words in use": _nearest(words.power(2), self._uses, everyone),
            "topic": normalize(words @ self._topics) @ self._in_topics.T,
            "is a name": self._in_essence.of(titles, essences),
            "is a name as written": self._as_written.of(titles, map(name_key, titles)),
            "is the title": is_title,
            "holds the title": _nearest(pairs.sign(), self._title_shares, everyone),
            "word pairs": _nearest(pairs, self._mean_pairs, everyone),
            "length of the title": self._length,
            "fit": (nearest * np.sqrt(known_shares, dtype=np.float32)[:, None] + holds) / 2,
            "says enough": np.maximum(is_title, np.c_[[each not in self._generic for each in essences]]),
        }

    def _corrected(self, word: str) -> str:
        """A long unknown word that is one slip of the finger from just one known word is taken for that."""
        if len(word) < 7 or word in self._words.vocabulary_:
            return word
        close = process.extract(word, self._by_initial.get(word[0], ()), scorer=OSA.distance, score_cutoff=1)
        return str(close[0][0]) if len(close) == 1 else word


class _Owners:
    """Which occupations have a name with the same key as a title.

    The title must also have the name's asides: a "Senior Plumber" is a "Plumber", but no "Apprentice Plumber".
    """

    def __init__(self, names: Sequence[Sequence[str]], key: Callable[[str], str]) -> None:
        self._count, self._owners = len(names), dict[str, list[tuple[int, str]]]()
        for occupation, own in enumerate(names):
            for name in own:
                self._owners.setdefault(key(name), []).append((occupation, name))

    def of(self, titles: Sequence[str], keys: Iterable[str]) -> Scores:
        owned = np.zeros((len(titles), self._count), np.float32)
        for row, title, key in zip(owned, titles, keys, strict=True):
            row[[owner for owner, name in self._owners.get(key, ()) if asides(name) <= asides(title)]] = 1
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
