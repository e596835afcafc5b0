"""Where people move from an occupation, who moves into it, and by which steps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from skillshift.advice.adviser import Adviser, Wishes, adviser_for
from skillshift.advice.moves import Offers, acceptable, advise, changes, feeders
from skillshift.advice.paths import best_paths
from skillshift.errors import SkillshiftError
from skillshift.lake.snapshot import Address, open_lake
from skillshift.measures.matching import typed_list
from skillshift.messages import log

_RARE = 0.01


def recommend(
    occupation: str | None = None,
    *,
    skills: str | Sequence[str] = (),
    to: str | None = None,
    lake: Address = "lake",
    run: int | None = None,
    top: int = 10,
    **wishes: Any,
) -> pd.DataFrame:
    """Moves that people make, with what each brings and takes.

    Give an `occupation` (code or title), a person's own `skills`, or both, for the likeliest moves; `to` alone for the
    occupations that feed it; or an `occupation` and `to` for paths of up to three steps.

    The other arguments are `region`; `period` and `baseline`, such as "2020-03:2020-04", between which demand is
    compared; and the conditions `min_salary`, `min_salary_change`, `max_education_gap`, `max_experience_gap`,
    `min_demand`, `min_demand_change`, `max_risk_percentile` and `tags`, a dict. Changes are fractions: 0.1 is a tenth
    more. `risk` names the score that risk is of, if not automation.
    """
    adviser, wanted, typed = adviser_for(open_lake(lake, run)), Wishes(**wishes), typed_list(skills)
    if occupation is None and to is None and not typed:
        raise SkillshiftError("Name an occupation, or give a list of skills.")
    if typed and to is not None:
        raise SkillshiftError("To see what a list of skills lacks for one occupation, use `gap`.")
    source, target = (None if name is None else adviser.occupation(name) for name in (occupation, to))
    own, offers = adviser.skills(typed) if typed else (), adviser.offers(wanted)
    if target is None:
        adviser.say_basis(source)
        found = advise(adviser, [source], [own], wanted, offers, top).drop(columns="who")
        if source is not None:
            log.info(f"Moves from {adviser.label(source)}:")
        elif len(found):
            nearest = adviser.label(adviser.occupation(found["from_occupation"].iloc[0]))
            log.info(f"Occupations by their fit to these skills. Likelihoods and changes are from the best, {nearest}:")
    elif source is None:
        adviser.say_basis(target, "movers_in")
        log.info(f"Moves into {adviser.label(target)}:")
        found = feeders(adviser, target, wanted, offers, top)
    else:
        adviser.say_basis(source)
        found = _paths(adviser, source, target, wanted, offers, top)
    likeliest = found["weakest_step" if "weakest_step" in found else adviser.strength_name].max()
    if found.empty:
        log.warning("There is no good move: nothing that the lake knows of meets these conditions.")
    elif source is not None and adviser.evidence is not None and likeliest < _RARE:
        log.warning(
            f"There is no good move: even the best of these needs a step that only {likeliest:.2%} of movers take."
        )
    return found


def _paths(adviser: Adviser, source: int, target: int, wishes: Wishes, offers: Offers, top: int) -> pd.DataFrame:
    if source == target:
        raise SkillshiftError("The goal is the occupation itself.")
    log.info(f"Paths from {adviser.label(source)} to {adviser.label(target)}, by their least likely step:")
    everyone = np.arange(len(adviser.codes))
    stops = acceptable(adviser, wishes, changes(offers, np.full(len(everyone), source), everyone, everyone))
    rows = []
    for rank, path in enumerate(best_paths(adviser.strengths, source, target, stops, top), 1):
        steps = changes(offers, np.array(path[:-1]), np.array(path[1:]), np.array(path[1:]))
        strengths = adviser.strengths[path[:-1], path[1:]]
        rows.append((
            rank, len(path) - 1, " > ".join(adviser.titles[each] or adviser.codes[each] for each in path[1:]),
            " > ".join(adviser.codes[path]), strengths.min(), " > ".join(f"{each:.3g}" for each in strengths),
            offers["salary"][target] / offers["salary"][source] - 1, steps["education_gap"].max(),
        ))  # fmt: skip
    columns = ["rank", "steps", "path", "codes", "weakest_step", "each_step", "salary_change", "largest_education_gap"]
    return pd.DataFrame(rows, columns=columns)
