"""Which group an ad is in, and statistics by group."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skillshift.compiled import compiled
from skillshift.names import cut_code
from skillshift.settings.space import Dimension


def codes_of(column: pa.ChunkedArray, dimension: Dimension) -> pa.DictionaryArray:
    """Each ad's code in a dimension, from its dictionary-encoded column."""
    values = column.unify_dictionaries().combine_chunks()
    if not dimension.depth:
        return values
    cut = pa.array([cut_code(code, dimension.depth) for code in values.dictionary.to_pylist()], pa.string())
    return pc.dictionary_encode(cut).take(values.indices)


def numbers_of(codes: pa.DictionaryArray, among: pa.Array | None = None) -> NDArray[np.int32]:
    """Each ad's position in `among`, or in its own dictionary; -1 if it has none."""
    positions = codes.indices if among is None else pc.index_in(codes.dictionary, among).take(codes.indices)
    return np.asarray(positions.fill_null(-1).to_numpy())


@compiled
def count_by(numbers: NDArray[np.integer], size: int) -> NDArray[np.int64]:
    """How often each number below `size` occurs; -1 is not counted. `np.bincount` would copy them, twice as wide."""
    counts = np.zeros(size + 1, np.int64)
    for number in numbers:
        counts[number] += 1
    return counts[:size]


class Ranked:
    """A column of numbers, prepared so that its exact median in every group takes one sort of integers."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        coded = pc.dictionary_encode(column.combine_chunks())
        distinct = coded.dictionary.to_numpy()
        order = np.argsort(distinct)
        self._values = distinct[order]
        self._stated = coded.is_valid().to_numpy(zero_copy_only=False)
        self._ranks = np.append(np.argsort(order), 0)[coded.indices.fill_null(-1).to_numpy()]

    def medians(self, group: NDArray[np.integer], groups: int) -> tuple[pa.Array, NDArray[np.int64]]:
        """Each group's median, null if no ad states a value, and the number of ads that do."""
        width = max(len(self._values), 1)
        kind: Any = np.int32 if groups * width < 2**31 else np.int64
        keys = (group.astype(kind) * kind(width) + self._ranks.astype(kind))[self._stated & (group >= 0)]
        keys.sort()
        starts: NDArray[np.int64] = np.searchsorted(keys, np.arange(groups + 1, dtype=kind) * kind(width))
        counts, medians = np.diff(starts), np.zeros(groups)
        filled = counts > 0
        low, high = (keys[(starts[:-1] + middle)[filled]] % width for middle in ((counts - 1) // 2, counts // 2))
        medians[filled] = (self._values[low] + self._values[high]) / 2
        return pa.array(medians, mask=~filled), counts
