"""How technologies spread, and which skills rise and fall."""

from dataclasses import replace

from skillshift.lake.declaration import YEAR, Column, Disclosure, Table
from skillshift.lake.tables.ads import SKILL_ID

WHOLE_MARKET = "all"
"""The dimension, and its one code, that stand for all ads."""

TECHNOLOGY = Column("technology", "string", "The name of a set of seed skills; `AI` by default.")
SKILL = Column("skill", "string", "Its name.")
GROUP = (
    Column("dimension", "string", "`all` for the whole market, or what ads are grouped by: `industry`, ..."),
    Column("code", "string", "The group within that dimension; `all` for the whole market."),
)
LEVEL = (
    Column("adoption", "double", "The comparable index: percent of an average ad's skills that are the technology's."),
    Column("adoption_low", "double", "Lower end of its 95% interval."),
    Column("adoption_high", "double", "Upper end."),
    Column("ads", "bigint", "The group's ads that have any skill."),
    Column("seed_ads", "bigint", "Those that ask for a seed."),
    Column("seed_share", "double", "`seed_ads` over `ads`: the plain share."),
    Column("thin", "boolean", "Fewer than `thin_ads` ads: too few to rely on."),
)
GROWTH = Column("growth", "double", "Change from the same months a year before; 0.1 is a tenth more.", True)
BOUNDS = (
    Column("growth_low", "double", "Lower end of its 95% interval.", True),
    Column("growth_high", "double", "Upper end; null if the earlier figure is 0.", True),
)
TREND = Column("trend", "string", "`rising`, `falling` or `unclear`; null if there is too little to compare.", True)
COMPARED = Column("months", "int", "Months compared: those that both years cover.")

TECHNOLOGY_ADOPTION = Table(
    "technology_adoption",
    "Adoption of each technology, by year and group. `adoption` can be compared across years; `similarity` cannot.",
    (
        YEAR,
        TECHNOLOGY,
        *GROUP,
        *LEVEL,
        GROWTH,
        *BOUNDS,
        TREND,
        Column("part_year", "boolean", "Some months are missing; `adoption` is adjusted by the whole years' seasons."),
        Column("similarity", "double", "The indicator as published. It rises when ads are fewer.", True),
    ),
    key=("year", "technology", "dimension", "code"),
    disclosure=Disclosure(),
)

TECHNOLOGY_TRAILING = Table(
    "technology_trailing",
    "Adoption over the twelve months that end with each month. Empty until the ads span twelve months.",
    (YEAR, Column("month", "int", "The last of the twelve, 1 to 12."), TECHNOLOGY, *GROUP, *LEVEL, GROWTH, *BOUNDS),
    key=("year", "month", "technology", "dimension", "code"),
    disclosure=Disclosure(),
)

TECHNOLOGY_GROWTH = Table(
    "technology_growth",
    "Change in `adoption` from the first year with nine months or more to the last, if there are two such.",
    (
        TECHNOLOGY,
        *GROUP,
        Column("from_year", "int", "The earlier year."),
        Column("to_year", "int", "The later year."),
        COMPARED,
        Column("from_adoption", "double", "The index over those months of the earlier year."),
        Column("to_adoption", "double", "And of the later."),
        replace(GROWTH, description="Change between the two; 0.1 is a tenth more. Null if the earlier is 0."),
        *BOUNDS,
        TREND,
        Column("thin", "boolean", "Either year has fewer than `thin_ads` ads."),
    ),
    key=("technology", "dimension", "code"),
    disclosure=Disclosure(),
)

TECHNOLOGY_SKILLS = Table(
    "technology_skills",
    "Each year's list of the skills nearest to the seeds, as published, and those that have just left it.",
    (
        YEAR,
        TECHNOLOGY,
        SKILL_ID,
        SKILL,
        Column("rank", "int", "1 is the nearest; null for a skill that left.", True),
        Column("similarity", "double", "Mean similarity to the year's seeds: its weight in the list."),
        Column("seed", "boolean", "Whether it is a seed."),
        Column("change", "string", "`entered`, `stayed` or `left`, since the list before; null in the first.", True),
    ),
    key=("year", "technology", "skill_id"),
    disclosure=Disclosure(),
)

TECHNOLOGY_WEIGHTS = Table(
    "technology_weights",
    "The basket behind `adoption`, which is the same in every period. A skill that is absent weighs 0.",
    (
        TECHNOLOGY,
        SKILL_ID,
        SKILL,
        Column("weight", "double", "How far the skill is the technology's: 1 for a seed, 0 if they meet by chance."),
        Column("contribution", "double", "Its share of the whole market's index, over all years."),
    ),
    key=("technology", "skill_id"),
    disclosure=Disclosure(),
)

TECHNOLOGY_SEEDS = Table(
    "technology_seeds",
    "Whether each seed is there in each year.",
    (
        YEAR,
        TECHNOLOGY,
        Column("seed", "string", "As the project names it."),
        Column("ads", "bigint", "Ads that ask for it."),
        Column("status", "string", "`present`, `rare` (under `min_skill_ads`), `absent`, or `unknown` to the lake."),
        Column("suggestion", "string", "For an unknown seed, a sentence that offers skills with like names.", True),
    ),
    key=("year", "technology", "seed"),
    disclosure=Disclosure(),
)

SKILL_TRENDS = Table(
    "skill_trends",
    "Skills that clearly rose or fell since the same months of the year before. No other skill is listed.",
    (
        YEAR,
        *GROUP,
        SKILL_ID,
        SKILL,
        Column("trend", "string", "`rising` or `falling`."),
        Column("rank", "int", "Place among the group's risers, or its fallers, by the cautious end of the interval."),
        COMPARED,
        Column("ads", "bigint", "The group's ads that ask for the skill, in those months."),
        Column("previous_ads", "bigint", "A year before."),
        Column("share", "double", "`ads` over the group's ads that have any skill."),
        Column("previous_share", "double", "A year before."),
        replace(GROWTH, description="Change in the share; 0.1 is a tenth more. Null for a skill that is new."),
        *BOUNDS,
    ),
    key=("year", "dimension", "code", "skill_id"),
    disclosure=Disclosure(),
)
