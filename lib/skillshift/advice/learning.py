"""Which skills to learn first (Dawson, Williams and Rizoiu 2021): those that are both important and far."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.advice.abilities import Abilities, Columns, Holder
from skillshift.measures.ranking import count_below

MIN_SHARE = 0.05


def _percentiles(values: NDArray[np.float64], chosen: NDArray[np.int64]) -> NDArray[np.float64]:
    """Of some values among all. Equals share the mean of their ranks."""
    return (count_below(values[chosen], values) + 0.5) / max(len(values), 1)


def to_learn(abilities: Abilities, holder: Holder, target: int, min_share: float = 0) -> Columns:
    """The target's skills with their `score`, and the two percentiles whose product it is; best first.

    A person's own skills, and those in under `min_share` of the target's ads, count in the percentiles and are then
    left out; but rare skills stay if there are no others.
    """
    table = abilities.gaps(holder, target)
    chosen = (
        np.arange(len(table["skill"])) if isinstance(holder, int) else np.flatnonzero(~np.isin(table["skill"], holder))
    )
    if "share_of_ads" in table and (common := table["share_of_ads"][chosen] >= min_share).any():
        chosen = chosen[common]
    importance, distance = (_percentiles(table[name], chosen) for name in ("importance", "distance"))
    scores = {"score": importance * distance, "importance_percentile": importance, "distance_percentile": distance}
    order = np.lexsort((-table["importance"][chosen], -scores["score"]))
    return {name: each[order] for name, each in scores.items()} | {
        name: each[chosen[order]] for name, each in table.items()
    }


def scored(abilities: Abilities, holder: Holder, target: int, min_share: float = 0) -> pd.DataFrame:
    """`to_learn`, without the percentiles, as a frame by skill."""
    columns = to_learn(abilities, holder, target, min_share)
    skills = columns.pop("skill")
    return pd.DataFrame({name: each for name, each in columns.items() if not name.endswith("_percentile")}, skills)
