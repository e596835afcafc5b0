"""The two passes over the ads. Each turns a chunk into sums by name, which are added up over the chunks."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.adoption.basket import FOLDS, Basket, folds_of
from skillshift.adoption.groups import Grouping
from skillshift.adoption.periods import SLOTS
from skillshift.lake.engine.tasks import Tasks
from skillshift.measures import rca
from skillshift.measures.chunks import Chunk, skill_lists

Sums: TypeAlias = dict[str | tuple[str, ...], Any]
_AT_ONCE = 8


def plus(total: Sums, more: Sums) -> Sums:
    return total | {name: total[name] + each if name in total else each for name, each in more.items()}


def add_up(tasks: Tasks, doing: str, function: Callable[[Chunk], Sums], chunks: Sequence[Chunk]) -> Sums:
    total: Sums = {}
    for start in range(0, len(chunks), _AT_ONCE):
        for sums in tasks.in_threads(doing, function, chunks[start : start + _AT_ONCE]):
            total = plus(total, sums)
    return total


class _Ads:
    """The ads of a chunk. One with no skill is in no sum."""

    def __init__(self, rows: pa.Table, skills: int) -> None:
        offsets, ids = skill_lists(rows)
        self.mentions = sp.csr_array((np.ones(len(ids)), ids, offsets), (len(rows), skills))
        self.sizes = np.diff(offsets)
        self.skilled = self.sizes > 0
        self.slot = rows["month"].fill_null(0).to_numpy()
        self.fold = folds_of(rows["ad_id"])

    def with_any(self, skills: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(self.mentions @ skills.astype(float) > 0)


def _by_skill(mentions: sp.csr_array, group: np.ndarray, groups: int) -> tuple[sp.csr_array, sp.csr_array]:
    """Groups x skills, twice: the ads that ask for the skill, and the sum of 1 / n over them."""
    rows, columns, shares, ads = rca.group_sums(mentions, group.astype(np.int32, copy=False), groups)
    ends, shape = np.searchsorted(rows, np.arange(groups + 1)).astype(np.int32), (groups, mentions.shape[1])
    # SciPy sorts a matrix's columns in place, so the two must not share them.
    return sp.csr_array((ads, columns, ends), shape), sp.csr_array((shares, columns.copy(), ends), shape)


def count(chunk: Chunk, seeds: Mapping[str, NDArray[np.bool_]], kept: NDArray[np.bool_]) -> Sums:
    """What the calendar, the baskets and the whole market's importances need. `kept` is the year's vocabulary."""
    ads = _Ads(chunk.read(["ad_id", "month", "skill_ids"]), len(kept))
    counts, shares = _by_skill(ads.mentions, ads.fold, FOLDS)
    sums: Sums = {
        "months": np.bincount(ads.slot[ads.skilled], minlength=SLOTS),
        "ads": counts.toarray(),
        "shares": shares.sum(axis=0),
        "kept shares": kept * (ads.mentions.T @ (1 / np.maximum(ads.mentions @ kept.astype(float), 1))),
    }
    for name, own in seeds.items():
        sums["with seed", name] = _by_skill(ads.mentions, np.where(ads.with_any(own), ads.fold, -1), FOLDS)[0].toarray()
    return sums


def score(
    chunk: Chunk,
    skills: int,
    baskets: Mapping[str, Basket],
    scored: Sequence[Grouping],
    watched: Sequence[Grouping],
    seasons: Mapping[str, NDArray[np.bool_]],
) -> Sums:
    """The scores of the `scored` groups, and the skill counts of the `watched` ones within some sets of slots."""
    groupings = {each.name: each for each in (*scored, *watched)}
    rows = chunk.read(["ad_id", "month", "skill_ids"], [g.dimension.column for g in groupings.values() if g.dimension])
    ads = _Ads(rows, skills)
    values = {
        technology: (ads.with_any(basket.seeds), ads.mentions @ basket.weights / np.maximum(ads.sizes, 1))
        for technology, basket in baskets.items()
    }
    sums: Sums = {}
    for name, grouping in groupings.items():
        group, size = np.where(ads.skilled, grouping.of(rows), -1), len(grouping)
        counts, shares = _by_skill(ads.mentions, group, size)
        by_slot, by_fold = _summer(group, size, ads.slot, SLOTS), _summer(group, size, ads.fold, FOLDS)
        slot_ads = by_slot(None)
        if name in (each.name for each in watched):
            for season, slots in seasons.items():
                inside = np.where(slots[ads.slot], group, -1)
                sums["skills", season, name] = counts if slots.all() else _by_skill(ads.mentions, inside, size)[0]
                sums["ads", season, name] = slot_ads[:, slots].sum(axis=1)
        if name in (each.name for each in scored):
            fold_ads = by_fold(None)
            for technology, (seeded, scores) in values.items():
                slot_sums = [slot_ads, by_slot(seeded), by_slot(scores), by_slot(scores**2)]
                sums["slots", technology, name] = np.stack(slot_sums)
                sums["folds", technology, name] = np.stack(
                    [shares @ baskets[technology].shifts, fold_ads, by_fold(scores)]
                )
    return sums


def _summer(group: np.ndarray, groups: int, part: np.ndarray, parts: int) -> Callable[[np.ndarray | None], np.ndarray]:
    """A function that sums a value of the ads, or counts them, into groups x parts."""
    cell = (group.astype(np.int64) + 1) * parts + part
    return lambda values: np.bincount(cell, values, (groups + 1) * parts)[parts:].reshape(groups, parts)
