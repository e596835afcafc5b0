"""The weights of the comparable index, and how unsure they are.

An ad's score is the mean weight of its skills, and the index is the mean score. The weights come from all years
together. So, if nothing changes, every period has the same expected index, however many ads it has.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from skillshift.measures.hashing import hashes_of

FOLDS = 32
_DOUBT = 2


@dataclass(frozen=True)
class Basket:
    seeds: NDArray[np.bool_]
    weights: NDArray[np.float64]
    shifts: NDArray[np.float64]
    """Skills x folds: how each weight moves when a fold of the ads is left out."""

    @classmethod
    def of(cls, seeds: NDArray[np.bool_], ads: NDArray[np.float64], with_seed: NDArray[np.float64]) -> "Basket":
        """`ads` is folds x skills, and `with_seed` counts those of them that also ask for a seed."""
        all_ads, all_with_seed = ads.sum(axis=0), with_seed.sum(axis=0)
        weights = weigh(seeds, all_ads, all_with_seed)
        others = [weigh(seeds, all_ads - ads[fold], all_with_seed - with_seed[fold]) for fold in range(FOLDS)]
        return cls(seeds, weights, np.stack(others, axis=1) - weights[:, None])


def weigh(seeds: NDArray[np.bool_], ads: NDArray[np.float64], with_seed: NDArray[np.float64]) -> NDArray[np.float64]:
    """1 for a seed; else the square of (k - c p) / ((c + 2) (1 - p)), or 0 if that is negative.

    The skill is in c ads, k of them with a seed, and p is the same share over all mentions of skills other than seeds.
    Squaring keeps a technology's own tools and fades the common skills that merely go with it. Without the 2, a skill
    seen once beside a seed would weigh as much as a seed, and small samples would score high.
    """
    chance = with_seed[~seeds].sum() / max(ads[~seeds].sum(), 1)
    excess = np.maximum(with_seed - ads * chance, 0) / ((ads + _DOUBT) * ((1 - chance) or 1))
    return np.where(seeds, 1.0, excess**2)


def variance_from_weights(
    shifts: NDArray[np.float64], fold_ads: NDArray[np.float64], fold_scores: NDArray[np.float64]
) -> NDArray[np.float64]:
    """What estimating the weights adds to the variance of each group's summed score, by the jackknife.

    All are groups x folds. Leaving a fold out moves the sum by d through the weights and by e through the group's own
    ads. The variance of e is known exactly, so only d^2 + 2 d e is taken from the folds.
    """
    mean = fold_scores.sum(axis=1, keepdims=True) / np.maximum(fold_ads.sum(axis=1, keepdims=True), 1)
    own = (fold_ads * mean - fold_scores) * FOLDS / (FOLDS - 1)
    moved = shifts - shifts.mean(axis=1, keepdims=True)
    return np.asarray(np.maximum((moved * (moved + 2 * own)).sum(axis=1) * (FOLDS - 1) / FOLDS, 0))


def folds_of(ad_ids: pa.ChunkedArray) -> NDArray[np.int32]:
    """Each ad's fold. It follows from the id, so the order of ads and files changes no result."""
    return (hashes_of(ad_ids) % np.uint64(FOLDS)).astype(np.int32)
