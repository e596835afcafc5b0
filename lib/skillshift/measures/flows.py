"""Observed moves as arrays, and splitting or resampling them without parting a person's rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Flows:
    occupations: int
    source: NDArray[np.int32]
    target: NDArray[np.int32]
    count: NDArray[np.float64]
    weight: NDArray[np.float64]
    year: NDArray[np.float64]
    unit: NDArray[np.int64]
    """The person, or else the input's row or cell: what is drawn together."""
    heads: NDArray[np.int64]
    """Per unit, the independent respondents in it: 1 for a person."""
    by_person: bool

    @classmethod
    def from_frame(cls, moves: pd.DataFrame, occupations: int) -> "Flows":
        named = moves["person"].notna().to_numpy()
        people, records = pd.factorize(moves["person"])[0], pd.factorize(moves["record"])[0]
        unit = pd.factorize(np.where(named, people, -1 - records))[0].astype(np.int64)
        count = moves["count"].to_numpy(float)
        heads = np.maximum(np.rint(np.bincount(unit, count * ~named)), 1).astype(np.int64)
        source, target = (moves[end].to_numpy(np.int32) for end in ("source", "target"))
        weight, year = (moves[name].to_numpy(float) for name in ("weight", "year"))
        return cls(occupations, source, target, count, weight, year, unit, heads, bool(named.any()))

    def __len__(self) -> int:
        return len(self.source)

    def matrix(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Sources x targets, summing `count`, `weight` or any other value per row."""
        cells = self.source.astype(np.int64) * self.occupations + self.target
        return np.bincount(cells, values, self.occupations**2).astype(float).reshape(self.occupations, -1)

    def respondents_by(self, group: NDArray[np.integer], groups: int) -> NDArray[np.float64]:
        """People in each group of rows, unweighted. Someone who is there several times counts once."""
        pairs, each = np.unique(self.unit * groups + group, return_inverse=True)
        return np.bincount(
            pairs % groups, np.minimum(np.bincount(each, self.count), self.heads[pairs // groups]), groups
        ).astype(float)

    def respondents_by_pair(self) -> NDArray[np.float64]:
        cells = self.source.astype(np.int64) * self.occupations + self.target
        return self.respondents_by(cells, self.occupations**2).reshape(self.occupations, -1)

    @property
    def respondents(self) -> float:
        return float(self.respondents_by(np.zeros(len(self), np.int64), 1)[0])

    def resampled(self, random: np.random.Generator) -> "Flows":
        """A bootstrap draw of as many people, or else respondents, as these rows have."""
        present = np.bincount(self.unit, minlength=len(self.heads)) > 0
        heads = self.heads * present
        return self.with_heads(random.multinomial(heads.sum(), heads / heads.sum()))

    def where(self, chosen: NDArray[np.bool_]) -> "Flows":
        columns = {
            name: getattr(self, name)[chosen] for name in ("source", "target", "count", "weight", "year", "unit")
        }
        return replace(self, **columns)

    @property
    def movers(self) -> "Flows":
        return self.where(self.source != self.target)

    def with_heads(self, heads: NDArray[np.int64]) -> "Flows":
        """The same moves, with this many respondents in each unit."""
        factor = (heads / np.maximum(self.heads, 1))[self.unit]
        return replace(self, count=self.count * factor, weight=self.weight * factor, heads=heads).where(factor > 0)

    def folds(self, count: int, random: np.random.Generator) -> Iterator[tuple["Flows", "Flows"]]:
        """Each fold's training and held-out part. Every respondent is held out once."""
        left = self.heads
        for fold in range(count):
            held = random.binomial(left, 1 / (count - fold))
            left = left - held
            yield self.with_heads(self.heads - held), self.with_heads(held)
