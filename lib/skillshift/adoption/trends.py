"""Which skills rose or fell between the same months of two years."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.adoption.intervals import FALSE_DISCOVERIES, Rates, discoveries, growth, p_of_change

_FEWEST_ADS = 10
_SMALL_COUNT = 100
_FEWEST_SMALL_COUNTS = 30
_MEDIAN_CHI_SQUARE = 0.4549


@dataclass(frozen=True)
class Counts:
    """Each group and skill with ten ads or more in two periods together. Of two rows, the first is the earlier."""

    group: NDArray[np.int32]
    skill: NDArray[np.int32]
    asking: NDArray[np.float64]
    ads: NDArray[np.float64]
    mentions: NDArray[np.float64]

    @classmethod
    def of(cls, by_skill: Sequence[sp.csr_array], ads: Sequence[NDArray[np.int64]], thin_ads: int) -> "Counts":
        """From the two periods' groups x skills, and their groups' ads."""
        # The two counts travel as one complex number, so that one sparse addition lines them up.
        cells = (by_skill[0] + 1j * by_skill[1]).tocoo()
        sizeable = np.min(ads, axis=0) >= max(thin_ads, 1)
        kept = (cells.data.real + cells.data.imag >= _FEWEST_ADS) & sizeable[cells.row]
        group, both = cells.row[kept], cells.data[kept]
        mentions = np.array([each.sum(axis=1) for each in by_skill], float)
        asking = np.stack([both.real, both.imag])
        return cls(group, cells.col[kept], asking, np.array(ads, float)[:, group], mentions[:, group])

    @property
    def spread(self) -> NDArray[np.float64]:
        """Variance over mean, by chance alone: a count that nears the number of ads varies less than a Poisson's."""
        return np.asarray(np.maximum(1 - self.asking.sum(axis=0) / self.ads.sum(axis=0), 0.25))


def repetition(families: Sequence[Counts]) -> float | None:
    """How many times chance's variance the counts have, because ads are reposted and come in batches.

    Batches inflate the variance of any count alike, but true change shows mostly in large ones. So this is the median
    chi-square of the small counts over its expected value, and at least 1. None if there are too few of them.
    """
    parts = []
    for counts in families:
        both, share = counts.asking.sum(axis=0), counts.mentions[1] / counts.mentions.sum(axis=0)
        variance = both * share * (1 - share)
        small = (both <= _SMALL_COUNT) & (variance >= 2)
        parts.append(((counts.asking[1] - both * share) ** 2 / (variance * counts.spread))[small])
    chi_square = np.concatenate(parts)
    if len(chi_square) < _FEWEST_SMALL_COUNTS:
        return None
    return max(1.0, float(np.median(chi_square)) / _MEDIAN_CHI_SQUARE)


def movers(counts: Counts, *, min_change: float, repeats: float) -> pd.DataFrame:
    """The clear risers and fallers of each group, all tested as one family.

    A skill must move both as a share of the ads and as a share of all mentions, so that ads which merely grow longer
    raise nothing.
    """
    spread = repeats * counts.spread

    def rates(exposures: NDArray[np.float64]) -> list[Rates]:
        return [Rates(each, each * spread, spread, over) for each, over in zip(counts.asking, exposures, strict=True)]

    old, new = rates(counts.ads)
    rising, p = new.value > old.value, np.zeros(len(spread))
    for first, second in ((old, new), rates(counts.mentions)):
        rose, fell = second.value >= first.value * (1 + min_change), second.value <= first.value * (1 - min_change)
        p[~np.where(rising, rose, fell)] = 1
        left = p <= FALSE_DISCOVERIES
        p[left] = np.maximum(p[left], p_of_change(first[left], second[left]))

    found = discoveries(p)
    old, new = old[found], new[found]
    rows = pd.DataFrame(
        {
            "group": counts.group[found],
            "skill_id": counts.skill[found],
            "trend": np.where(rising[found], "rising", "falling"),
            "ads": new.total.astype(np.int64),
            "previous_ads": old.total.astype(np.int64),
            "share": new.value,
            "previous_share": old.value,
            **growth(old, new),
        }
    )
    caution = rows["growth_high"].mask(rising[found], -rows["growth_low"])
    return rows.assign(rank=caution.groupby([rows["group"], rows["trend"]]).rank(method="min").astype(int))
