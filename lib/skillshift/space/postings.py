"""The task that describes groups: postings by month and region, and median pay, education and experience."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.lake.datafiles import DataFile, Writer
from skillshift.lake.tables.space import GROUP_DEMAND, GROUP_REGIONS, GROUP_SUMMARY
from skillshift.measures.grouping import Ranked, codes_of, count_by, numbers_of
from skillshift.settings.space import Dimension
from skillshift.space.tasks import labels, repeated
from skillshift.space.year import Year

SHARE_ADS = 4_000_000
_MEASURES = ("salary", "education_years", "experience_years")


@dataclass(frozen=True)
class Share:
    """Some dimensions of a year. An exact median needs all of a group's ads, so a large year is cut by code."""

    year: Year
    dimensions: tuple[Dimension, ...]
    number: int = 0
    of: int = 1

    def read(self) -> pa.Table:
        text = ["region", "occupation_title", *(dimension.column for dimension in self.dimensions)]
        tables = []
        for chunk in self.year.chunks:
            ads = chunk.read(["month", *_MEASURES], text)
            if self.of > 1:
                codes = codes_of(ads[self.dimensions[0].column], self.dimensions[0])
                mine = [zlib.crc32(code.encode()) % self.of == self.number for code in codes.dictionary.to_pylist()]
                ads = ads.filter(pa.array(mine, pa.bool_()).take(codes.indices))
            tables.append(ads)
        return pa.concat_tables(tables)


def shares_of(year: Year) -> list[Share]:
    count = -(-year.ads // SHARE_ADS)
    if count == 1:
        return [Share(year, tuple(year.dimensions))] if year.dimensions else []
    return [Share(year, (dimension,), number, count) for dimension in year.dimensions for number in range(count)]


def describe(share: Share, thin_ads: int, writers: Mapping[str, Writer]) -> list[DataFile]:
    ads, year = share.read(), share.year
    if not len(ads):
        return []
    measures = {name: Ranked(ads[name]) for name in _MEASURES}
    regions = codes_of(ads["region"], Dimension(column="region"))
    region, month = numbers_of(regions), ads["month"].fill_null(0).to_numpy()
    files = []

    def medians(group: np.ndarray, groups: int) -> dict[str, object]:
        columns: dict[str, object] = {"ads": count_by(group, groups)}
        for name, measure in measures.items():
            columns[f"median_{name}"], columns[f"ads_with_{name}"] = measure.medians(group, groups)
        return columns

    def write(name: str, dimension: Dimension, code: pa.Array, columns: Mapping[str, object]) -> None:
        rows = pa.table({"dimension": repeated(dimension.name, len(code)), "code": code, **columns})
        files.extend(writers[name].write(rows.filter(pc.greater(rows["ads"], 0)), year.year))

    for dimension in share.dimensions:
        coded = codes_of(ads[dimension.column], dimension)
        codes, group = coded.dictionary, numbers_of(coded)
        skilled = year.skilled_ads(dimension, codes)
        titled = dimension.name == "occupation"
        titles = _commonest(ads["occupation_title"], group, len(codes)) if titled else pa.nulls(len(codes), pa.string())
        about = {"title": titles, "ads_with_skills": skilled, "thin": skilled < thin_ads}
        write(GROUP_SUMMARY.name, dimension, codes, about | medians(group, len(codes)))

        width = len(regions.dictionary) + 1
        place = group.astype(np.int64) * width + region + 1
        cells, counts = np.unique((place * 13 + month)[group >= 0], return_counts=True)
        demand = {
            "month": pa.array(cells % 13, mask=cells % 13 == 0),
            "region": regions.dictionary.take(pa.array(cells // 13 % width - 1, mask=cells // 13 % width == 0)),
            "ads": counts,
        }
        write(GROUP_DEMAND.name, dimension, labels(cells // 13 // width, codes), demand)

        if (located := (group >= 0) & (region >= 0)).any():
            numbered = pc.dictionary_encode(pa.array(place, mask=~located))
            places = numbered.dictionary.to_numpy()
            where = {"region": labels(places % width - 1, regions.dictionary)}
            write(
                GROUP_REGIONS.name,
                dimension,
                labels(places // width, codes),
                where | medians(numbers_of(numbered), len(places)),
            )
    return files


def _commonest(column: pa.ChunkedArray, group: np.ndarray, groups: int) -> pa.Array:
    """Each group's commonest value; the first in the alphabet among equals."""
    rows = pa.table({"group": group, "value": column.unify_dictionaries()}).filter(column.is_valid())
    counts = rows.group_by(["group", "value"], use_threads=False).aggregate([([], "count_all")])
    counts = counts.set_column(1, "value", counts["value"].cast(pa.string()))
    counts = counts.sort_by([("count_all", "descending"), ("value", "ascending")])
    return counts["value"].take(pc.index_in(np.arange(groups, dtype=np.int32), counts["group"].combine_chunks()))
