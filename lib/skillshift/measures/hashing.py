"""Numbers for ids that are the same on every machine and in every order."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from skillshift.compiled import compiled


def hashes_of(ids: pa.ChunkedArray) -> NDArray[np.uint64]:
    """Adoption's folds follow from these, so another function would move its intervals."""
    texts = ids.cast(pa.large_string()).combine_chunks()
    _, ends, letters = texts.buffers()
    return _hash(np.frombuffer(ends, np.int64, len(texts) + 1, 8 * texts.offset), np.frombuffer(letters, np.uint8))


@compiled
def _hash(ends: NDArray[np.int64], letters: NDArray[np.uint8]) -> NDArray[np.uint64]:
    hashes = np.empty(len(ends) - 1, np.uint64)
    for row in range(len(hashes)):
        state = np.uint64(1)
        for at in range(ends[row], ends[row + 1]):
            state = (state ^ np.uint64(letters[at])) * np.uint64(0x9E3779B97F4A7C15)
            state ^= state >> np.uint64(32)
        hashes[row] = state
    return hashes
