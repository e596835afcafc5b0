"""Synthetic tasks and staffing, and synthetic judgements of what can be automated."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.demo.market import Market

_CLASSES = np.array(["negligibility", "complementarity", "substitution"])
_WORDINGS = (
    ("Coach colleagues in {}", "Reassure and advise people on {}", "Negotiate plans for {}"),
    ("Review the results of {}", "Solve unusual problems in {}", "Choose methods for {}"),
    ("Check routine records of {}", "Repeat standard steps of {}", "Sort and enter data on {}"),
)
"""For each class."""
_ROUTINE = {"office": 0.85, "finance": 0.7, "logistics": 0.7, "health": 0.25, "care": 0.1}
_RATERS = 5


def routine_shares(market: Market) -> NDArray[np.float64]:
    """The planted truth, from 0 to 1: it goes by family, and falls with education."""
    shares = [_ROUTINE.get(each.family, 0.5) + 0.04 * (14 - each.education_years) for each in market.occupations]
    return np.clip(shares, 0.05, 0.95)


def _tasks(market: Market) -> pd.DataFrame:
    random, rows = np.random.default_rng(1), []
    for each, routine in zip(market.occupations, routine_shares(market), strict=True):
        for skill in each.own_skills * 3:
            kind = random.binomial(2, routine)
            rows.append((each.code, random.choice(_WORDINGS[kind]).format(skill), kind))
    return pd.DataFrame(rows, columns=["occupation", "task", "kind"]).drop_duplicates()


def make_tasks(market: Market) -> pd.DataFrame:
    return _tasks(market).drop(columns="kind")


def make_task_votes(market: Market) -> pd.DataFrame:
    """Five votes on a third of the tasks. Some tasks mislead all raters, and each rater also slips."""
    random, tasks = np.random.default_rng(2), _tasks(market).drop_duplicates("task").iloc[::3]
    seeming = tasks["kind"].to_numpy() + random.normal(0, 0.35, len(tasks))
    votes = np.rint(seeming[:, None] + random.normal(0, 0.25, (len(tasks), _RATERS))).clip(0, 2).astype(int)
    rows = tasks.loc[tasks.index.repeat(_RATERS), ["occupation", "task"]]
    return rows.assign(rater=np.tile(np.arange(_RATERS), len(tasks)), label=_CLASSES[votes.ravel()])


def make_skill_ratings(market: Market) -> pd.DataFrame:
    """Half of the skills, each rated about as routine as the occupations that ask for it."""
    weights = np.square(market.chances)
    ratings = routine_shares(market) @ weights / weights.sum(axis=0)
    noisy = ratings + np.random.default_rng(3).normal(0, 0.05, len(ratings))
    return pd.DataFrame({"skill": market.skills, "rating": noisy.round(2)}).iloc[::2]


def make_occupation_labels(market: Market) -> pd.DataFrame:
    """Only the clear cases."""
    routine = routine_shares(market)
    labels = pd.DataFrame({"occupation": [each.code for each in market.occupations], "label": routine > 0.5})
    return labels[np.abs(routine - 0.5) > 0.1]


def make_staffing(market: Market) -> pd.DataFrame:
    rows = []
    for each in market.occupations:
        industries = market.industries[each.family]
        shares = 0.5 ** np.arange(len(industries))
        workers = np.rint(each.size * 20_000 * shares / shares.sum()).astype(int)
        rows += [(industry, each.code, count) for industry, count in zip(industries, workers, strict=True)]
    return pd.DataFrame(rows, columns=["industry", "occupation", "employment"])
