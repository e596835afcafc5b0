"""Who goes where when employment must shift."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.messages import listed
from skillshift.mobility.margins import employment_in, margins_of
from skillshift.mobility.transport import Matrix, Vector, transport_plan
from skillshift.names import suggestion
from skillshift.occupations.facts import Facts
from skillshift.settings.mobility import Scenario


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
    cost: Matrix, distance: Matrix, employment: Vector, target: Vector, facts: Facts
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Flows and their sums per occupation, beside the churn of no change. `cost` is already over epsilon."""
    flows, churn = (transport_plan(cost, employment, each, 1) for each in (target, employment))
    pairs = facts.pair_table(np.ones(flows.shape, bool), workers=flows, extra_workers=flows - churn)
    for matrix in (flows, churn):
        np.fill_diagonal(matrix, 0)
    leavers, extra_travel = flows.sum(axis=1), ((flows - churn) * distance).sum(axis=1)
    occupations = pd.DataFrame({
        "occupation": facts.codes,
        "employment": employment,
        "target_employment": target,
        "leavers": leavers,
        "extra_leavers": leavers - churn.sum(axis=1),
        "extra_arrivals": (flows - churn).sum(axis=0),
        "distance_per_leaver": (flows * distance).sum(axis=1) / np.where(leavers > 0, leavers, np.nan),
        "extra_distance_per_worker": extra_travel / np.where(employment > 0, employment, np.nan),
    })  # fmt: skip
    return pairs, occupations


def run_scenario(
    scenario: Scenario, facts: Facts, distances: Mapping[str, Matrix], main: str, costs: pd.DataFrame | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Its flows and its occupations. `main` names the distance in which travel is measured."""
    codes, name = facts.codes, scenario.name
    employment = employment_in(facts, scenario.from_year)
    from_moves = not employment.any()
    employment = margins_of(facts, None)[1] if from_moves else employment
    if not employment.any():
        raise SkillshiftError(f"The scenario {name!r} needs employment in [occupations], or moves.")
    wanted = np.full(len(codes), np.nan) if scenario.to_year is None else employment_in(facts, scenario.to_year)
    shocked = employment * (1 + by_code(scenario.shock, codes, name))
    for given in (shocked, by_code(scenario.employment, codes, name)):
        wanted = np.where(np.isnan(given), wanted, given)
    target = balanced(employment, wanted, name)
    cost, about = _cost(scenario, distances, main, costs)
    pairs, occupations = play(cost, distances[main], employment, target, facts)
    occupations = occupations.assign(
        scenario=name,
        cost=about,
        respondents=facts.flows.respondents_by(facts.flows.target, len(codes)) if from_moves else np.nan,
    )
    ends = occupations.set_index("occupation")["respondents"]
    pairs["respondents"] = np.minimum(*(ends.to_numpy()[pairs[end].cat.codes] for end in ("source", "target")))
    return pairs.assign(scenario=name), occupations


def _cost(
    scenario: Scenario, distances: Mapping[str, Matrix], main: str, costs: pd.DataFrame | None
) -> tuple[Matrix, str]:
    """The costs learned from all workers' moves, unless the scenario chooses or there are none."""
    if costs is not None and scenario.distance is None and scenario.epsilon is None:
        learned = costs[costs["sample"] == "all"]
        terms = [
            distances[name] * value for name, value in zip(learned["distance"], learned["coefficient"], strict=True)
        ]
        return np.sum(terms, axis=0), "learned from the moves"
    name, epsilon = scenario.distance or main, scenario.epsilon or 1
    if name not in distances:
        raise SkillshiftError(
            f"The scenario {scenario.name!r} names the distance {name!r}; there are {listed(distances, 9)}."
        )
    return distances[name] / epsilon, f"{name} at epsilon {epsilon:g}"
