"""Tasks, skills, staffing and labels, carried through their crosswalks."""

from collections.abc import Sequence

import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.ingest.reference import labels, work
from skillshift.ingest.reference.tidying import Tidier
from skillshift.lake.tables.work import LABEL_RULES, LABELS, OCCUPATION_SKILLS, STAFFING, TASK_ACTIVITIES, TASKS
from skillshift.names import name_key
from skillshift.project import Project
from skillshift.settings.labels import Labels
from skillshift.settings.reference import Coded


def work_tables(tidier: Tidier, project: Project) -> dict[str, pd.DataFrame]:
    frames = _labels(tidier, project.labels)
    if project.tasks:
        frames |= _tasks(tidier, project.tasks)
    if project.occupation_skills:
        frames[OCCUPATION_SKILLS.name] = _skills(tidier, project.occupation_skills)
    if project.staffing:
        frames[STAFFING.name] = pd.concat(_staffing(tidier, each) for each in project.staffing).drop_duplicates(
            list(STAFFING.key)
        )
    return frames


def _evenly(tidier: Tidier, section: str, rows: pd.DataFrame, settings: Coded) -> pd.DataFrame:
    """Carried, with every occupation weighing the same in the unmatched share."""
    return tidier.carried(section, rows, 1 / rows.groupby("occupation")["occupation"].transform("size"), settings)


def _tasks(tidier: Tidier, sections: Sequence[Coded]) -> dict[str, pd.DataFrame]:
    parts = []
    for settings in sections:
        rows = work.read_tasks(tidier.loader, settings)
        once = rows["weight"].where(~rows.duplicated(["occupation", "task_id"]), 0)
        rows = _evenly(
            tidier, "tasks", rows.assign(weight=once / once.groupby(rows["occupation"]).transform("sum")), settings
        )
        parts.append(rows.assign(weight=rows["weight"] * rows["strength"]))
    rows = work.one_text_each(pd.concat(parts, ignore_index=True))
    tasks = rows.groupby(["occupation", "task_id", "task"], as_index=False)[["weight"]].sum()
    return {
        TASKS.name: tasks.assign(weight=tasks["weight"] / tasks.groupby("occupation")["weight"].transform("sum")),
        TASK_ACTIVITIES.name: rows[["task_id", "activity"]].dropna().drop_duplicates(),
    }


def _skills(tidier: Tidier, sections: Sequence[Coded]) -> pd.DataFrame:
    rows = pd.concat(
        [
            _evenly(tidier, "occupation_skills", work.read_occupation_skills(tidier.loader, each), each)
            for each in sections
        ],
        ignore_index=True,
    )
    spellings = rows.groupby(rows["skill"].map(name_key))["skill"].transform("first")
    return rows.assign(skill=spellings)[["occupation", "skill"]].drop_duplicates()


def _staffing(tidier: Tidier, settings: Coded) -> pd.DataFrame:
    key = list(STAFFING.key)
    rows = work.read_staffing(tidier.loader, settings).drop_duplicates([*key, "employment"])
    if len(again := rows[rows.duplicated(key)]):
        raise SkillshiftError(
            f"[staffing] has the occupation {again['occupation'].iloc[0]} twice in the industry "
            f"{again['industry'].iloc[0]} ({again['place'].iloc[0]}). Choose one year and region with `keep`."
        )
    rows = tidier.carried("staffing", rows, rows["employment"], settings)
    rows = rows.assign(employment=rows["employment"] * rows["share"])
    return rows.groupby(key, as_index=False).agg(title=("title", "first"), employment=("employment", "sum"))


def _labels(tidier: Tidier, sections: Sequence[Labels]) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {}
    for number, settings in enumerate(sections):
        if settings.layout == "rules":
            table, rows = LABEL_RULES, labels.read_rules(tidier.loader, settings)
        else:
            table, rows = LABELS, labels.read_labels(tidier.loader, settings)
            rows = _evenly(tidier, "labels", rows, settings) if rows["occupation"].notna().any() else rows
        parts.setdefault(table.name, []).append(rows.assign(section=number).astype(object))
    return {name: pd.concat(each, ignore_index=True) for name, each in parts.items()}
