"""The parts of the moves on which races are run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skillshift.measures.flows import Flows


@dataclass(frozen=True)
class Sample:
    flows: Flows
    workers: str
    """`all`, or `movers` alone."""
    split: str | None = None
    group: str | None = None

    @property
    def name(self) -> str:
        return self.workers + (f", {self.split} {self.group}" if self.split else "")

    @property
    def movers(self) -> bool:
        return self.workers == "movers"

    @property
    def labels(self) -> dict[str, Any]:
        """The columns that name the sample in a table."""
        return {
            "sample": self.name,
            "workers": self.workers,
            "split": self.split,
            "level": self.group,
            "respondents": self.flows.respondents,
        }


def samples(flows: Flows, splits: Mapping[str, "pd.Series[str]"]) -> Iterator[Sample]:
    """`splits` gives, by name, each move's group, or null."""
    moving = flows.source != flows.target
    for workers, chosen in (("all", np.ones(len(flows), bool)), ("movers", moving)):
        yield Sample(flows.where(chosen), workers)
        for split, groups in splits.items():
            for group in sorted(groups.dropna().unique()):
                yield Sample(flows.where(chosen & (groups == group).to_numpy()), workers, split, group)
