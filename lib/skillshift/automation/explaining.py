"""Which words made a score."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import comb

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.automation.examples import Positions
from skillshift.automation.models.word_vectors import words

_EXACT_UP_TO = 8
_ORDERS = 12
_TERMS = 20


def shapley(tokens: Sequence[str], value: Callable[[list[str]], NDArray[np.float64]], seed: int = 0) -> np.ndarray:
    """Each token's Shapley value. They sum to the whole text's value less that of no text.

    Exact for short texts; otherwise the mean over random orders of the tokens and their reverses.
    """
    size = len(tokens)

    def values(kept: NDArray[np.bool_]) -> NDArray[np.float64]:
        return value([" ".join(np.array(tokens)[row]) for row in kept])

    if size <= _EXACT_UP_TO:
        sets, bits = np.arange(2**size), 1 << np.arange(size)
        kept = sets[:, None] & bits > 0
        worth = values(kept)
        weight = np.array([1 / (size * comb(size - 1, min(int(count), size - 1))) for count in kept.sum(axis=1)])
        return np.asarray(weight @ (worth[sets[:, None] | bits] - worth[:, None]))
    random = np.random.default_rng(seed)
    places = np.array([random.permutation(size) for _ in range(_ORDERS)])
    places = np.vstack([places, size - 1 - places])
    kept = places[:, None, :] < np.arange(size + 1)[:, None]
    steps = np.diff(values(kept.reshape(-1, size)).reshape(len(places), -1))
    return np.asarray(np.take_along_axis(steps, places, axis=1).mean(axis=0))


def word_counts(texts: Sequence[str]) -> list[dict[str, float]]:
    return [dict(Counter(words(text))) for text in texts]


def class_terms(weights: Sequence[Mapping[str, float]], labels: Positions, classes: Sequence[str]) -> pd.DataFrame:
    """The words with the most weight in each class's texts, over what they have in the others'."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    cells = [
        (label, term, weight)
        for label, own in zip(labels, weights, strict=True)
        for term, weight in own.items()
        if term not in ENGLISH_STOP_WORDS and term != "using" and term[:1].isalpha() and len(term) > 1
    ]
    totals = pd.DataFrame(cells, columns=["label", "term", "weight"]).groupby(["term", "label"])["weight"].sum()
    table, rows = totals.unstack(fill_value=0) if cells else pd.DataFrame(), []
    for label in table:
        others = table.sum(axis=1) - table[label]
        lead = (table[label] / table[label].sum() - others / (others.sum() or 1)).nlargest(_TERMS)
        rows += [(classes[int(str(label))], rank, *each) for rank, each in enumerate(lead[lead > 0].items(), 1)]
    return pd.DataFrame(rows, columns=["label", "rank", "term", "weight"])
