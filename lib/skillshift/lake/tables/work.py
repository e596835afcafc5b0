"""What users bring about the content of work, and people's judgements of it."""

from skillshift.lake.declaration import Column, Table
from skillshift.lake.tables.reference import OCCUPATION

SCORE = Column("score", "string", "`automation`, `offshoring`, `llm_exposure`, `ai_agents`, or the project's own.")
_TASK_ID = Column("task_id", "string", "The task; made from its text if the input has no id.")
_SECTION = Column("section", "int", "Which [[labels]] section, from 0.")

TASKS = Table(
    "tasks",
    "What each occupation does. Under a crosswalk a task can belong to several.",
    (
        OCCUPATION,
        _TASK_ID,
        Column("task", "string", "Its text."),
        Column("weight", "double", "Its share of the occupation."),
    ),
    key=("occupation", "task_id"),
)

TASK_ACTIVITIES = Table(
    "task_activities",
    "The general activities that tasks are cases of.",
    (_TASK_ID, Column("activity", "string", "The activity's text.")),
    key=("task_id", "activity"),
)

OCCUPATION_SKILLS = Table(
    "occupation_skills",
    "The skills that each occupation is listed with.",
    (OCCUPATION, Column("skill", "string", "The skill.")),
    key=("occupation", "skill"),
)

STAFFING = Table(
    "staffing",
    "Workers by industry and occupation.",
    (
        Column("industry", "string", "Industry code."),
        Column("title", "string", "The industry's name.", True),
        OCCUPATION,
        Column("employment", "double", "People employed."),
    ),
    key=("industry", "occupation"),
)

LABELS = Table(
    "labels",
    "Labelled texts and occupations, after the vote rule.",
    (
        _SECTION,
        Column("item", "string", "The text, or the occupation's code as given."),
        Column("occupation", "string", "An occupation that the code reaches; null for a text.", True),
        Column("group", "string", "What is held out together."),
        Column("label", "string", "The class; null if the raters did not agree, or gave ratings.", True),
        Column("rating", "double", "Mean rating.", True),
        Column("votes", "int", "Judgements behind it."),
    ),
    key=("section", "item", "occupation"),
)

LABEL_RULES = Table(
    "label_rules",
    "Rules that label skills by verb and topic. The first that fits counts.",
    (
        _SECTION,
        Column("position", "int", "From 0."),
        Column("verb", "string", "A word, perhaps with wildcards."),
        Column("topic", "string", "The rest; `*` is any."),
        Column("label", "string", "The class."),
    ),
    key=("section", "position"),
)
