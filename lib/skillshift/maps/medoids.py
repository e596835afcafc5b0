"""k-medoids: a greedy start, then the best swap until none helps (PAM, as in Schubert and Rousseeuw 2021)."""

import numpy as np
from numpy.typing import NDArray

_NO_GAIN = 1e-9


def k_medoids(distance: NDArray[np.float64], most: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The medoids, largest cluster first, and each point's cluster. There are fewer if fewer points differ."""
    medoids = [int(distance.sum(axis=1).argmin())]
    while len(medoids) < most:
        gains = np.maximum(distance[medoids].min(axis=0) - distance, 0).sum(axis=1)
        if gains.max() < _NO_GAIN:
            break
        medoids.append(int(gains.argmax()))
    while len(medoids) > 1:
        nearest, second = np.partition(distance[medoids], 1, axis=0)[:2]
        members = distance[medoids].argmin(axis=0)[:, None] == np.arange(len(medoids))
        # Candidates x medoids: every point may go to the candidate, and the medoid's own must go somewhere.
        change = np.minimum(distance - nearest, 0).sum(axis=1, keepdims=True)
        change = change + (np.clip(distance, nearest, second) - nearest) @ members
        if change.min() > -_NO_GAIN:
            break
        candidate, replaced = np.unravel_index(change.round(9).argmin(), change.shape)
        medoids[replaced] = int(candidate)
    clusters = distance[medoids].argmin(axis=0)
    order = np.lexsort((np.array(medoids), -np.bincount(clusters, minlength=len(medoids))))
    return np.array(medoids)[order], np.argsort(order)[clusters]
