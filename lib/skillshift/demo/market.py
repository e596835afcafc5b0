"""The synthetic market's occupations, and what each asks for."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

YEARS = range(2019, 2025)


@dataclass(frozen=True)
class Occupation:
    code: str
    title: str
    size: float
    salary: float
    education_years: float
    experience_years: float
    own_skills: list[str]
    family: str


@dataclass(frozen=True)
class Market:
    occupations: list[Occupation]
    skills: list[str]
    chances: NDArray[np.float64]
    """Occupations x skills: the chance that an ad asks for the skill."""
    industries: dict[str, list[str]]
    """Each family's industries, the commonest first."""
    regions: dict[str, list[float]]
    """Each region's share of ads, and its pay relative to the nation's."""
    technology: list[str]
    adoption: dict[str, list[float]]
    fashions: dict[str, tuple[list[str], list[float]]]
    """Further skills, with the families that ask for each and its chance in each year."""


def load_market() -> Market:
    given = tomllib.loads(files(__package__).joinpath("market.toml").read_text(encoding="utf-8"))
    families = given["families"]
    occupations = [Occupation(*row, family=name) for name, family in families.items() for row in family["occupations"]]  # type: ignore[misc]
    wanted = []
    for occupation in occupations:
        family = families[occupation.family]
        chances = {skill: 0.04 for border in family["borders"] for skill in families[border]["skills"]}
        chances |= {
            skill: 0.04 for other in occupations if other.family == occupation.family for skill in other.own_skills
        }
        chances |= dict.fromkeys(given["general"], 0.22) | dict.fromkeys(family["skills"], 0.33)
        wanted.append(chances | {skill: 0.7 - 0.08 * rank for rank, skill in enumerate(occupation.own_skills)})
    skills = sorted(set(given["technology"]["skills"]).union(*wanted))
    return Market(
        occupations,
        skills,
        np.array([[chances.get(skill, 0.0005) for skill in skills] for chances in wanted]),
        {name: family["industries"] for name, family in families.items()},
        given["regions"],
        given["technology"]["skills"],
        given["technology"]["adoption"],
        given["fashions"],
    )
