"""The parts of the moves on which races are run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.measures.flows import Flows
from skillshift.messages import listed, log
from skillshift.mobility.transport import Vector
from skillshift.names import cut_code, suggestion
from skillshift.occupations.facts import Facts
from skillshift.settings.mobility import Mobility

_FEWEST_MOVERS = 30
"""A part of the moves with fewer is not raced."""
_MOST_LEVELS = 60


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


def _samples(flows: Flows, splits: Mapping[str, "pd.Series[str]"]) -> Iterator[Sample]:
    """`splits` gives, by name, each move's group, or null."""
    moving = flows.source != flows.target
    for workers, chosen in (("all", np.ones(len(flows), bool)), ("movers", moving)):
        yield Sample(flows.where(chosen), workers)
        for split, groups in splits.items():
            for group in sorted(groups.dropna().unique()):
                yield Sample(flows.where(chosen & (groups == group).to_numpy()), workers, split, group)


def _groups(name: str, facts: Facts, settings: Mobility, quartile: Vector | None) -> "pd.Series[str]":
    """Each move's level of a split: a column of the moves, or something about its destination."""
    moves, codes, labels = facts.moves, facts.hierarchy_codes, facts.labels
    column, _, depth = name.partition(":")
    own = [each for each in moves.columns if each not in ("record", "source", "target", "count", "weight", "person")]
    if name in own:
        return moves[name].map(
            lambda value: str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0"),
            na_action="ignore",
        )
    if name == "gating quartile" and quartile is not None:
        of_target = [None if np.isnan(each) else f"{each:.0f}" for each in quartile]
    elif name == "teer" and settings.hierarchy == "noc":
        of_target = [code[1] for code in codes]
    elif column == "occupation" and depth.isdigit():
        of_target = [cut_code(code, int(depth)) for code in codes]
    elif name in labels:
        of_target = list(labels[name])
    else:
        known = [*own, *labels.columns[2:], "occupation:2"]
        raise SkillshiftError(
            f"[mobility] cannot split by {name!r}; it can by {listed(known, 20)}.{suggestion(name, known)}"
        )
    return pd.Series(np.array(of_target, object)[moves["target"]])


def samples_to_race(facts: Facts, settings: Mobility, quartile: Vector | None) -> list[Sample]:
    flows = facts.flows
    if not len(flows.movers):
        return []
    usual = {
        "gating quartile": quartile is not None,
        "teer": settings.hierarchy == "noc",
        "new_credential": facts.moves["new_credential"].notna().any(),
    }
    splits = {
        name: _groups(name, facts, settings, quartile)
        for name in (*(name for name in usual if usual[name]), *settings.by)
    }
    for name, groups in splits.items():
        if groups.nunique() > _MOST_LEVELS:
            raise SkillshiftError(
                f"[mobility] by {name!r} has {groups.nunique():,} levels; group them into {_MOST_LEVELS} at most."
            )
    found = list(_samples(flows, splits))
    if small := [each.name for each in found if each.split and each.flows.movers.count.sum() < _FEWEST_MOVERS]:
        log.info(
            f"mobility: too few movers to race in {listed(dict.fromkeys(name.partition(', ')[2] for name in small))}"
        )
    return [each for each in found if each.name not in small]
