"""Reading what occupations do, which skills they are listed with, and where they work."""

import hashlib

import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.ingest.reference.loading import Frames, Loader, Preset
from skillshift.ingest.reference.presets import ESCO_OCCUPATION_LIST, ESCO_SKILLS, ONET_CODE, text_fields
from skillshift.inputs.fields import Field, Layout
from skillshift.names import name_key
from skillshift.settings.reference import Coded

_OCCUPATION = Field("occupation", "code", required=True)
_TASK_FIELDS = (
    _OCCUPATION,
    Field("task", "text", required=True, aliases=("text",)),
    Field("task_id", "id"),
    Field("weight", "number", whole_row=True),
    Field("activity", "text"),
)
_SKILL_FIELDS = (_OCCUPATION, Field("skill", "text", required=True))
_STAFFING_FIELDS = (
    Field("industry", "code", required=True),
    Field("title", "text", aliases=("industry_title",)),
    _OCCUPATION,
    Field("employment", "amount", aliases=("workers",)),
)

ONET_ACTIVITIES = Preset(
    Layout({"activity_id": ("DWA ID",), "parent": ("IWA ID",), "activity": ("DWA Title",)}, quoted=False),
    text_fields("activity_id", "parent", "activity"),
    files="DWA Reference",
)


def _onet_tasks(rows: pd.DataFrame, lookups: Frames) -> pd.DataFrame:
    activities = lookups["links"].merge(lookups["activities"], on="activity_id")[["task_id", "activity"]]
    return rows.drop(columns="activity").merge(activities, on="task_id", how="left")


def _esco_skills(rows: pd.DataFrame, lookups: Frames) -> pd.DataFrame:
    codes, names = (lookups[name].set_index("uri")[column] for name, column in (("jobs", "code"), ("skills", "name")))
    return rows.assign(occupation=rows["occupation"].map(codes), skill=rows["skill"].map(names)).dropna()


_TASKS = {
    "onet": Preset(
        Layout(ONET_CODE, quoted=False),
        files="Task Statements",
        lookups={
            "links": Preset(
                Layout({"activity_id": ("DWA ID",)}, quoted=False),
                (Field("task_id", "id"), *text_fields("activity_id")),
                files="Tasks to DWAs",
            ),
            "activities": ONET_ACTIVITIES,
        },
        finish=_onet_tasks,
    )
}
_SKILLS = {
    "onet": Preset(Layout(ONET_CODE | {"skill": ("Commodity Title",)}, quoted=False), files="Technology Skills"),
    "esco": Preset(
        Layout({"occupation": ("occupationUri",), "skill": ("skillUri",), "relation": ("relationType",)}),
        text_fields("relation"),
        keep={"relation": ["essential"]},
        files="occupationSkillRelations",
        lookups={
            "jobs": ESCO_OCCUPATION_LIST,
            "skills": Preset(
                Layout({"uri": ("conceptUri",), "name": ("preferredLabel",)}),
                text_fields("uri", "name"),
                files=ESCO_SKILLS,
            ),
        },
        finish=_esco_skills,
    ),
}
_STAFFING = {
    "oews": Preset(
        Layout(
            {
                "industry": ("NAICS",),
                "title": ("NAICS_TITLE",),
                "occupation": ("OCC_CODE",),
                "level": ("O_GROUP", "OCC_GROUP"),
                "employment": ("TOT_EMP",),
            }
        ),
        text_fields("level"),
        keep={"level": ["detailed"]},
    )
}


def read_tasks(loader: Loader, settings: Coded) -> pd.DataFrame:
    """A row for each task of an occupation, and for each activity of the task."""
    rows = loader.load("tasks", settings, _TASK_FIELDS, loader.preset("tasks", settings, _TASKS))
    made = rows["task"].map(lambda text: hashlib.sha256(name_key(text).encode()).hexdigest()[:12])
    rows = rows.assign(task_id=rows["task_id"].where(rows["task_id"].notna(), made), weight=rows["weight"].fillna(1))
    return rows.loc[rows["weight"] > 0, [*(each.name for each in _TASK_FIELDS), "place"]]


def one_text_each(tasks: pd.DataFrame) -> pd.DataFrame:
    """The tasks, each id with one spelling. An id that stands for different tasks is an error."""
    first = tasks.groupby("task_id")["task"].transform("first")
    if (clash := tasks["task"].map(name_key) != first.map(name_key)).any():
        row = tasks[clash].iloc[0]
        raise SkillshiftError(
            f"[tasks] uses the id {row['task_id']} for different tasks ({row['place']}). If ids count only within an "
            "occupation, leave them out with columns = { task_id = [] }."
        )
    return tasks.assign(task=first)


def read_occupation_skills(loader: Loader, settings: Coded) -> pd.DataFrame:
    preset = loader.preset("occupation_skills", settings, _SKILLS)
    return loader.load("occupation_skills", settings, _SKILL_FIELDS, preset)[["occupation", "skill"]].drop_duplicates()


def read_staffing(loader: Loader, settings: Coded) -> pd.DataFrame:
    """A cell whose employment is withheld is left out."""
    rows = loader.load("staffing", settings, _STAFFING_FIELDS, loader.preset("staffing", settings, _STAFFING))
    if rows["employment"].isna().all():
        raise SkillshiftError("[staffing] needs a column `employment`.")
    return rows.loc[rows["employment"] > 0, [*(each.name for each in _STAFFING_FIELDS), "place"]]
