"""The tables of the Skills Space. Each is computed one calendar year at a time."""

from skillshift.lake.declaration import YEAR, Column, Disclosure, Table
from skillshift.lake.tables.ads import SKILL_ID

DIMENSION = Column("dimension", "string", "What ads are grouped by: `occupation`, `occupation_4`, `industry`, ...")
CODE = Column("code", "string", "The group within that dimension.")
POSTINGS = Column("ads", "bigint", "Ads posted, with or without skills.")
SKILLED = Column("ads_with_skills", "bigint", "Ads with at least one skill that is common enough to be kept.")
TOGETHER = Column("effective_ads", "int", "Ads that use both skills effectively.")
SKILL_SIMILARITY = Column("similarity", "double", "`effective_ads` over the larger of the two skills' own; 0 to 1.")
MEDIANS = (
    Column("median_salary", "double", "Median yearly pay of the ads that state one.", True),
    Column("ads_with_salary", "bigint", "Ads behind that median."),
    Column("median_education_years", "double", "Median years of education, of the ads that state them.", True),
    Column("ads_with_education_years", "bigint", "Ads behind that median."),
    Column("median_experience_years", "double", "Median years of experience, of the ads that state them.", True),
    Column("ads_with_experience_years", "bigint", "Ads behind that median."),
)

YEAR_SUMMARY = Table(
    "year_summary",
    "The size of each year. Similarities drift with it, so compare years by rank.",
    (
        YEAR,
        POSTINGS,
        SKILLED,
        Column("skills", "int", "Skills kept."),
        Column("mentions", "bigint", "Mentions of those skills."),
        Column("first_date", "date", "Earliest ad."),
        Column("last_date", "date", "Latest ad; shows a part year."),
    ),
    key=("year",),
    by_year=True,
    disclosure=Disclosure(),
)

SKILL_DEMAND = Table(
    "skill_demand",
    "Demand for each skill that is in at least `min_skill_ads` ads of the year.",
    (
        YEAR,
        SKILL_ID,
        Column("ads", "bigint", "Ads that ask for the skill."),
        Column("effective_ads", "bigint", "Ads that use it effectively: its RCA there is 1 or more."),
        Column("share", "double", "`ads` over all ads posted in the year."),
    ),
    key=("year", "skill_id"),
    by_year=True,
    disclosure=Disclosure(),
)

SKILL_PAIRS = Table(
    "skill_pairs",
    "Similarity of two skills. Each pair is here once; a pair that is absent has similarity 0.",
    (
        YEAR,
        Column("skill_a", "int", "The skill with the smaller id."),
        Column("skill_b", "int", "The skill with the larger id."),
        TOGETHER,
        SKILL_SIMILARITY,
    ),
    key=("year", "skill_a", "skill_b"),
    by_year=True,
    disclosure=Disclosure(),
)

SKILL_NEIGHBOURS = Table(
    "skill_neighbours",
    "Each skill's nearest skills, by name.",
    (
        YEAR,
        SKILL_ID,
        Column("skill", "string", "Its name."),
        Column("rank", "int", "1 is the nearest. Among equals, the neighbour in more ads comes first."),
        Column("neighbour_id", "int", "The nearby skill."),
        Column("neighbour", "string", "Its name."),
        TOGETHER,
        SKILL_SIMILARITY,
    ),
    key=("year", "skill_id", "rank"),
    by_year=True,
    disclosure=Disclosure(),
)

GROUP_SKILLS = Table(
    "group_skills",
    "How important each skill is to each group. A skill that is absent has importance 0.",
    (
        YEAR,
        DIMENSION,
        CODE,
        SKILL_ID,
        Column("importance", "double", "Mean RCA over the group's ads with skills. It favours rare skills."),
        Column("ads", "bigint", "The group's ads that ask for the skill."),
    ),
    key=("year", "dimension", "code", "skill_id"),
    by_year=True,
    disclosure=Disclosure(),
)

GROUP_SIMILARITY = Table(
    "group_similarity",
    "Similarity of two groups, in both directions and with the diagonal. Values are small: 0.01 is close.",
    (
        YEAR,
        DIMENSION,
        Column("source", "string", "One group's code."),
        Column("target", "string", "The other's."),
        Column("similarity", "double", "Importance-weighted mean similarity of their skills."),
        Column("rank", "int", "Place of the target among the source's others, from 1; null on the diagonal.", True),
        Column("thin", "boolean", "Either group has fewer than `thin_ads` ads with skills."),
    ),
    key=("year", "dimension", "source", "target"),
    by_year=True,
    disclosure=Disclosure(),
)

GROUP_DEMAND = Table(
    "group_demand",
    "Postings by group, month and region. There are no total rows: sum over what you do not need.",
    (
        YEAR,
        Column("month", "int", "1 to 12; null for ads dated only by year.", True),
        Column("region", "string", "Null for ads that name none.", True),
        DIMENSION,
        CODE,
        POSTINGS,
    ),
    key=("year", "month", "region", "dimension", "code"),
    by_year=True,
    disclosure=Disclosure(),
)

GROUP_SUMMARY = Table(
    "group_summary",
    "Each group's size, pay, education and experience, over all regions.",
    (
        YEAR,
        DIMENSION,
        CODE,
        Column("title", "string", "The commonest `occupation_title`, for whole occupation codes.", True),
        POSTINGS,
        SKILLED,
        Column("thin", "boolean", "Fewer than `thin_ads` ads with skills: too few to rely on."),
        *MEDIANS,
    ),
    key=("year", "dimension", "code"),
    by_year=True,
    disclosure=Disclosure(),
)

GROUP_REGIONS = Table(
    "group_regions",
    "Each group's size, pay, education and experience, within each region.",
    (YEAR, DIMENSION, CODE, Column("region", "string", "The region."), POSTINGS, *MEDIANS),
    key=("year", "dimension", "code", "region"),
    by_year=True,
    disclosure=Disclosure(),
)

AD_RCA = Table(
    "ad_rca",
    "Revealed comparative advantage of each skill in each ad. Empty unless `ad_rca = true`.",
    (YEAR, Column("ad_id", "string", "The ad."), SKILL_ID, Column("rca", "double", "1 or more is effective use.")),
    key=("ad_id", "skill_id"),
    by_year=True,
)
