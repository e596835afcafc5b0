"""The tasks that turn a year's ads into its skill and group tables, in four rounds.

`scan` sums over chunks of ads, `weigh` merges a year's sums, `pair` merges and writes a block of skill pairs, and
`compare` merges what the blocks found. No task holds more than one chunk or one block.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import scipy.sparse as sp

from skillshift.lake.datafiles import DataFile, Writer
from skillshift.lake.declaration import Table
from skillshift.lake.tables import space as tables
from skillshift.measures import rca
from skillshift.measures.chunks import Chunk, skill_lists
from skillshift.measures.grouping import codes_of, count_by, numbers_of
from skillshift.settings.space import Dimension, Space
from skillshift.space.group_similarity import block_product, group_similarity, ranks
from skillshift.space.pairs import Nearest, count_pairs, pair_similarity
from skillshift.space.year import Year

SKILL_NAMES = "skill_names"
"""The scratch table of every skill's name, in order of id."""


def labels(positions: np.ndarray, names: pa.Array | list[str]) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(positions.astype(np.int32, copy=False), names, safe=False)


def repeated(name: str, rows: int) -> pa.DictionaryArray:
    return labels(np.zeros(rows, np.int32), [name])


@dataclass(frozen=True)
class SpaceTasks:
    settings: Space
    skills: int
    writers: Mapping[str, Writer]

    def _write(self, table: Table, year: Year, rows: Mapping[str, object]) -> list[DataFile]:
        return self.writers[table.name].write(rows, year.year)

    def scan(self, year: Year, chunk: Chunk, *, groups: bool = True, pairs: bool = True) -> list[DataFile]:
        """Its two halves can be separate tasks, at the price of reading the chunk twice."""
        vocabulary = year.vocabulary()
        with_rca = groups and self.settings.ad_rca
        ads = chunk.read(["skill_ids", *["ad_id"] * with_rca], [each.column for each in year.dimensions if groups])
        mentions = rca.mentions_of(*skill_lists(ads), vocabulary.places(self.skills))
        ads = ads.drop_columns("skill_ids")
        if groups:
            self._sum_groups(year, chunk, ads, mentions)
        if pairs:
            self._count_pairs(year, chunk, rca.effective_use(mentions, vocabulary))
        if not with_rca:
            return []
        owners = np.repeat(np.arange(len(ads)), np.diff(mentions.indptr))
        rows = {
            "ad_id": ads["ad_id"].take(owners),
            "skill_id": vocabulary.skill_ids[mentions.indices],
            "rca": rca.rca_of(mentions, vocabulary),
        }
        return self._write(tables.AD_RCA, year, rows)

    def _sum_groups(self, year: Year, chunk: Chunk, ads: pa.Table, mentions: sp.csr_array) -> None:
        has_skills = np.diff(mentions.indptr) > 0
        year.put(f"skilled/{chunk.number}", {"ads": has_skills.sum(keepdims=True)})
        for dimension in year.dimensions:
            codes = codes_of(ads[dimension.column], dimension)
            own = count_by(numbers_of(codes)[has_skills], len(codes.dictionary))
            year.put(f"skilled/{dimension.name}/{chunk.number}", pa.table({"code": codes.dictionary, "ads": own}))
            compared = year.codes(dimension)
            group = numbers_of(codes, compared)
            sums = rca.group_sums(mentions, group, len(compared))
            year.put(
                f"sums/{dimension.name}/{chunk.number}", dict(zip(("group", "skill", "sum", "ads"), sums, strict=True))
            )

    def _count_pairs(self, year: Year, chunk: Chunk, effective: sp.csr_array) -> None:
        year.put(f"uses/{chunk.number}", {"uses": count_by(effective.indices, effective.shape[1])})
        for block, counts in enumerate(count_pairs(effective, year.edges)):
            year.put(f"pairs/{block}/{chunk.number}", {"other": counts.indices, "together": counts.data})
            year.put(f"pairs/{block}/{chunk.number}-ends", {"end": counts.indptr})

    def weigh(self, year: Year) -> list[DataFile]:
        vocabulary = year.vocabulary()
        uses = sum(year.get(f"uses/{chunk.number}")["uses"] for chunk in year.chunks)
        year.put("uses/all", {"uses": np.asarray(uses, np.int32)})
        demand = {"ads": vocabulary.demand, "effective_ads": uses, "share": vocabulary.demand / year.ads}
        files = self._write(tables.SKILL_DEMAND, year, {"skill_id": vocabulary.skill_ids} | demand)
        summary = {
            "ads": year.ads,
            "ads_with_skills": sum(year.get(f"skilled/{chunk.number}")["ads"][0] for chunk in year.chunks),
            "skills": len(vocabulary),
            "mentions": vocabulary.mentions,
            "first_date": year.dates[0],
            "last_date": year.dates[1],
        }
        files += self._write(tables.YEAR_SUMMARY, year, {name: [value] for name, value in summary.items()})
        for dimension in year.dimensions:
            files += self._weigh_groups(year, dimension, vocabulary)
        return files

    def _weigh_groups(self, year: Year, dimension: Dimension, vocabulary: rca.Vocabulary) -> list[DataFile]:
        codes = year.codes(dimension)
        # The sum and the count travel as one complex number, so that one sparse addition merges both.
        totals = sp.csr_array((len(codes), len(vocabulary)), dtype=complex)
        for chunk in year.chunks:
            part = year.get(f"sums/{dimension.name}/{chunk.number}")
            totals += sp.csr_array((part["sum"] + 1j * part["ads"], (part["group"], part["skill"])), totals.shape)
        group, skill = np.repeat(np.arange(len(codes), dtype=np.int32), np.diff(totals.indptr)), totals.indices
        skilled = year.skilled_ads(dimension, codes)
        importance = totals.data.real * (vocabulary.mentions / vocabulary.demand[skill]) / skilled[group]
        share = importance / np.bincount(group, importance)[group]
        shares = sp.csr_array((share, skill, totals.indptr), totals.shape).tocsc()
        year.put(f"shares/{dimension.name}", {"group": shares.indices, "share": shares.data})
        year.put(f"shares/{dimension.name}-ends", {"end": shares.indptr})
        rows = {
            "dimension": repeated(dimension.name, len(group)),
            "code": labels(group, codes),
            "skill_id": vocabulary.skill_ids[skill],
            "importance": importance,
            "ads": totals.data.imag.astype(np.int64),
        }
        return self._write(tables.GROUP_SKILLS, year, rows)

    def _shares(self, year: Year, dimension: Dimension) -> sp.csr_array:
        cells, ends = year.get(f"shares/{dimension.name}"), year.get(f"shares/{dimension.name}-ends")["end"]
        return sp.csr_array((cells["share"], cells["group"], ends), (len(ends) - 1, len(year.codes(dimension))))

    def pair(self, year: Year, block: int) -> list[DataFile]:
        ids, (low, high) = year.vocabulary().skill_ids, year.edges[block : block + 2]
        counts = None
        for chunk in year.chunks:
            name = f"pairs/{block}/{chunk.number}"
            cells, ends = year.get(name), year.get(f"{name}-ends")["end"]
            part = sp.csr_array((cells["together"], cells["other"], ends), (high - low, len(ids)))
            counts = part if counts is None else counts + part
        assert counts is not None
        first, second = np.repeat(np.arange(low, high, dtype=np.int32), np.diff(counts.indptr)), counts.indices
        similarity = pair_similarity(first, second, counts.data, year.get("uses/all")["uses"])

        upper = sp.csr_array((similarity, second, counts.indptr), counts.shape)
        for dimension in year.dimensions:
            product = block_product(self._shares(year, dimension), upper, low)
            year.put(f"products/{dimension.name}/{block}", {"sum": product.ravel()})
        nearest = Nearest(len(ids), self.settings.neighbours)
        nearest.offer(first, second, counts.data, similarity)
        nearest.offer(second, first, counts.data, similarity)
        year.put(f"nearest/{block}", nearest.rows())

        first, second = ids.take(first), ids.take(second)
        skills = {"skill_a": np.minimum(first, second), "skill_b": np.maximum(first, second)}
        return self._write(tables.SKILL_PAIRS, year, skills | {"effective_ads": counts.data, "similarity": similarity})

    def compare(self, year: Year) -> list[DataFile]:
        ids, blocks = year.vocabulary().skill_ids, range(len(year.edges) - 1)
        nearest = Nearest(len(ids), self.settings.neighbours)
        for block in blocks:
            found = year.get(f"nearest/{block}")
            nearest.offer(found["skill"], found["other"], found["together"], found["similarity"])
        best = nearest.rows()
        rows = {"skill_id": ids[best["skill"]], "neighbour_id": ids[best["other"]], "effective_ads": best["together"]}
        names = year.scratch.get(SKILL_NAMES)["skill"].combine_chunks()
        files = self._write(tables.SKILL_NEIGHBOURS, year, named_neighbours(best | rows, names))

        used = year.get("uses/all")["uses"] > 0
        for dimension in year.dimensions:
            codes = year.codes(dimension)
            products = np.zeros((len(codes), len(codes)))
            for block in blocks:
                products += year.get(f"products/{dimension.name}/{block}")["sum"].reshape(products.shape)
            skilled = year.skilled_ads(dimension, codes)
            kept = np.flatnonzero(skilled).astype(np.int32)
            similarity = group_similarity(self._shares(year, dimension), products, used)[np.ix_(kept, kept)]
            rank, thin = ranks(similarity).ravel(), skilled[kept] < self.settings.thin_ads
            pairs = {
                "dimension": repeated(dimension.name, similarity.size),
                "source": labels(np.repeat(kept, len(kept)), codes),
                "target": labels(np.tile(kept, len(kept)), codes),
                "similarity": similarity.ravel(),
                "rank": pa.array(rank, mask=rank == 0),
                "thin": np.logical_or.outer(thin, thin).ravel(),
            }
            files += self._write(tables.GROUP_SIMILARITY, year, pairs)
        return files


def named_neighbours(rows: Mapping[str, np.ndarray], names: pa.Array) -> dict[str, object]:
    return {**rows, "skill": labels(rows["skill_id"], names), "neighbour": labels(rows["neighbour_id"], names)}
