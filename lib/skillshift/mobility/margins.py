"""Employment before and after, for simulations and scenarios."""

import numpy as np

from skillshift.errors import SkillshiftError
from skillshift.messages import listed
from skillshift.mobility.transport import Vector
from skillshift.occupations.facts import Facts


def employment_in(facts: Facts, year: int | None) -> Vector:
    """A named year's employment, or else the latest. Zero for an occupation without a figure."""
    if year is None:
        return np.nan_to_num(facts.official()["employment"].to_numpy())
    if year not in (employment := facts.yearly_employment()):
        years = listed(employment, 30) or "no named year"
        raise SkillshiftError(f"[mobility] needs employment for {year}, and [occupations] has it for {years}.")
    return np.nan_to_num(employment[year])


def margins_of(facts: Facts, years: tuple[int, int] | None) -> tuple[Vector, Vector]:
    """Of the named years' employment; else of the moves; else the latest employment at both ends."""
    flows = facts.flows
    if len(flows) and not years:
        observed = flows.matrix(flows.weight)
        return observed.sum(axis=1), observed.sum(axis=0)
    first, last = (employment_in(facts, year) for year in years or (None, None))
    return first, last * first.sum() / (last.sum() or 1)
