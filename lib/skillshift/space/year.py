"""What the driver learns about a year by counting, and hands to the later tasks."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.lake.scratch import Scratch
from skillshift.measures.chunks import Chunk, skill_lists
from skillshift.measures.grouping import codes_of, count_by, numbers_of
from skillshift.measures.rca import Vocabulary
from skillshift.settings.space import Dimension, Space
from skillshift.space.pairs import block_edges

BLOCK_PAIRS = 12_000_000


@dataclass(frozen=True)
class Counts:
    ads_by_skill: NDArray[np.int64]
    mentions_per_ad: float
    """As seen from a mention: long ads weigh more."""
    ads_by_code: dict[str, Counter[str]]
    dates: tuple[dt.date, dt.date]


def count_chunk(chunk: Chunk, skills: int, dimensions: Sequence[Dimension]) -> Counts:
    ads = chunk.read(["skill_ids", "posted_date"], [dimension.column for dimension in dimensions])
    offsets, ids = skill_lists(ads)
    by_code = {}
    for dimension in dimensions:
        codes = codes_of(ads[dimension.column], dimension)
        counts = count_by(numbers_of(codes), len(codes.dictionary)).tolist()
        by_code[dimension.name] = +Counter(dict(zip(codes.dictionary.to_pylist(), counts, strict=True)))
    sizes, dates = np.diff(offsets).astype(float), pc.min_max(ads["posted_date"]).as_py()
    typical = float(np.square(sizes).sum() / max(len(ids), 1))
    return Counts(count_by(ids, skills), typical, by_code, (dates["min"], dates["max"]))


@dataclass(frozen=True)
class Year:
    """The outline of a year. It travels with every task, so its arrays lie in scratch files."""

    year: int
    chunks: Sequence[Chunk]
    edges: Sequence[int]
    """The blocks in which its pairs are made."""
    dimensions: Sequence[Dimension]
    """Those for which some ad has a code."""
    dates: tuple[dt.date, dt.date]
    scratch: Scratch

    @property
    def ads(self) -> int:
        return sum(file.rows for chunk in self.chunks for file in chunk.files)

    def put(self, name: str, rows: pa.Table | dict[str, np.ndarray]) -> None:
        self.scratch.put(f"{self.year}/{name}", rows)

    def get(self, name: str) -> dict[str, np.ndarray]:
        table = self.scratch.get(f"{self.year}/{name}")
        return {column: table[column].to_numpy() for column in table.column_names}

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(**self.get("vocabulary"))

    def codes(self, dimension: Dimension) -> pa.Array:
        """The groups that are compared, in order."""
        return self.scratch.get(f"{self.year}/codes/{dimension.name}")["code"].combine_chunks()

    def skilled_ads(self, dimension: Dimension, codes: pa.Array) -> NDArray[np.int64]:
        """For each of some codes, its ads that have a kept skill. Known once the chunks are scanned."""
        parts = pa.concat_tables(
            self.scratch.get(f"{self.year}/skilled/{dimension.name}/{c.number}") for c in self.chunks
        )
        positions = pc.index_in(parts["code"], codes).fill_null(-1).to_numpy()
        return np.bincount(positions + 1, parts["ads"].to_numpy(), len(codes) + 1)[1:].astype(np.int64)


def outline(chunks: Sequence[Chunk], counts: Sequence[Counts], settings: Space, scratch: Scratch) -> Year:
    vocabulary = Vocabulary.from_counts(np.sum([each.ads_by_skill for each in counts], axis=0), settings.min_skill_ads)
    companions = (vocabulary.demand * max(each.mentions_per_ad for each in counts)).astype(np.int64)
    by_code = {d.name: sum((each.ads_by_code[d.name] for each in counts), Counter[str]()) for d in settings.dimensions}
    year = Year(
        chunks[0].year,
        chunks,
        block_edges(companions, BLOCK_PAIRS),
        [dimension for dimension in settings.dimensions if by_code[dimension.name]],
        (min(each.dates[0] for each in counts), max(each.dates[1] for each in counts)),
        scratch,
    )
    year.put("vocabulary", vars(vocabulary))
    for dimension in year.dimensions:
        sizes = by_code[dimension.name]
        codes = sorted(sizes, key=lambda code: (-sizes[code], code))[: dimension.largest]
        if len(codes) > settings.max_groups:
            raise SkillshiftError(
                f"{dimension.name} has {len(codes):,} groups in {year.year}, which would make {len(codes) ** 2:,} rows "
                f"of group_similarity; max_groups is {settings.max_groups:,}. Under [space] dimensions, compare only "
                f'the largest, as {{ column = "{dimension.column}", largest = 1000 }}, or raise max_groups.'
            )
        year.put(f"codes/{dimension.name}", pa.table({"code": sorted(codes)}))
    return year
