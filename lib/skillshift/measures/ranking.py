"""Places in a ranking."""

import numpy as np
from numpy.typing import NDArray


def ranks_in_rows(scores: NDArray[np.float64]) -> NDArray[np.int32]:
    """Each score's place in its row: 1 for the highest, equal scores sharing the best place, and NaN last.

    Scores are compared to seven digits, so that the order in which sums were taken cannot break a tie.
    """
    lowest_first = np.where(np.isnan(scores), np.inf, -scores).astype(np.float32)
    order = np.argsort(lowest_first, axis=1)
    ordered = np.take_along_axis(lowest_first, order, axis=1)
    places = np.tile(np.arange(1, scores.shape[1] + 1, dtype=np.int32), (len(scores), 1))
    places[:, 1:] *= ordered[:, 1:] != ordered[:, :-1]
    result = np.empty_like(places)
    np.put_along_axis(result, order, np.maximum.accumulate(places, axis=1), axis=1)
    return result


def count_below(values: NDArray[np.floating], among: NDArray[np.floating]) -> NDArray[np.float64]:
    """How many of `among` are below each value, a tie counting half."""
    ordered = np.sort(among)
    return np.asarray((ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2)


def area_under_roc(positives: NDArray[np.float64], negatives: NDArray[np.float64]) -> float:
    """The chance that a positive scores above a negative, a tie counting half."""
    return float(count_below(positives, negatives).mean() / len(negatives))
