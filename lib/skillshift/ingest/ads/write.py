"""The tasks that turn pieces into data files of `ads` and `duplicate_ads`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.ingest.ads.copies import Copies
from skillshift.ingest.ads.pieces import load_piece
from skillshift.lake.datafiles import DataFile, Writer


@dataclass(frozen=True)
class PieceWriter:
    copies: Copies
    move_files: Sequence[int]
    ads: Writer
    duplicates: Writer

    def write(self, numbers: Sequence[int]) -> list[DataFile]:
        """Write some pieces of one year."""
        copies, scratch = self.copies, self.copies.scratch
        moves = pa.concat_tables(scratch.get(f"moves/{first}") for first in self.move_files)
        columns = [column.name for column in copies.ads.stored]
        kept, lost = [], []
        for number in numbers:
            piece = copies.pieces[number]
            rows = load_piece(piece, copies.ads, scratch, columns, tidy=True)
            loses = np.full(len(rows), piece.duplicates)
            loses[moves["position"].filter(pc.equal(moves["piece"], number)).to_numpy()] = not piece.duplicates
            live = copies.still_count(rows) if piece.file else np.ones(len(rows), bool)
            rows = pa.table(rows.columns, names=columns)  # Stored pieces say NOT NULL and staged ones do not.
            kept.append(rows if live.all() and not loses.any() else rows.filter(live & ~loses))
            lost.append(rows.filter(live & loses))
        year = copies.pieces[numbers[0]].year
        return [
            *self.ads.write(pa.concat_tables(kept).unify_dictionaries(), year),
            *self.duplicates.write(pa.concat_tables(lost).unify_dictionaries(), year),
        ]
