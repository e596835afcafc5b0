"""Revealed comparative advantage: which skills an ad uses effectively, and how important each is to a group."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.compiled import compiled


@dataclass(frozen=True)
class Vocabulary:
    """A year's kept skills. A skill's *place* is its position here: the one in the most ads comes first."""

    skill_ids: NDArray[np.int32]
    demand: NDArray[np.int64]

    @classmethod
    def from_counts(cls, ads_by_id: NDArray[np.int64], min_ads: int) -> "Vocabulary":
        kept = np.flatnonzero(ads_by_id >= min_ads)
        kept = kept[np.argsort(-ads_by_id[kept], kind="stable")]
        return cls(kept.astype(np.int32), ads_by_id[kept].astype(np.int64))

    def __len__(self) -> int:
        return len(self.skill_ids)

    @property
    def mentions(self) -> int:
        return int(self.demand.sum())

    def places(self, ids: int) -> NDArray[np.int32]:
        """The place of each id below `ids`, or -1 for a skill that is not kept."""
        places = np.full(ids, -1, np.int32)
        places[self.skill_ids] = np.arange(len(self))
        return places


def mentions_of(offsets: NDArray[np.int32], ids: NDArray[np.int32], places: NDArray[np.int32]) -> sp.csr_array:
    """Ads x kept skills: whether the ad asks for the skill. The length of its row is its n."""
    ends, columns, ones = _kept(offsets, ids, places)
    return sp.csr_array((ones, columns, ends), (len(offsets) - 1, int(places.max(initial=-1)) + 1))


def rca_of(mentions: sp.csr_array, vocabulary: Vocabulary) -> NDArray[np.float64]:
    """RCA(j, s) = T / (n c) for each mention, with c the skill's ads and T all mentions of the year."""
    sizes = np.diff(mentions.indptr)
    return np.asarray(vocabulary.mentions / (np.repeat(sizes, sizes) * vocabulary.demand[mentions.indices]))


def effective_use(mentions: sp.csr_array, vocabulary: Vocabulary) -> sp.csr_array:
    """The mentions with n c <= T, which is RCA >= 1 in whole numbers, so that ties are exact."""
    ends, columns = _within(mentions.indptr, mentions.indices, vocabulary.mentions // vocabulary.demand)
    return sp.csr_array((np.ones(len(columns), np.bool_), columns, ends), mentions.shape)


def group_sums(
    mentions: sp.csr_array, group: NDArray[np.int32], groups: int
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64], NDArray[np.int64]]:
    """For each group and skill that meet: the sum of 1 / n over the group's ads with the skill, and their number.

    An ad's group is -1 if it has none. Importance is that sum times T / c, over the group's ads with skills.
    """
    members = np.flatnonzero(group >= 0)
    by_group = sp.csr_array((np.ones(len(members), np.bool_), (group[members], members)), (groups, len(group)))
    return _sums(by_group.indptr, by_group.indices, mentions.indptr, mentions.indices, mentions.shape[1])


@compiled
def _kept(
    offsets: NDArray[np.int32], ids: NDArray[np.int32], places: NDArray[np.int32]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.bool_]]:
    ends, columns = np.zeros(len(offsets), np.int32), np.empty(len(ids) + 1, np.int32)
    end = 0
    for ad in range(len(offsets) - 1):
        for at in range(offsets[ad], offsets[ad + 1]):
            columns[end] = places[ids[at]]
            end += columns[end] >= 0
        ends[ad + 1] = end
    return ends, columns[:end], np.ones(end, np.bool_)


@compiled
def _within(
    offsets: NDArray[np.int32], skills: NDArray[np.int32], longest: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    ends, columns = np.zeros(len(offsets), np.int32), np.empty(len(skills) + 1, np.int32)
    end = 0
    for ad in range(len(offsets) - 1):
        size = offsets[ad + 1] - offsets[ad]
        for at in range(offsets[ad], offsets[ad + 1]):
            columns[end] = skills[at]
            end += size <= longest[skills[at]]
        ends[ad + 1] = end
    return ends, columns[:end]


@compiled
def _sums(
    starts: NDArray[np.int32],
    members: NDArray[np.int32],
    offsets: NDArray[np.int32],
    skills: NDArray[np.int32],
    width: int,
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64], NDArray[np.int64]]:
    most = min(len(skills), (len(starts) - 1) * width) + 1
    rows, columns = np.empty(most, np.int32), np.empty(most, np.int32)
    sums, counts = np.empty(most, np.float64), np.empty(most, np.int64)
    total, count = np.zeros(width, np.float64), np.zeros(width, np.int64)
    end = 0
    for group in range(len(starts) - 1):
        start = end
        for member in range(starts[group], starts[group + 1]):
            first, last = offsets[members[member]], offsets[members[member] + 1]
            share = 1 / max(last - first, 1)
            for at in range(first, last):
                skill = skills[at]
                columns[end] = skill
                end += count[skill] == 0
                total[skill] += share
                count[skill] += 1
        for at in range(start, end):
            skill = columns[at]
            rows[at], sums[at], counts[at] = group, total[skill], count[skill]
            total[skill], count[skill] = 0, 0
    return rows[:end], columns[:end], sums[:end], counts[:end]
