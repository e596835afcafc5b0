"""Files with a row per ad and skill. Their rows are gathered into ads, in memory, before anything else is done."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.inputs.formats.raw import RawBatch
from skillshift.inputs.reading import Reading
from skillshift.inputs.values.codes import read_ids
from skillshift.inputs.values.distinct import as_text, encoded, plain
from skillshift.inputs.values.lists import gather, pooled, read_lists

_NO_ID = "ad_id is missing or damaged, so the skill belongs to no ad"


def _ids(batch: RawBatch, reading: Reading) -> pa.Array:
    source = reading.sources["ad_id"]
    found = [read_ids(batch.columns[name], source.missing).values for name in source.names if name in batch.columns]
    return pc.coalesce(*found) if found else pa.nulls(len(batch.rows), pa.string())


def _skills(batch: RawBatch, reading: Reading, separator: str) -> pa.ListArray:
    names = reading.sources["skills"].names
    return pooled([read_lists(batch.columns[name], separator).values for name in names if name in batch.columns])


def _with_skills(batch: RawBatch, reading: Reading, skills: pa.Array) -> RawBatch:
    names = reading.sources["skills"].names
    others = {name: values for name, values in batch.columns.items() if name not in names}
    return replace(batch, columns=others | {names[0]: skills})


def _rows(batch: RawBatch, chosen: np.ndarray) -> RawBatch:
    return replace(batch, columns={n: v.take(chosen) for n, v in batch.columns.items()}, rows=batch.rows[chosen])


class _Pool:
    """The skills of each distinct key, and where the key first occurs."""

    def __init__(self, keys: list[pa.Array], skills: list[pa.ListArray]) -> None:
        coded = pc.dictionary_encode(pa.chunked_array(keys, pa.string()).cast(pa.large_string()).combine_chunks())
        self.keys = coded.dictionary
        owners = coded.indices.fill_null(-1).to_numpy()
        lists = pa.concat_arrays(skills)
        items = owners[pc.list_parent_indices(lists).to_numpy()]
        self.skills = gather(items[items >= 0], lists.flatten().filter(items >= 0), len(self.keys))
        # Keys are numbered as they first occur.
        is_first = owners > np.maximum.accumulate(np.concatenate([[-1], owners[:-1]]))
        self.firsts = np.split(np.where(is_first, owners, -1), np.cumsum([len(each) for each in keys])[:-1])
        """Per batch and row: the key's number at its first occurrence, else -1."""


def _without_id(batch: RawBatch, ids: pa.Array) -> list[tuple[int, str]]:
    return [(int(row), _NO_ID) for row in batch.rows[ids.is_null().to_numpy(zero_copy_only=False)]]


def gathered(batches: Iterable[RawBatch], reading: Reading, separator: str) -> Iterator[RawBatch]:
    """Rows that share an id and a date become one ad, with the first row's other values."""
    kept, keys, skills = [], [], []
    for batch in batches:
        ids = _ids(batch, reading)
        dates = [as_text(plain(batch.columns[n])) for n in reading.sources["posted_date"].names if n in batch.columns]
        keys.append(pc.binary_join_element_wise(ids, *(date.fill_null("") for date in dates), "\t"))
        skills.append(_skills(batch, reading, separator))
        compact = {n: encoded(v) if pa.types.is_string(v.type) else v for n, v in batch.columns.items()}
        kept.append(replace(batch, columns=compact, broken=batch.broken + _without_id(batch, ids)))
    pool = _Pool(keys, skills)
    for batch, firsts in zip(kept, pool.firsts, strict=True):
        chosen = np.flatnonzero(firsts >= 0)
        yield _with_skills(_rows(batch, chosen), reading, pool.skills.take(firsts[chosen]))


def joined(ads: Iterable[RawBatch], skill_rows: Iterable[RawBatch], reading: Reading) -> Iterator[RawBatch]:
    """Give each ad its skills from a second file. Skills whose ad is in neither are rejected, once per id."""
    places, keys, skills = [], [], []
    for batch in skill_rows:
        keys.append(_ids(batch, reading))
        skills.append(_skills(batch, reading, ""))
        places.append(replace(batch, columns={}, broken=batch.broken + _without_id(batch, keys[-1])))
    if not keys:
        keys, skills = [pa.array([], pa.string())], [read_lists(pa.array([], pa.string()), "").values]
    pool = _Pool(keys, skills)
    batches = list(ads)
    ids = pa.chunked_array([_ids(batch, reading) for batch in batches], pa.string()).cast(pa.large_string())
    matches = pc.index_in(ids, pool.keys).combine_chunks()
    start = 0
    for batch in batches:
        yield _with_skills(batch, reading, pool.skills.take(matches.slice(start, len(batch.rows))))
        start += len(batch.rows)
    used = np.zeros(len(pool.keys), bool)
    used[matches.drop_null().to_numpy()] = True
    for batch, firsts in zip(places, pool.firsts, strict=False):
        first = np.flatnonzero(firsts >= 0)
        orphans = [(int(row), "no ad has this skill's ad_id") for row in batch.rows[first[~used[firsts[first]]]]]
        yield replace(batch, rows=batch.rows[:0], broken=batch.broken + orphans)
