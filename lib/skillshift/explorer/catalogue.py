"""Every figure, in the order of the page, and the way to them from Python."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from skillshift.advice.adviser import Wishes, adviser_for
from skillshift.advice.skills_space import skills_space
from skillshift.errors import SkillshiftError
from skillshift.explorer.figure import Figure, Part
from skillshift.explorer.sources import Absent, Sources
from skillshift.explorer.views import (
    automation,
    inputs,
    mobility,
    moves,
    occupations,
    scenarios,
    skills,
    technology,
    validation,
)
from skillshift.lake.disclosure import MIN_RESPONDENTS, check_minimum
from skillshift.lake.snapshot import Address, open_lake
from skillshift.messages import quietly
from skillshift.names import suggestion


@dataclass(frozen=True)
class View:
    name: str
    question: str
    parts: tuple[Part, ...]
    search: str = ""
    """The prompt of its search box, which offers what the first figure that follows a pick has."""


VIEWS = (
    View(
        "Occupations",
        "Where do people go from a job, and what does it take?",
        (
            *(occupations.occupation, moves.moves, moves.skills_to_learn),
            *(occupations.important_skills, occupations.similar_occupations),
            *(occupations.occupation_map, moves.transitions_map),
        ),
        "Search for an occupation by title or code",
    ),
    View(
        "Skills",
        "Which skills go together, and which are on the rise?",
        (skills.nearest_skills, skills.skill_demand, skills.skill_map, skills.rising_skills, skills.falling_skills),
        "Search for a skill",
    ),
    View(
        "Technology",
        "Where is a technology spreading?",
        (
            *(technology.adoption_lines, technology.adoption_radar, technology.adoption_ranking),
            *(technology.adoption_growth, technology.adoption, technology.technology_skills),
        ),
    ),
    View(
        "Mobility",
        "What holds workers in place, and where would a shock send them?",
        (
            *(mobility.verdicts, mobility.race, mobility.race_by_sample),
            *(scenarios.scenario_occupations, scenarios.scenario_flows),
            *(mobility.observed_against_fitted, mobility.gating, mobility.simulation),
        ),
    ),
    View(
        "Automation",
        "Whose work could machines take on?",
        (
            *(automation.most_exposed, automation.least_exposed, automation.industry_risk),
            *(automation.occupation_embedding, automation.automation_terms, automation.scorers),
        ),
    ),
    View(
        "Trust",
        "What do these figures rest on, and how well do the models do?",
        (
            *(inputs.inputs, inputs.rejections, inputs.code_matches, inputs.stages, inputs.quality_checks),
            *(validation.model_scores, validation.calibration, validation.similarity_densities),
            *(validation.similarity_tests, validation.roc, validation.ablation),
        ),
    ),
)
PARTS = {part.name: part for view in VIEWS for part in view.parts}


def open_sources(lake: Address, run: int | None, minimum: int, **demand: Any) -> Sources:
    check_minimum(minimum)
    snapshot, wishes = open_lake(lake, run), Wishes(**demand)
    if any(demand.values()):
        adviser_for(snapshot).demand(wishes)  # A mistake in these is an error, not a figure left out.
    return Sources(snapshot, minimum, wishes)


def figures() -> pd.DataFrame:
    """The names that `figure` takes."""
    rows = [(part.name, view.name, part.title) for view in VIEWS for part in view.parts]
    return pd.DataFrame(rows, columns=["figure", "view", "title"])


def figure(
    name: str,
    source: str | None = None,
    target: str | None = None,
    *,
    lake: Address = "lake",
    run: int | None = None,
    min_respondents: int = MIN_RESPONDENTS,
    region: str | None = None,
    period: str | None = None,
    baseline: str | None = None,
    **choices: Any,
) -> Figure:
    """One of the explorer's figures, under the same disclosure rule. It draws itself in a notebook.

    `source` and `target` are occupations, by code or title. The other choices are those that the page offers for the
    figure, such as `skill="Python"`, `workers="Movers only"` or `min_salary_change=0`.
    """
    if name not in PARTS:
        hint = suggestion(name, PARTS) or " `skillshift.figures()` lists them."
        raise SkillshiftError(f"There is no figure {name!r}.{hint}")
    sources = open_sources(lake, run, min_respondents, region=region, period=period, baseline=baseline)
    if target is not None and source is None:
        raise SkillshiftError("A move to `target` needs its `source`.")
    try:
        with quietly():
            typed = {end: each for end, each in (("source", source), ("target", target)) if each is not None}
            sources = replace(sources, focus={end: sources.adviser.occupation(each) for end, each in typed.items()})
            drawn = PARTS[name].figure(sources)
    except Absent as absent:
        raise SkillshiftError(f"The lake has nothing for {name!r}. {str(absent) or PARTS[name].needs}") from None
    choices |= {end: sources.adviser.codes[at] for end, at in sources.focus.items()}
    if "skill" in choices:
        space = skills_space(sources.snapshot)
        choices["skill"] = space.skills[space.skill_id(choices["skill"])]
    if drawn.sets and drawn.sets[0] not in drawn.follows:
        drawn = replace(drawn, picked=choices.pop(drawn.sets[0], None))
    return drawn.only(**choices)
