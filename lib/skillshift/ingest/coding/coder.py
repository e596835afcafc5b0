"""The likeliest code for a title, and how sure it is."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.special import expit, softmax
from sklearn.preprocessing import normalize

from skillshift.ingest.coding.classification import Classification
from skillshift.ingest.coding.lexical import Scores, Spelling
from skillshift.text.embeddings import embeddings

MAX_TITLE = 300
"""Characters of a title that are looked at."""
_CELLS = 4_000_000

# The measures' weights were tuned on ad titles labelled with ESCO, and on titles left out of O*NET.
_WEIGHTS = {  # Without an encoder, and with one.
    "is a name": (3, 2.5),
    "is a name as written": (5, 5),
    "is the title": (2, 2),
    "nearest name": (3.5, 1.5),
    "all names": (5, 1),
    "holds a name": (3.5, 2.5),
    "holds the title": (2, 1.5),
    "words in use": (4, 1.5),
    "word pairs": (1.5, 0.5),
    "topic": (7, 3),
    "length of the title": (-1, -1),
    "nearest meaning": (0, 9),
    "mean meaning": (0, 9),
    "description": (0, 6.5),
}
_HALF_FIT, _FIT_SCALE = 0.6, 0.08
_GENERIC = 0.3
"""What is left of the confidence in a title such as "Manager"."""
_COSINE_AHEAD = 0.1
"""By how much an encoder's cosine usually exceeds the spelling's fit, for titles that are as alike."""


class Meaning:
    """An encoder's vectors of a classification's names and descriptions."""

    def __init__(self, classification: Classification, model: str) -> None:
        self._model, names = model, classification.names
        self._starts = np.cumsum([0, *map(len, names)])[:-1]
        self._names = embeddings([name for each in names for name in each], model)
        self._means = normalize(np.add.reduceat(self._names, self._starts))
        about = [text or each[0] for text, each in zip(classification.descriptions, names, strict=True)]
        self._descriptions = embeddings(about, model)

    def likeness(self, titles: Sequence[str]) -> dict[str, Scores]:
        vectors = embeddings(titles, self._model)
        return {
            "nearest meaning": np.maximum.reduceat(vectors @ self._names.T, self._starts, axis=1),
            "mean meaning": vectors @ self._means.T,
            "description": vectors @ self._descriptions.T,
        }


def code_titles(
    titles: Sequence[str], classification: Classification, model: str | None
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Each title's position in `classification.codes`, and its confidence. Without `model`, only spelling counts.

    A softmax of the weighted measures shares each title out among the occupations, and each share is then lessened
    as the occupation's names fit the title less. A code's confidence is the sum over its occupations, so it is low both
    when several codes fit and when none does.
    """
    best, confidence = np.zeros(len(titles), np.intp), np.zeros(len(titles))
    if not len(titles):
        return best, confidence
    judges: list[Spelling | Meaning] = [Spelling(classification)]
    judges += [Meaning(classification, model)] if model else []
    occupations = np.arange(len(classification.names))
    by_code = sp.csr_array((np.ones(len(occupations)), (occupations, classification.coded_as)))
    step = min(_CELLS // len(occupations), 512)
    for start in range(0, len(titles), step):
        some = [title[:MAX_TITLE] for title in titles[start : start + step]]
        measures = {name: scores for judge in judges for name, scores in judge.likeness(some).items()}
        scores = sum(weights[bool(model)] * measures[name] for name, weights in _WEIGHTS.items() if name in measures)
        fit = np.maximum(measures["fit"], measures.get("nearest meaning", 0) - _COSINE_AHEAD)
        trust = expit((fit - _HALF_FIT) / _FIT_SCALE) * np.maximum(measures["says enough"], _GENERIC)
        shares = (softmax(scores, axis=1) * trust) @ by_code
        best[start : start + step], confidence[start : start + step] = shares.argmax(axis=1), shares.max(axis=1)
    return best, confidence
