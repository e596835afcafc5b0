"""Reading the ads a piece at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from skillshift.lake.datafiles import DataFile
from skillshift.lake.engine.tasks import batched


@dataclass(frozen=True)
class Chunk:
    """Ads of one year, few enough for one task."""

    year: int
    number: int
    files: Sequence[DataFile]

    def read(self, columns: Sequence[str], encoded: Sequence[str] = ()) -> pa.Table:
        wanted = list(dict.fromkeys([*columns, *encoded]))
        return pa.concat_tables(file.read(wanted, encoded=encoded) for file in self.files)


def chunks_of(files: Sequence[DataFile], most_bytes: float, most_ads: float) -> list[Chunk]:
    """One year's files, in chunks that keep near both limits."""
    groups = batched(files, lambda file: max(file.size / most_bytes, file.rows / most_ads), 1)
    return [Chunk(files[0].year or 0, number, group) for number, group in enumerate(groups)]


def skill_lists(ads: pa.Table) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    lists = ads["skill_ids"].combine_chunks()
    return lists.offsets.to_numpy(), lists.values.to_numpy()
