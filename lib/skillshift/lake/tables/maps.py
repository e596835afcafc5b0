"""Skills and occupations in two dimensions."""

from skillshift.lake.declaration import Column, Disclosure, Table
from skillshift.lake.tables.ads import SKILL_ID

MAPPED_YEAR = Column("year", "int", "The one year of ads that is mapped.")
CLUSTER = Column("cluster", "int", "The cluster; 1 has the most skills.")
CLUSTER_NAME = Column("cluster_name", "string", "Its most central skills, joined by commas.")
POSITION = (
    Column("x", "double", "From -1 to 1. Only nearness has a meaning, and both axes have one scale."),
    Column("y", "double", "From -1 to 1."),
)

SKILL_MAP = Table(
    "skill_map",
    "The skills in the most ads, placed so that similar ones lie together.",
    (
        MAPPED_YEAR,
        SKILL_ID,
        Column("skill", "string", "Its name."),
        *POSITION,
        CLUSTER,
        CLUSTER_NAME,
        Column("medoid", "boolean", "Whether it is the centre of its cluster."),
        Column("ads", "bigint", "Ads that ask for it."),
    ),
    key=("skill_id",),
    disclosure=Disclosure(),
)

SKILL_CLUSTERS = Table(
    "skill_clusters",
    "The k-medoids clusters of `skill_map`.",
    (
        MAPPED_YEAR,
        CLUSTER,
        CLUSTER_NAME,
        Column("skills", "int", "Skills in it."),
        Column("x", "double", "Median of its skills: a place for the label."),
        Column("y", "double", "Likewise."),
    ),
    key=("cluster",),
    disclosure=Disclosure(),
)

OCCUPATION_MAP = Table(
    "occupation_map",
    "Occupations, placed so that those with similar skills lie together.",
    (
        Column("occupation", "string", "Occupation code, as in `recommend`."),
        Column("title", "string", "Its name.", True),
        *POSITION,
        Column("basis", "string", "`ads` (their similarity) or `profiles` (their distance); the same in every row."),
        Column("year", "int", "The year of the ads; null for profiles.", True),
        Column("thin", "boolean", "Fewer than `thin_ads` ads with skills, so its place is unsure."),
    ),
    key=("occupation",),
    disclosure=Disclosure(),
)
