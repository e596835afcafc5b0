"""Synthetic statistics, ratings, fields of study and job moves."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.demo.market import YEARS, Market

_PEOPLE = 4000
_ESSENTIAL = ("health", "care", "logistics")


def make_occupations(market: Market) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "occupation": each.code,
            "title": each.title,
            "employment": round(each.size * 20_000),
            "hours_worked": round(each.size * 20_000 * (30 + each.education_years / 2)),
            "essential": each.family in _ESSENTIAL,
        }
        for each in market.occupations
    )


def make_profiles(market: Market) -> pd.DataFrame:
    """Ratings from 0 to 10 of the skills that several occupations share."""
    shared = (market.chances > 0.3).sum(axis=0) > 1
    ratings = pd.DataFrame(
        np.sqrt(market.chances[:, shared] / 0.7) * 10, columns=np.array(market.skills)[shared]
    ).round(2)
    return pd.concat([make_occupations(market)[["occupation"]], ratings], axis=1)


def make_education(market: Market) -> pd.DataFrame:
    """The longer an occupation's education, the more of its workers come from its family's own field."""
    fields, rows = list(market.industries), []
    for each in market.occupations:
        own = min(0.95, 0.1 + 0.11 * (each.education_years - 10))
        shares = [(1 - own) / len(fields) + own * (field == each.family) for field in fields]
        rows += [
            (each.code, field, round(share * each.size * 20_000)) for field, share in zip(fields, shares, strict=True)
        ]
    census = pd.DataFrame(rows, columns=["occupation", "field", "workers"])
    return census.assign(count=census["workers"])


def true_shares(market: Market) -> NDArray[np.float64]:
    """Movers prefer large occupations with similar skills, and shun those that need more education."""
    unit = market.chances / np.linalg.norm(market.chances, axis=1, keepdims=True)
    size, education = (
        np.array([getattr(each, name) for each in market.occupations]) for name in ("size", "education_years")
    )
    pull = size * np.exp(7 * unit @ unit.T - 0.45 * np.maximum(education - education[:, None], 0))
    np.fill_diagonal(pull, 0)
    return np.asarray(pull / pull.sum(axis=1, keepdims=True))


def make_moves(market: Market) -> pd.DataFrame:
    """A panel in which a fifth move each year. Someone with a new credential moves more often, and into its field."""
    random, shares = np.random.default_rng(0), true_shares(market)
    codes, families = (np.array([getattr(each, name) for each in market.occupations]) for name in ("code", "family"))
    size = np.array([each.size for each in market.occupations])
    here, weight, years = (
        random.choice(len(size), _PEOPLE, p=size / size.sum()),
        random.lognormal(6.7, 0.3, _PEOPLE).round(),
        [],
    )
    for year in YEARS:
        studied = random.random(_PEOPLE) < 0.04
        field = families[random.choice(len(size), _PEOPLE, p=size / size.sum())]
        chances = np.where(studied[:, None], size * (families == field[:, None]), shares[here]).cumsum(axis=1)
        drawn = (chances < random.random(_PEOPLE)[:, None] * chances[:, -1:]).sum(axis=1)
        there = np.where(random.random(_PEOPLE) < np.where(studied, 0.6, 0.2), drawn, here)
        columns = {"person": [f"synthetic-{number}" for number in range(_PEOPLE)], "year": year, "weight": weight}
        columns |= {"source": codes[here], "target": codes[there], "new_credential": studied}
        years.append(pd.DataFrame(columns | {"field": np.where(studied, field, "")}))
        here = there
    return pd.concat(years, ignore_index=True)
