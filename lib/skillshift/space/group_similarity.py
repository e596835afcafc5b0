"""Similarity of every two groups: W theta W', where each row of W is a group's importance, scaled to sum to 1.

theta is U + U' + D, with U its strict upper triangle and D its diagonal, so the blocks of U can be done apart.
"""

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.compiled import compiled
from skillshift.measures.ranking import ranks_in_rows


def block_product(shares: sp.csr_array, upper: sp.csr_array, low: int) -> NDArray[np.float64]:
    """One block's term of W U W'. `shares` is W' (skills x groups) and `upper` the rows of U from place `low`."""
    return _product(
        shares.indptr, shares.indices, shares.data, shares.shape[1], upper.indptr, upper.indices, upper.data, low
    )


def group_similarity(
    shares: sp.csr_array, products: NDArray[np.float64], used_effectively: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """`products` sums all blocks' terms. A skill's similarity to itself is 1 only if it is used effectively."""
    diagonal = sp.diags_array(used_effectively / 2, format="csr")
    half = products + block_product(shares, diagonal, 0)
    return np.asarray(half + half.T)


def ranks(similarity: NDArray[np.float64]) -> NDArray[np.int32]:
    """Each target's place among the source's others; 0 on the diagonal."""
    diagonal = np.eye(len(similarity), dtype=bool)
    return np.where(diagonal, np.int32(0), ranks_in_rows(np.where(diagonal, np.nan, similarity)))


@compiled
def _product(
    starts: NDArray[np.int32],
    groups: NDArray[np.int32],
    shares: NDArray[np.float64],
    width: int,
    ends: NDArray[np.int32],
    others: NDArray[np.int32],
    similarity: NDArray[np.float64],
    low: int,
) -> NDArray[np.float64]:
    # The second skill of a pair is the rarer, and so is in few groups: only those are visited.
    result, reach = np.zeros((width, width)), np.zeros(width)
    for row in range(len(ends) - 1):
        if ends[row] == ends[row + 1]:
            continue
        reach[:] = 0
        for pair in range(ends[row], ends[row + 1]):
            value, other = similarity[pair], np.uint32(others[pair])
            for at in range(np.uint32(starts[other]), np.uint32(starts[other + 1])):
                reach[np.uint32(groups[at])] += value * shares[at]
        for at in range(starts[low + row], starts[low + row + 1]):
            line, share = result[groups[at]], shares[at]
            for group in range(width):
                line[group] += share * reach[group]
    return result
