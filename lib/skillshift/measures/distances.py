"""Distances between occupations, from ratings and from codes."""

import re
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_MOST_PAIRS = 300_000


def z_scores(ratings: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each measure in standard deviations (n - 1). A missing rating is the mean; a constant measure is 0."""
    spread = np.nanstd(ratings, axis=0, ddof=1) if len(ratings) > 1 else np.zeros(ratings.shape[1])
    return np.asarray(np.nan_to_num((ratings - np.nanmean(ratings, axis=0)) / np.where(spread > 1e-12, spread, np.inf)))


def principal_scores(ratings: NDArray[np.float64], agreement: float = 0.99) -> NDArray[np.float64]:
    """Occupations x the fewest principal components whose distances rank pairs as the full ones do (Spearman).

    Past 300,000 pairs, the agreement is judged on an even sample of them.
    """
    from scipy.stats import rankdata

    left, spread, _ = np.linalg.svd(z_scores(ratings), full_matrices=False)
    scores = left * spread
    first, second = (index[:: len(index) // _MOST_PAIRS + 1] for index in np.triu_indices(len(scores), 1))

    def squared(kept: int) -> NDArray[np.float64]:
        products = scores[:, :kept] @ scores[:, :kept].T
        lengths = np.diag(products)
        return np.asarray((lengths[first] + lengths[second] - 2 * products[first, second]).round(9))

    full = squared(len(spread))
    if len(first) < 3 or not np.ptp(full):
        return np.asarray(scores)
    full_ranks = rankdata(full)

    def agrees(kept: int) -> bool:
        return bool(np.corrcoef(rankdata(squared(kept)), full_ranks)[0, 1] > agreement)

    # Agreement rises with each further component, so the fewest can be found by bisection.
    return np.asarray(scores[:, : 1 + bisect_left(range(1, len(spread)), True, key=agrees)])


def euclidean(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """All distances; NaN for a point with NaN coordinates."""
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(points, points))


def _characters(codes: Sequence[str]) -> NDArray[np.str_]:
    plain = [re.sub(r"\W", "", code) for code in codes]
    width = max(map(len, plain))
    return np.array([list(code.ljust(width)) for code in plain])


def shared_prefix(codes: Sequence[str]) -> NDArray[np.int8]:
    """How many leading letters and digits each two codes share. Equal codes share the length of the longest."""
    shared, alive = np.zeros((len(codes),) * 2, np.int8), np.ones((len(codes),) * 2, bool)
    for column in _characters(codes).T:
        alive &= column[:, None] == column
        shared += alive
    return shared
