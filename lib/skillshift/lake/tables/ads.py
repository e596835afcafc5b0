"""The tables that hold job ads."""

from dataclasses import replace

from skillshift.lake.declaration import YEAR, Column, Disclosure, Table

SKILL_ID = Column("skill_id", "int", "The skill; `skills` has its name.")

ADS = Table(
    "ads",
    "One row per job ad. The project's own extra columns follow these, as text.",
    (
        Column("ad_id", "string", "The ad's id; made from its file's checksum and its row if the input has none."),
        YEAR,
        Column("month", "int", "Month of posting, 1 to 12; null if the input gave only a year.", True),
        Column("posted_date", "date", "Day of posting; the first day if the input gave only a month or a year."),
        Column("occupation", "string", "Occupation code.", True),
        Column("occupation_title", "string", "Name of the occupation.", True),
        Column("title", "string", "The ad's own job title.", True),
        Column("industry", "string", "Industry code.", True),
        Column("region", "string", "Region.", True),
        Column("employer", "string", "Employer.", True),
        Column("salary", "double", "Pay per year, in the input's currency.", True),
        Column("education_years", "double", "Years of education asked for.", True),
        Column("experience_years", "double", "Years of experience asked for.", True),
        Column("skill_ids", "array<int>", "The ad's skills, each once, in ascending order; may be empty."),
        Column("file", "string", "The input file."),
        Column("row", "bigint", "Row in that file; it runs on through the sheets of a workbook or files of a zip."),
    ),
    key=("ad_id",),
    by_year=True,
)

DUPLICATE_ADS = replace(
    ADS,
    name="duplicate_ads",
    description="Copies of an ad that another copy won over. One returns to `ads` if the winner's file is replaced.",
    key=(),
)

SKILLS = Table(
    "skills",
    "Every skill that the lake has ever seen.",
    (
        Column("skill_id", "int", "Never changes within a lake; differs between lakes."),
        Column("skill", "string", "The commonest spelling."),
    ),
    key=("skill_id",),
    disclosure=Disclosure(),
)

TITLE_CODES = Table(
    "title_codes",
    "Each distinct job title that [ads.coding] has been asked to code, under its present settings.",
    (
        Column("title", "string", "As in `ads`."),
        Column("occupation", "string", "The code that ads got; null if `confidence` is under `min_confidence`.", True),
        Column("confidence", "double", "From 0 to 1. It ranks the guesses, and is not the chance that one is right."),
        Column("best_guess", "string", "The likeliest code, however unsure."),
        Column("best_guess_title", "string", "Its name.", True),
    ),
    key=("title",),
)
