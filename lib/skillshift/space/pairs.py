"""Counting the ads that use two skills together, and finding each skill's nearest.

Pairs are held once, as rows of the upper triangle by place, and are made in blocks of rows to bound memory.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.compiled import compiled

_BATCH = 64


def block_edges(companions: NDArray[np.int64], most_pairs: int) -> list[int]:
    """Cut the places into blocks with about `most_pairs` pairs at most.

    `companions` is, for each place, the number of mentions in the ads that ask for it: it has no more pairs than that.
    """
    bounds = np.cumsum(np.minimum(companions, np.arange(len(companions))[::-1]))
    if not len(bounds):
        return [0]
    cuts = np.linspace(0, bounds[-1], -(-bounds[-1] // most_pairs) + 1)[1:-1]
    return sorted({0, *np.searchsorted(bounds, cuts).tolist(), len(bounds)})


def count_pairs(effective: sp.csr_array, edges: Sequence[int]) -> Iterator[sp.csr_array]:
    """For each block, its rows of the strict upper triangle of E'E, where E is ads x skills."""
    by_skill, width = effective.tocsc(), effective.shape[1]
    reach = np.minimum(by_skill.T @ np.diff(effective.indptr).astype(np.int64), np.arange(width)[::-1])
    for low, high in pairwise(edges):
        parts = _count(
            effective.indptr, effective.indices, by_skill.indptr, by_skill.indices, low, high, reach[low:high].sum()
        )
        yield sp.csr_array(parts, (high - low, width))


def pair_similarity(
    first: NDArray[np.int32], second: NDArray[np.int32], together: NDArray[np.int32], uses: NDArray[np.int32]
) -> NDArray[np.float64]:
    """theta = ads using both effectively / the larger of the two skills' effective uses."""
    return np.asarray(together / np.maximum(uses.take(first), uses.take(second)))


class Nearest:
    """The nearest skills so far, for every place. Among equals the lower place wins."""

    def __init__(self, places: int, most: int) -> None:
        self._similarity = np.zeros((places, most))
        self._neighbour, self._together = np.zeros((2, places, most), np.int32)
        self._bar = np.zeros(places)

    def offer(
        self,
        skill: NDArray[np.int32],
        other: NDArray[np.int32],
        together: NDArray[np.int32],
        similarity: NDArray[np.float64],
    ) -> None:
        _offer(skill, other, together, similarity, self._neighbour, self._together, self._similarity, self._bar)

    def rows(self) -> dict[str, np.ndarray]:
        skill, rank = np.nonzero(self._similarity)
        return {
            "skill": skill.astype(np.int32),
            "other": self._neighbour[skill, rank],
            "together": self._together[skill, rank],
            "similarity": self._similarity[skill, rank],
            "rank": rank + 1,
        }


@compiled
def _count(
    offsets: NDArray[np.int32],
    skills: NDArray[np.int32],
    starts: NDArray[np.int32],
    ads: NDArray[np.int32],
    low: int,
    high: int,
    most: int,
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
    width = len(starts) - 1
    counts, columns = np.empty(most + 1, np.int32), np.empty(most + 1, np.int32)
    ends, tally = np.zeros(high - low + 1, np.int32), np.zeros(width, np.int32)
    firsts, lasts, leads = np.empty((3, _BATCH), np.uint32)
    end = 0
    for skill in range(low, high):
        start, met = end, 0
        for batch in range(starts[skill], starts[skill + 1], _BATCH):
            # A skill's ads lie far apart. Touching a batch of them first lets the memory fetch them side by side.
            size = min(_BATCH, starts[skill + 1] - batch)
            for use in range(size):
                ad = np.uint32(ads[batch + use])
                firsts[use], lasts[use] = offsets[ad], offsets[ad + 1]
            for use in range(size):
                leads[use] = skills[firsts[use]] + skills[lasts[use] - 1]
            for use in range(size):
                for at in range(firsts[use], lasts[use]):
                    tally[np.uint32(skills[at])] += skills[at] > skill
                met += lasts[use] - firsts[use]
        if 16 * met > width - skill:  # Sweeping the row gives sorted pairs, and is cheap unless they are few.
            for other in range(np.uint32(skill + 1), np.uint32(width)):
                columns[np.uint32(end)], counts[np.uint32(end)] = other, tally[other]
                end += tally[other] > 0
                tally[other] = 0
        else:
            for use in range(starts[skill], starts[skill + 1]):
                for at in range(offsets[ads[use]], offsets[ads[use] + 1]):
                    columns[end], counts[end] = skills[at], tally[skills[at]]
                    end += tally[skills[at]] > 0
                    tally[skills[at]] = 0
        ends[skill - low + 1] = ends[skill - low] + end - start
    return counts[:end], columns[:end], ends


@compiled
def _offer(
    skills: NDArray[np.int32],
    others: NDArray[np.int32],
    together: NDArray[np.int32],
    similarity: NDArray[np.float64],
    best_other: NDArray[np.int32],
    best_together: NDArray[np.int32],
    best: NDArray[np.float64],
    bar: NDArray[np.float64],
) -> None:
    last = best.shape[1] - 1
    for pair in range(len(skills)):
        skill, other, value = skills[pair], others[pair], similarity[pair]
        if value < bar[skill] or (value == bar[skill] and other > best_other[skill, last]):
            continue
        rank = last
        while rank and (
            best[skill, rank - 1] < value or (best[skill, rank - 1] == value and best_other[skill, rank - 1] > other)
        ):
            best[skill, rank] = best[skill, rank - 1]
            best_other[skill, rank] = best_other[skill, rank - 1]
            best_together[skill, rank] = best_together[skill, rank - 1]
            rank -= 1
        best[skill, rank], best_other[skill, rank], best_together[skill, rank] = value, other, together[pair]
        bar[skill] = best[skill, last]
