"""Labelled items, and splitting them so that nothing held out is hinted at in training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Positions = NDArray[np.int64]
PARTS = "\t"
"""A labelled occupation can be several of the lake's. Its item is their codes, joined by this."""


@dataclass(frozen=True)
class Examples:
    classes: tuple[str, ...]
    rows: pd.DataFrame
    """`item`; `label`, a position in `classes`; `rating`, higher for more risk, or NaN; and `groups`, a tuple.

    Folds go by an item's first group. Items that share any group with a held-out one are not trained on.
    """

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def items(self) -> list[str]:
        return list(self.rows["item"])

    @property
    def labels(self) -> Positions:
        return self.rows["label"].to_numpy(np.int64)

    @property
    def ratings(self) -> NDArray[np.float64] | None:
        return None if self.rows["rating"].isna().any() else self.rows["rating"].to_numpy(float)

    @property
    def groups(self) -> Positions:
        return np.asarray(pd.factorize(self.rows["groups"].str[0])[0], np.int64)

    def take(self, chosen: Sequence[int] | Positions) -> "Examples":
        return Examples(self.classes, self.rows.iloc[np.asarray(chosen, int)].reset_index(drop=True))

    def split(self, held: Positions) -> tuple["Examples", "Examples"]:
        barred = {group for groups in self.rows["groups"].iloc[held] for group in groups}
        return self.take(np.flatnonzero(self.rows["groups"].map(barred.isdisjoint))), self.take(held)

    def folds(self, count: int, seed: int) -> Iterator[tuple["Examples", "Examples"]]:
        """Training and held-out parts, with the classes spread as evenly as whole groups allow."""
        groups = self.groups
        random = np.random.default_rng(seed)
        mean_class = np.bincount(groups, self.labels) / np.bincount(groups)
        order = np.lexsort((random.random(len(mean_class)), mean_class.round()))
        fold_of = np.empty(len(order), int)
        fold_of[order] = np.arange(len(order)) % count
        for fold in range(min(count, len(order))):
            yield self.split(np.flatnonzero(fold_of[groups] == fold))

    def sample(self, size: int, seed: int) -> Positions:
        return np.sort(np.random.default_rng(seed).permutation(len(self))[:size])
