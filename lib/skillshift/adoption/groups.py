"""The groups that are followed through the years, as the rows of one array."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from skillshift.lake.tables.adoption import WHOLE_MARKET
from skillshift.measures.grouping import codes_of, numbers_of
from skillshift.settings.space import Dimension


@dataclass(frozen=True)
class Grouping:
    """One dimension's groups; with no dimension, the whole market."""

    dimension: Dimension | None
    codes: pa.Array

    @property
    def name(self) -> str:
        return self.dimension.name if self.dimension else WHOLE_MARKET

    def __len__(self) -> int:
        return len(self.codes)

    def of(self, ads: pa.Table) -> NDArray[np.int32]:
        """Each ad's position among the codes; -1 if it has none."""
        if self.dimension is None:
            return np.zeros(len(ads), np.int32)
        return numbers_of(codes_of(ads[self.dimension.column], self.dimension), self.codes)

    def labels(self) -> pd.DataFrame:
        return pd.DataFrame({"dimension": self.name, "code": self.codes.to_pylist()})


def groupings_of(dimensions: Sequence[Dimension], summary: pd.DataFrame) -> list[Grouping]:
    """The whole market, then each dimension with codes. `largest` is judged over all years, so no series breaks."""
    groupings = [Grouping(None, pa.array([WHOLE_MARKET]))]
    for dimension in (each for each in dimensions if each.name != WHOLE_MARKET):
        sizes = summary[summary["dimension"] == dimension.name].groupby("code")["ads"].sum()
        if codes := sorted(sizes.sort_values(ascending=False, kind="stable").index[: dimension.largest]):
            groupings.append(Grouping(dimension, pa.array(codes)))
    return groupings
