"""Finding a technology's seeds among the lake's skills, and saying which are missing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.measures.matching import Names
from skillshift.messages import log
from skillshift.names import suggestion


@dataclass(frozen=True)
class Seed:
    technology: str
    name: str
    skill_id: int | None
    suggestion: str | None


def find_seeds(technologies: Mapping[str, Sequence[str]], skills: Sequence[str], *, own: bool) -> list[Seed]:
    """`own` says that the project chose them: then one that is unknown is a warning, and all of them an error."""
    names, seeds = Names((name, number) for number, name in enumerate(skills)), []
    for technology, typed in technologies.items():
        faults = []
        for name in dict.fromkeys(typed):
            if len(found := names.find(name)) == 1:
                seeds.append(Seed(technology, name, found[0], None))
                continue
            hint = suggestion(name, [skills[each] for each in found] or skills)
            seeds.append(Seed(technology, name, None, hint.strip() or None))
            faults.append(f"There is no skill {name!r}, a seed of {technology}.{hint}")
        if own and len(faults) == len(set(typed)):
            raise SkillshiftError("\n".join(faults))
        for fault in faults if own else ():
            log.warning(f"{fault} {technology} is measured without it.")
    return seeds


def masks_of(seeds: Sequence[Seed], skills: int) -> dict[str, NDArray[np.bool_]]:
    """Which skills are seeds, for each technology that has any."""
    masks: dict[str, NDArray[np.bool_]] = {}
    for seed in seeds:
        if seed.skill_id is not None:
            masks.setdefault(seed.technology, np.zeros(skills, bool))[seed.skill_id] = True
    return masks


def seed_rows(seeds: Sequence[Seed], ads: Mapping[int, NDArray[np.int64]], min_ads: int) -> pd.DataFrame:
    """`ads` has each year's count of every skill."""
    rows = []
    for year, counts in ads.items():
        for seed in seeds:
            count = 0 if seed.skill_id is None else int(counts[seed.skill_id])
            status = "present" if count >= min_ads else "rare" if count else "absent"
            rows.append(
                (
                    year,
                    seed.technology,
                    seed.name,
                    count,
                    "unknown" if seed.skill_id is None else status,
                    seed.suggestion,
                )
            )
    return pd.DataFrame(rows, columns=["year", "technology", "seed", "ads", "status", "suggestion"])
