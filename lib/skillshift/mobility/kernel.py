"""The Gibbs kernel, which is most of the time of a fit. NumPy's exp of doubles takes one value at a time."""

import math

import numpy as np
from numpy.typing import NDArray

from skillshift.compiled import compiled

_FLOOR = -300.0
"""Anything smaller becomes 0: it cannot matter, and its products would be denormal numbers, which are very slow."""
_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_LOG2_HIGH, _LOG2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10


@compiled
def fill_kernel(
    cost: NDArray[np.float64], scale: float, columns: NDArray[np.float64], out: NDArray[np.float64]
) -> NDArray[np.float64]:
    """out[i, j] = exp(rows[i] + columns[j] - scale cost[i, j]), with the `rows` that make each row's largest about 1.

    Returns `rows`. An infinite cost gives 0.
    """
    rows, width = np.empty(len(cost)), len(columns)
    exponents, powers = np.empty(width), np.empty(width, np.int64)
    ordinals, twos = exponents.view(np.int64), powers.view(np.float64)
    for row in range(len(cost)):
        own, line = cost[row], out[row]
        for at in range(width):
            exponents[at] = columns[at] - scale * own[at]
        # Doubles compare as their bits do, once the negative ones are flipped; that maximum is vectorised.
        top = np.int64(-(2**63))
        for at in range(width):
            top = max(top, ordinals[at] ^ ((ordinals[at] >> 63) & (2**63 - 1)))
        powers[0] = top ^ ((top >> 63) & (2**63 - 1))
        shift = rows[row] = -twos[0]
        for at in range(width):
            value = exponents[at] + shift
            kept = value > _FLOOR
            value = value if kept else 0.0
            whole = np.rint(value * (1 / math.log(2)))
            rest, total = value - whole * _LOG2_HIGH - whole * _LOG2_LOW, 0.0
            for coefficient in _TAYLOR:
                total = total * rest + coefficient
            line[at] = total if kept else 0.0
            powers[at] = np.int64(np.int32(whole) + 1023) << 52
        for at in range(width):
            line[at] *= twos[at]
    return rows
