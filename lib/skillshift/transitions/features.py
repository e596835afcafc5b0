"""The paper's features for any pairs, each as of its year."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.occupations.ad_side import as_of
from skillshift.occupations.facts import Facts
from skillshift.transitions import classifier


class PaperFeatures:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def _all_features(
        self, source: NDArray[np.int32], target: NDArray[np.int32], year: NDArray[np.float64]
    ) -> pd.DataFrame:
        """Each pair's features as of its year; the latest for an undated move."""
        facts, by_year, parts = self._facts, self._facts.similarity_by_year, []
        years, each = np.unique(year, return_inverse=True)
        for number, when in enumerate(years):
            matrices = {"similarity": by_year[as_of(list(by_year), when)]} if by_year else {}
            matrices |= {} if facts.profile_distance is None else {"profile_distance": facts.profile_distance}
            rows = np.flatnonzero(each == number)
            statistics = facts.statistics(None if np.isnan(when) else float(when), None, True)
            parts.append(classifier.pair_features(source[rows], target[rows], statistics, matrices).set_axis(rows))
        return pd.concat(parts).sort_index()

    @cached_property
    def names(self) -> list[str]:
        every = np.arange(len(self._facts.codes), dtype=np.int32)
        return list(self._all_features(every, every, np.full(len(every), np.nan)).dropna(axis=1, how="all").columns)

    def __call__(self, source: NDArray[np.int32], target: NDArray[np.int32], year: NDArray[np.float64]) -> pd.DataFrame:
        return self._all_features(source, target, year)[self.names]
