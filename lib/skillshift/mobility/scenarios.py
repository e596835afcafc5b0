"""Who goes where when employment must shift."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.mobility.transport import Matrix, Vector, transport_plan
from skillshift.names import suggestion


def by_code(given: Mapping[str, float], codes: pd.Index, scenario: str) -> Vector:
    """A value for each occupation that a code, or a prefix such as `41*`, names; else NaN. The longest name counts."""
    values = np.full(len(codes), np.nan)
    for name in sorted(given, key=lambda name: len(name.rstrip("*"))):
        named = codes.str.startswith(name[:-1]) if name.endswith("*") else codes == name
        if not named.any():
            raise SkillshiftError(
                f"The scenario {scenario!r} names {name!r}, which no occupation in the race "
                f"has.{suggestion(name, codes)}"
            )
        values[named] = given[name]
    return values


def balanced(employment: Vector, wanted: Vector, scenario: str) -> Vector:
    """Target employment with the same total as now: transport moves workers, and neither makes nor loses them.

    Occupations without a target (NaN) take up the difference in proportion to their size. If there are none, all
    targets are scaled.
    """
    free = np.isnan(wanted)
    room, others = employment.sum() - np.nansum(wanted), employment[free].sum()
    if not others and np.nansum(wanted) > 0:
        return np.asarray(np.nan_to_num(wanted) * employment.sum() / np.nansum(wanted))
    if room < 0 or not others:
        raise SkillshiftError(
            f"The scenario {scenario!r} needs more workers than there are, or leaves them nowhere to go."
        )
    return np.where(free, employment * room / others, wanted)


def play(
    cost: Matrix, distance: Matrix, employment: Vector, target: Vector, codes: pd.Index
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Flows and their sums per occupation, beside the churn of no change. `cost` is already over epsilon."""
    flows, churn = (transport_plan(cost, employment, each, 1) for each in (target, employment))
    source, destination = (pd.Categorical(codes).take(each) for each in np.nonzero(np.ones(flows.shape)))
    pairs = pd.DataFrame(
        {"source": source, "target": destination, "workers": flows.ravel(), "extra_workers": (flows - churn).ravel()}
    )
    for matrix in (flows, churn):
        np.fill_diagonal(matrix, 0)
    leavers, extra_travel = flows.sum(axis=1), ((flows - churn) * distance).sum(axis=1)
    occupations = pd.DataFrame({
        "occupation": codes,
        "employment": employment,
        "target_employment": target,
        "leavers": leavers,
        "extra_leavers": leavers - churn.sum(axis=1),
        "extra_arrivals": (flows - churn).sum(axis=0),
        "distance_per_leaver": (flows * distance).sum(axis=1) / np.where(leavers > 0, leavers, np.nan),
        "extra_distance_per_worker": extra_travel / np.where(employment > 0, employment, np.nan),
    })  # fmt: skip
    return pairs, occupations
