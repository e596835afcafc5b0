"""What to learn for a move."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from skillshift.advice.abilities import Abilities, Holder
from skillshift.advice.adviser import Adviser, Wishes, adviser_for
from skillshift.advice.learning import MIN_SHARE, scored
from skillshift.advice.moves import advise
from skillshift.advice.risk import skill_risk, vouch
from skillshift.errors import SkillshiftError
from skillshift.lake.snapshot import Address, open_lake
from skillshift.measures.matching import typed_list
from skillshift.messages import listed, log

_MOVES = 20
_SKILLS_A_MOVE = 10


def gap(
    source: str | None = None,
    target: str | None = None,
    *,
    skills: str | Sequence[str] = (),
    lake: Address = "lake",
    run: int | None = None,
    top: int = 10,
    min_share: float = MIN_SHARE,
    max_skill_risk: float | None = None,
    **wishes: Any,
) -> pd.DataFrame:
    """The skills to learn for a move from `source`, or from a person's own `skills`, to `target`.

    A skill's score is the percentile of its importance to the target times the percentile of its distance from the
    source. `min_share` leaves out skills that a smaller share of the target's ads ask for; with 0, as published, a
    skill that one stray ad names can come first, since it is both rare and far.

    If the lake has scored its skills, `risk` is shown, and `max_skill_risk` leaves out those above it.

    Without a target: the skills that open the most of the 20 best moves, under `recommend`'s conditions.
    """
    adviser, typed = adviser_for(open_lake(lake, run)), typed_list(skills)
    if source is None and not typed:
        raise SkillshiftError("Name the occupation to start from, or give a list of skills.")
    start, goal = (None if name is None else adviser.occupation(name) for name in (source, target))
    own = adviser.skills(typed) if typed else ()
    holder: Holder = own or (start if start is not None else ())
    abilities = adviser.need_abilities(*(each for each in (holder, goal) if isinstance(each, int)))
    if own and abilities is not adviser.abilities:
        raise SkillshiftError(f"No ad for {target} has skills to compare a list with.")
    origin = adviser.label(holder) if isinstance(holder, int) else "these skills"
    if goal is None:
        log.info(f"Skills that open the most of the {_MOVES} best moves from {origin}:")
        found = _opening_skills(adviser, abilities, holder, start, Wishes(**wishes))
    else:
        log.info(f"Skills to learn, from {origin} to {adviser.label(goal)}, by {abilities.basis}:")
        found = scored(abilities, holder, goal, min_share)
        if rare := len(scored(abilities, holder, goal)) - len(found):
            log.info(f"Left out: {rare:,} skills in under {min_share:.0%} of its ads; --min-share 0 lists them.")
    for each in (holder, goal):
        if isinstance(each, int) and not abilities.reliable[each]:
            log.warning(f"The evidence on {adviser.label(each)} is thin: it has few ads.")
    found.insert(0, "skill", abilities.names[found.index.to_numpy(int)])
    risks = skill_risk(adviser.facts.snapshot, score := Wishes(**wishes).risk)
    if vouch(risks, score, "skills", needed=max_skill_risk is not None):
        found = found.assign(risk=found["skill"].map(risks["risk"]))
        found = found if max_skill_risk is None else found[found["risk"] <= max_skill_risk]
    found = found.head(max(top, 0))
    found.insert(0, "rank", range(1, len(found) + 1))
    return found.reset_index(drop=True)


def _opening_skills(
    adviser: Adviser, abilities: Abilities, holder: Holder, start: int | None, wishes: Wishes
) -> pd.DataFrame:
    """A skill opens a move if it marks the target, is not yet held, and is among the ten to learn first."""
    adviser.say_basis(start)
    own = () if isinstance(holder, int) else holder
    moves = advise(adviser, [start], [own], wishes, adviser.offers(wishes), _MOVES)
    held = abilities.usual(holder) if isinstance(holder, int) else holder
    rows = []
    for code, strength in zip(
        moves["occupation"], moves["fit" if start is None else adviser.strength_name], strict=True
    ):
        if abilities.known[target := adviser.occupation(code)]:
            lacking = set(abilities.typical(target)).difference(held)
            first = [skill for skill in scored(abilities, holder, target).index if skill in lacking][:_SKILLS_A_MOVE]
            rows += [(skill, strength, adviser.titles[target] or code) for skill in first]
    total = "total_fit" if start is None else f"total_{adviser.strength_name}"
    table = pd.DataFrame(rows, columns=["skill", "strength", "title"]).groupby("skill")
    opened = table.agg(
        **{
            "moves": ("title", "size"),
            total: ("strength", "sum"),
            "occupations": ("title", lambda each: listed(each, 3)),
        }
    )
    return opened.sort_values(["moves", total], ascending=False, kind="stable")
