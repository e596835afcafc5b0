"""Choosing and describing moves, for one person or for many at once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.advice.abilities import Holder
from skillshift.advice.adviser import Adviser, Wishes
from skillshift.errors import SkillshiftError

Offers = dict[str, NDArray[np.float64]]
Positions = NDArray[np.int64]


def changes(offers: Offers, source: Positions, target: Positions, shown: Positions) -> Offers:
    """What moving brings and takes, with the pay and demand of the `shown` end. The arguments broadcast."""
    return {
        "salary": offers["salary"][shown],
        "salary_change": offers["salary"][target] / offers["salary"][source] - 1,
        "demand": offers["demand"][shown],
        "demand_change": offers["demand_change"][shown],
        "education_gap": offers["education_years"][target] - offers["education_years"][source],
        "experience_gap": offers["experience_years"][target] - offers["experience_years"][source],
    } | ({"risk_percentile": offers["risk_percentile"][shown]} if "risk_percentile" in offers else {})


def acceptable(adviser: Adviser, wishes: Wishes, values: Offers) -> NDArray[np.bool_]:
    """Which of the moves in `values`, whose last axis runs over all occupations, meet the wishes."""
    chosen = adviser.tagged(wishes.tags)
    if adviser.evidence is None and (reliable := adviser.need_abilities().reliable).any():
        chosen = chosen & reliable  # A few ads alone are no ground for a recommendation.
    for name, limit in vars(wishes).items():
        side, _, column = name.partition("_")
        if side in ("min", "max") and limit is not None:
            chosen = chosen & (values[column] >= limit - 1e-9 if side == "min" else values[column] <= limit + 1e-9)
    return chosen


def best(scores: NDArray[np.float64], top: int) -> tuple[Positions, Positions, Positions]:
    """Rows, ranks and columns of each row's highest scores. NaN is never chosen."""
    if top < 1:
        raise SkillshiftError("Ask for at least one row.")
    order = np.argsort(-scores, axis=1, kind="stable")[:, :top]
    rows, places = np.nonzero(np.isfinite(np.take_along_axis(scores, order, axis=1)))
    return rows, places + 1, order[rows, places]


def advise(
    adviser: Adviser,
    current: Sequence[int | None],
    skills: Sequence[tuple[int, ...]],
    wishes: Wishes,
    offers: Offers,
    top: int,
) -> pd.DataFrame:
    """The best moves of some people, each with an occupation, own skills, or both. `who` is their position.

    An occupation's moves are ranked by their probability. Skills alone are ranked by fit, and the likelihood and
    changes are those of a move from the occupation that fits best.
    """
    everyone = np.arange(len(adviser.codes))
    by_skills = np.array([each is None for each in current])
    source = np.array([each or 0 for each in current])
    scores = adviser.strengths[source]
    if by_skills.any():
        abilities = adviser.need_abilities()
        fit = abilities.fit([own for own, alone in zip(skills, by_skills, strict=True) if alone])
        scores[by_skills] = np.where(abilities.reliable | ~abilities.reliable.any(), fit, np.nan)
        source[by_skills] = np.nan_to_num(scores[by_skills], nan=-np.inf).argmax(axis=1)
    wanted = acceptable(adviser, wishes, changes(offers, source[:, None], everyone, everyone))
    who, rank, target = best(np.where(wanted, scores, np.nan), top)
    columns: dict[str, object] = {
        "who": who,
        "rank": rank,
        "occupation": adviser.codes[target],
        "title": adviser.titles[target],
    }
    if by_skills.any():
        columns |= {
            "fit": np.where(by_skills[who], scores[who, target], np.nan),
            "from_occupation": adviser.codes[source[who]],
        }
    columns[adviser.strength_name] = adviser.strengths[source[who], target]
    columns |= changes(offers, source[who], target, target)
    holders = [skills[each] or int(source[each]) for each in who]
    return pd.DataFrame(columns | {"thin": adviser.thin("movers_in")[target]} | _skills(adviser, holders, target))


def feeders(adviser: Adviser, target: int, wishes: Wishes, offers: Offers, top: int) -> pd.DataFrame:
    """The occupations that send the most people to one. Pay and demand are theirs; changes are of the move."""
    everyone, scores = np.arange(len(adviser.codes)), adviser.strengths[:, target]
    if adviser.evidence is not None:
        arrivals = scores * adviser.evidence["leaving_share"].to_numpy()
        scores = arrivals / np.nansum(arrivals)
    values = changes(offers, everyone, np.full(len(everyone), target), everyone)
    _, rank, source = best(np.where(acceptable(adviser, wishes, values), scores, np.nan)[None, :], top)
    columns: dict[str, object] = {"rank": rank, "occupation": adviser.codes[source], "title": adviser.titles[source]}
    columns |= {} if adviser.evidence is None else {"share_of_arrivals": scores[source]}
    columns |= {adviser.strength_name: adviser.strengths[source, target]} | {
        name: each[source] for name, each in values.items()
    }
    lists = _skills(adviser, source.tolist(), np.full(len(source), target))
    return pd.DataFrame(columns | {"thin": adviser.thin("movers_out")[source]} | lists)


def _skills(adviser: Adviser, holders: Sequence[Holder], targets: Positions) -> dict[str, list[str | None]]:
    lists = list(map(adviser.shared_and_lacking, holders, targets.tolist()))
    return {"shared_skills": [each[0] for each in lists], "lacking_skills": [each[1] for each in lists]}
