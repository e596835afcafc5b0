"""Settling the copies of an ad, across all years and files, without bringing ids to the driver.

Of the rows that share an `ad_id`, the one with the earliest date is the ad. Among equals, the file whose name sorts
last wins, and within it the last row: a later delivery corrects an earlier one.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skillshift.compiled import compiled
from skillshift.errors import SkillshiftError
from skillshift.ingest.ads.pieces import Piece, load_piece
from skillshift.lake.declaration import Table
from skillshift.lake.scratch import Scratch
from skillshift.measures.hashing import hashes_of

BUCKETS = 64


@dataclass(frozen=True)
class Verdict:
    changed: set[int]
    """Pieces in which some row must move between `ads` and `duplicate_ads`."""
    duplicates: Counter[str]
    strangers: Counter[str]
    """Per file, the duplicates that have neither the date nor the skills of the ad whose id they bear."""


@dataclass(frozen=True)
class Copies:
    ads: Table
    scratch: Scratch
    pieces: Sequence[Piece]
    files: Sequence[str]
    """The files whose rows count, in order of name."""
    retired: Sequence[str]
    """The files whose rows in the lake no longer count."""
    fragments: frozenset[str]
    """The files with a row per skill, in which a differing copy may really be the rest of the ad."""

    def write_keys(self, numbers: Sequence[int], like: Sequence[int] | None = None) -> tuple[set[int], list[int]]:
        """Spread some pieces' ids over the buckets; given the key files `like`, only ids that may be in those.

        Returns the pieces that hold rows of a retired file, and the key file unless no id went into it.
        """
        tables, outdated = [], set()
        sought = [chunk for first in like or () for chunk in self.scratch.get(f"keys/{first}")["hash"].chunks]
        for number in numbers:
            piece = self.pieces[number]
            rows = load_piece(piece, self.ads, self.scratch, ["ad_id", *["file"] * bool(self.retired)], tidy=False)
            ids, hashes = rows["ad_id"].chunk(0), hashes_of(rows["ad_id"])
            wanted = self.still_count(rows) if piece.file and self.retired else np.ones(len(rows), bool)
            if not wanted.all():
                outdated.add(number)
            if like is not None:
                wanted &= pc.is_in(hashes, pa.chunked_array(sought, pa.uint64())).to_numpy(zero_copy_only=False)
            if wanted.any():
                keys = self._keys(number, ids, hashes)
                tables.append(keys if wanted.all() else keys.filter(wanted))
        if not tables:
            return outdated, []
        keys = pa.concat_tables(tables).combine_chunks()
        buckets = (keys["hash"].to_numpy() % np.uint64(BUCKETS)).astype(np.uint8)
        ordered = pa.record_batch({n: c.combine_chunks() for n, c in zip(keys.column_names, keys.columns, strict=True)})
        ordered = ordered.take(np.argsort(buckets, kind="stable"))
        ends = np.cumsum(np.bincount(buckets, minlength=BUCKETS))
        slices = (ordered.slice(start, end - start) for start, end in zip([0, *ends], ends, strict=False))
        self.scratch.put_slices(f"keys/{numbers[0]}", ordered.schema, slices)
        return outdated, [numbers[0]]

    def _keys(self, number: int, ids: pa.Array, hashes: NDArray[np.uint64]) -> pa.Table:
        columns = ["posted_date", "file", "row", "skill_ids"]
        rows = load_piece(self.pieces[number], self.ads, self.scratch, columns, tidy=False)
        files, skills = (rows[name].chunk(0) for name in ("file", "skill_ids"))
        return pa.table({
            "hash": hashes,
            "ad_id": ids,
            "date": rows["posted_date"],
            "file": pc.index_in(files.dictionary, pa.array(self.files, pa.string())).take(files.indices),
            "row": rows["row"],
            "skills": _signatures(skills.offsets.to_numpy(), skills.values.to_numpy()),
            "piece": np.full(len(rows), number, np.int32),
            "position": np.arange(len(rows), dtype=np.int32),
        })  # fmt: skip

    def still_count(self, stored: pa.Table) -> NDArray[np.bool_]:
        files = stored["file"].chunk(0)
        gone = pc.is_in(files.dictionary, pa.array(self.retired, pa.string())).to_numpy(zero_copy_only=False)
        return np.asarray(~gone[files.indices.to_numpy()])

    def settle(self, buckets: Sequence[int], key_files: Sequence[int]) -> Verdict:
        """Decide some buckets, and note the rows that must move."""
        keys = pa.concat_tables(self.scratch.get(f"keys/{first}", buckets) for first in key_files)
        hashes = keys["hash"].to_numpy()
        ordered = np.sort(hashes)
        repeated = pa.array(np.unique(ordered[1:][ordered[1:] == ordered[:-1]]))
        was_duplicate = np.array([piece.duplicates for piece in self.pieces])
        # A former duplicate is looked at even if it is now alone, for then it must return to `ads`.
        suspects = was_duplicate[keys["piece"].to_numpy()]
        if len(repeated):
            suspects |= pc.is_in(keys["hash"], repeated).to_numpy()
        # A hash only routes ids and narrows the search: the ids themselves are compared.
        order = [("hash", "ascending"), ("ad_id", "ascending"), ("date", "ascending")]
        keys = keys.filter(suspects).combine_chunks().sort_by([*order, ("file", "descending"), ("row", "descending")])
        loses = np.zeros(len(keys), bool)
        loses[1:] = pc.equal(keys["ad_id"][1:], keys["ad_id"][:-1]).to_numpy()
        winner = np.maximum.accumulate(np.where(loses, 0, np.arange(len(keys))))
        file, date, skills, piece = (keys[name].to_numpy() for name in ("file", "date", "skills", "piece"))
        differs, same_day = skills != skills[winner], date == date[winner]

        in_fragments = np.array([name in self.fragments for name in self.files])
        for row in np.flatnonzero(differs & same_day & in_fragments[file] & in_fragments[file[winner]])[:1]:
            raise SkillshiftError(
                f"The ad {keys['ad_id'][row]} has different skills in {self.files[file[row]]} and "
                f"{self.files[file[winner[row]]]}, which have a row per skill. Under [ads], set ads_span_files = true "
                "if these are parts of one ad, or false if they are copies."
            )
        moves = loses != was_duplicate[piece]
        self.scratch.put(f"moves/{buckets[0]}", keys.select(["piece", "position"]).filter(moves))

        def per_file(chosen: NDArray[np.bool_]) -> Counter[str]:
            return +Counter(dict(zip(self.files, np.bincount(file[chosen]).tolist(), strict=False)))

        return Verdict(set(np.unique(piece[moves]).tolist()), per_file(loses), per_file(differs & ~same_day))


@compiled
def _signatures(offsets: NDArray[np.int32], ids: NDArray[np.int32]) -> NDArray[np.int32]:
    """A number that equal sets of skills share, whatever their order, and that sets with nothing in common do not."""
    signatures = np.empty(len(offsets) - 1, np.int32)
    for row in range(len(signatures)):
        largest = np.int32(-1)
        for at in range(offsets[row], offsets[row + 1]):
            largest = max(largest, ids[at])
        signatures[row] = largest
    return signatures
