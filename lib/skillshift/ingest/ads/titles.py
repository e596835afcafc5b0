"""Giving staged ads that lack an occupation the code of their title. Each distinct title is coded once in a lake."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.ingest.ads import sizes
from skillshift.ingest.ads.copies import BUCKETS
from skillshift.ingest.ads.pieces import Piece
from skillshift.ingest.ads.terms import Found, count_terms, write_terms
from skillshift.ingest.coding.classification import Classification
from skillshift.inputs.values.distinct import plain
from skillshift.lake.datafiles import DataFile, Writer
from skillshift.lake.engine.tasks import batched
from skillshift.lake.scratch import Scratch
from skillshift.lake.tables.ads import TITLE_CODES
from skillshift.lake.tables.inputs import INPUT_TERMS
from skillshift.lake.transaction import Transaction
from skillshift.settings.raw_ads import Coding
from skillshift.text.pretrained import MINILM

_CODED = pa.schema(dict.fromkeys(("title", "occupation", "occupation_title"), pa.string()))


def code_pieces(
    pieces: Sequence[Piece], settings: Coding, classification: Classification, transaction: Transaction
) -> list[Found]:
    """Nothing, if no ad needs a code. Titles travel in buckets, so that the driver never holds them."""
    run, small = transaction.tasks.map, sum(piece.rows for piece in pieces) <= sizes.SMALL_ROWS
    titles = _Titles([str(piece.staged) for piece in pieces], transaction.scratch, transaction.writer(INPUT_TERMS))
    count = sum(run("listing titles", titles.spread, range(len(pieces)), small=small))
    if not count:
        return []
    groups = batched(range(BUCKETS), lambda _: count / BUCKETS, sizes.TASK_TITLES)
    coder = _Coder(titles, settings, classification, transaction.files(TITLE_CODES), transaction.writer(TITLE_CODES))
    written = run("coding titles", coder.code, groups, small=len(groups) == 1)
    transaction.add(file for files in written for file in files)
    fill = partial(titles.fill, firsts=[group[0] for group in groups])
    return run("filling in occupations", fill, range(len(pieces)), small=small)


@dataclass(frozen=True)
class _Titles:
    pieces: Sequence[str]
    scratch: Scratch
    terms: Writer

    def spread(self, number: int) -> int:
        ads = self.scratch.get(self.pieces[number])
        titles = plain(pc.unique(ads["title"].chunk(0).filter(ads["occupation"].chunk(0).is_null()))).drop_null()
        buckets = pd.util.hash_array(titles.to_numpy(zero_copy_only=False)) % BUCKETS
        slices = [pa.record_batch({"title": titles.filter(buckets == bucket)}) for bucket in range(BUCKETS)]
        self.scratch.put_slices(f"titles/{number}", slices[0].schema, slices)
        return len(titles)

    def fill(self, number: int, firsts: Sequence[int]) -> Found:
        ads = self.scratch.get(self.pieces[number])
        coded = pa.concat_tables(self.scratch.get(f"coded/{first}", [number]) for first in firsts)
        titles, given = ads["title"].chunk(0), ads["occupation"].chunk(0)
        places = pc.index_in(titles.dictionary, coded["title"].combine_chunks()).take(titles.indices)
        found = coded.take(pc.if_else(given.is_null(), places, None))
        for name in ("occupation", "occupation_title"):
            values = pc.if_else(found["occupation"].is_valid(), found[name], plain(ads[name].chunk(0)))
            ads = ads.set_column(ads.column_names.index(name), name, pc.dictionary_encode(values))
        staged = f"{self.pieces[number]}-coded"
        self.scratch.put(staged, ads)
        file, codes = ads["file"][0].as_py(), pc.dictionary_encode(found["occupation"].combine_chunks())
        terms = write_terms(list(count_terms({"occupation": codes})), file, self.terms)
        return Found(staged, file, len(codes) - codes.null_count, terms)


@dataclass(frozen=True)
class _Coder:
    titles: _Titles
    settings: Coding
    classification: Classification
    stored: Sequence[DataFile]
    writer: Writer

    def code(self, buckets: Sequence[int]) -> list[DataFile]:
        """Code the new titles of some buckets, and leave each piece the codes of its own."""
        scratch = self.titles.scratch
        asked = [
            scratch.get(f"titles/{at}", buckets)["title"].combine_chunks() for at in range(len(self.titles.pieces))
        ]
        wanted = pc.unique(pa.chunked_array(asked, pa.string()))
        known = [rows.filter(pc.is_in(rows["title"], wanted)) for file in self.stored for rows in file.batches()]
        seen = pa.chunked_array([chunk for rows in known for chunk in rows["title"].chunks], pa.string())
        new = self._coded(sorted(wanted.filter(pc.invert(pc.is_in(wanted, seen))).to_pylist()))
        every = pa.concat_tables(
            rows.select(["title", "occupation", "best_guess_title"]).rename_columns(_CODED.names).cast(_CODED)
            for rows in (*known, new)
        )
        every = pa.record_batch([column.combine_chunks() for column in every.columns], _CODED)
        places = pc.index_in(pa.chunked_array(asked, pa.string()), every["title"]).combine_chunks()
        ends = np.cumsum(list(map(len, asked)))
        slices = (every.take(places[end - len(own) : end]) for own, end in zip(asked, ends, strict=True))
        scratch.put_slices(f"coded/{buckets[0]}", _CODED, slices)
        return self.writer.write(new)

    def _coded(self, titles: list[str]) -> pa.Table:
        from skillshift.ingest.coding.coder import code_titles

        model = (self.settings.model or MINILM) if self.settings.coder == "semantic" else None
        best, confidence = code_titles(titles, self.classification, model)
        guesses, names = (
            pa.array(each, pa.string()).take(best) for each in (self.classification.codes, self.classification.titles)
        )
        return pa.table({
            "title": pa.array(titles, pa.string()),
            "occupation": pc.if_else(confidence >= self.settings.min_confidence, guesses, None),
            "confidence": confidence,
            "best_guess": guesses,
            "best_guess_title": names,
        })  # fmt: skip
