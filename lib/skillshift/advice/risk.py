"""The automation risk that advice shows."""

import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.automation import OCCUPATION_AUTOMATION, SKILL_AUTOMATION
from skillshift.messages import log
from skillshift.occupations.facts import Facts

_BASES = ("tasks", "labels", "ads")


def occupation_risk(facts: Facts, score: str = "automation") -> pd.DataFrame:
    """By occupation, its row of `occupation_automation`; no rows if the lake has no such score.

    All come from one basis, so that they can be compared: the first of tasks, labels and the latest ads.
    """
    rows = facts.snapshot.frame(OCCUPATION_AUTOMATION, score=score)
    rows = rows[rows["year"].isna() | (rows["year"] == facts.ad_year)]
    basis = next((each for each in _BASES if each in set(rows["basis"])), None)
    return rows[(rows["basis"] == basis) & ~rows["thin"]].set_index("occupation")


def skill_risk(snapshot: Snapshot, score: str = "automation") -> pd.DataFrame:
    return snapshot.frame(SKILL_AUTOMATION, score=score).set_index("skill")


def vouch(rows: pd.DataFrame, score: str, of: str, *, needed: bool) -> bool:
    """Say where some risks come from. Returns whether there are any."""
    if len(rows):
        first = rows.iloc[0]
        log.info(f"Risk is of {score}, taught by: {first['labels']}. Held-out macro F1: {first['held_out_f1']:.2f}.")
    elif needed:
        raise SkillshiftError(
            f"This lake has no {score} risk for {of}. Its project needs [[labels]] for that, and a `skillshift run`."
        )
    return bool(len(rows))
