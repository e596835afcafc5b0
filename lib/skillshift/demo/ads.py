"""Synthetic job ads."""

import numpy as np
import pyarrow as pa

from skillshift.demo.market import YEARS, Market
from skillshift.inputs.values.lists import from_lengths


def make_ads(market: Market, year: int, count: int, seed: int = 0) -> pa.Table:
    """One year's ads; the same for the same arguments."""
    random = np.random.default_rng(year + 10_000 * seed)
    sizes = np.array([each.size for each in market.occupations])
    drawn = random.choice(len(sizes), count, p=sizes / sizes.sum())
    occupations = [market.occupations[index] for index in drawn]
    choices = random.geometric(0.55, count) - 1
    industries = [
        (own := market.industries[each.family])[choice % len(own)]
        for each, choice in zip(occupations, choices, strict=True)
    ]
    shares, premiums = np.array(list(market.regions.values())).T
    regions = random.choice(len(shares), count, p=shares)

    asked = random.random((count, len(market.skills))) < market.chances[drawn]
    progress = (year - YEARS[0]) / (YEARS[-1] - YEARS[0])
    rates = {industry: first + (last - first) * progress for industry, (first, last) in market.adoption.items()}
    adopting = random.random(count) < np.array([rates.get(industry, 0) for industry in industries])
    technology = np.isin(market.skills, market.technology)
    asked[np.ix_(adopting, technology)] |= random.random((adopting.sum(), technology.sum())) < 0.5

    families = np.array([each.family for each in occupations])
    for (askers, chances), draws in zip(market.fashions.values(), random.spawn(len(market.fashions)), strict=True):
        eligible = np.isin(families, askers) | (adopting & ("technology" in askers))
        asked = np.column_stack([asked, eligible & (draws.random(count) < chances[YEARS.index(year)])])
    skills = pa.array([*market.skills, *market.fashions])

    def typical(name: str) -> np.ndarray:
        return np.array([getattr(each, name) for each in occupations], float)

    salary = typical("salary") * premiums[regions] * 1.03 ** (year - YEARS[-1]) * random.lognormal(0, 0.12, count)
    return pa.table({
        "ad_id": [f"synthetic-{year}-{number}" for number in range(count)],
        "posted_date": np.datetime64(f"{year}-01-01") + np.sort(random.integers(0, 365, count)),
        "occupation": [each.code for each in occupations],
        "occupation_title": [each.title for each in occupations],
        "industry": industries,
        "region": pa.array(list(market.regions)).take(regions),
        "salary": pa.array(salary.round(-2), mask=random.random(count) < 0.3),
        "education_years": typical("education_years") + random.choice([-1, 0, 0, 0, 1], count),
        "experience_years": np.maximum(typical("experience_years") + random.integers(-1, 2, count), 0),
        "skills": from_lengths(asked.sum(axis=1), skills.take(np.nonzero(asked)[1])),
    })  # fmt: skip
