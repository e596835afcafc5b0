"""A piece is a file of one year's ads: freshly staged, or already in `ads` or `duplicate_ads`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skillshift.compiled import compiled
from skillshift.lake.datafiles import DataFile
from skillshift.lake.declaration import TYPES, Table
from skillshift.lake.scratch import Scratch

SPELLINGS = "spellings"
"""The scratch table that gives each spelling's `skill_id`, or -1 for one that is no skill."""


@dataclass(frozen=True)
class Piece:
    year: int
    rows: int
    bytes: int
    """Roughly what it takes in memory."""
    staged: str | None = None
    file: DataFile | None = None
    duplicates: bool = False
    """Whether its rows now count as duplicates."""


def stored_piece(file: DataFile, *, duplicates: bool) -> Piece:
    assert file.year is not None
    return Piece(file.year, file.rows, max(2 * file.size, 120 * file.rows), file=file, duplicates=duplicates)


def text_columns(ads: Table) -> list[str]:
    """The columns that are held as dictionaries."""
    return [column.name for column in ads.stored if column.type == "string" and column.name != "ad_id"]


def load_piece(piece: Piece, ads: Table, scratch: Scratch, columns: Sequence[str], *, tidy: bool) -> pa.Table:
    """A piece's rows with `skill_ids`. Unless `tidy`, an ad's ids may be out of order, repeated, or -1."""
    if piece.file:
        return piece.file.read(columns, encoded=text_columns(ads)).unify_dictionaries().combine_chunks()
    assert piece.staged
    rows, spellings = scratch.get(piece.staged), scratch.get(SPELLINGS)
    lists = rows["skills"].chunk(0)
    names = lists.values
    known = spellings["skill_id"].take(pc.index_in(names.dictionary, spellings["spelling"].combine_chunks()))
    offsets, ids = lists.offsets.to_numpy(), known.fill_null(-1).to_numpy().take(names.indices.to_numpy())
    if tidy:
        offsets, ids = _sorted_sets(offsets, ids)
    return rows.append_column("skill_ids", pa.ListArray.from_arrays(offsets, ids, TYPES["array<int>"])).select(columns)


@compiled
def _sorted_sets(offsets: NDArray[np.int32], ids: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each list in ascending order, without repeats or negative ids."""
    ends, result = np.zeros(len(offsets), np.int32), np.empty(len(ids), np.int32)
    end = 0
    for ad in range(len(offsets) - 1):
        own = ids[offsets[ad] : offsets[ad + 1]]
        start = end
        # Counting the smaller ids has no branch to mispredict, and equal ids land on the same place.
        places = result[start : start + len(own)]
        places[:] = -1
        for skill in own:
            smaller = np.int32(0)
            for other in range(len(own)):
                smaller += own[other] < skill
            places[smaller] = skill
        for place in range(len(own)):
            if places[place] >= 0:
                result[end] = places[place]
                end += 1
        ends[ad + 1] = end
    return ends, result[:end]
