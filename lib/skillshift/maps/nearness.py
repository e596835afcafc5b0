"""Turning similarities into distances that can be drawn."""

import numpy as np
from numpy.typing import NDArray


def distance_of(similarity: NDArray[np.float64]) -> NDArray[np.float64]:
    """1 less the overlap of two items' similarities to all items (the Bhattacharyya coefficient); 0 to 1.

    Most raw similarities are 0 or nearly, and would put all such pairs equally far apart. Each is first taken relative
    to the two items' own, since a varied occupation is not very similar even to itself.
    """
    own = np.sqrt(np.where(np.diag(similarity) > 0, np.diag(similarity), 1))
    relative = similarity / own / own[:, None]
    np.fill_diagonal(relative, 1)
    roots = np.sqrt(relative / relative.sum(axis=1, keepdims=True))
    # Rounding keeps the order in which sums were taken from changing the map.
    distance = np.maximum(1 - roots @ roots.T, 0).round(9)
    np.fill_diagonal(distance, 0)
    return np.asarray(distance)
