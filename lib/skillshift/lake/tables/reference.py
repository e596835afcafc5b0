"""What users bring about occupations, after crosswalks."""

from skillshift.lake.declaration import Column, Table

OCCUPATION = Column("occupation", "string", "Occupation code.")
SOURCE = Column("source", "string", "The occupation left.")
TARGET = Column("target", "string", "The occupation entered.")
DISTANCE = Column("distance", "string", "`skill`, `ads`, `hierarchy`, `stay_or_move`, or a name of the project's own.")

OCCUPATIONS = Table(
    "occupations",
    "Statistics on occupations. The project's own tags follow these columns, as text.",
    (
        OCCUPATION,
        Column("year", "int", "Null if the input names none.", True),
        Column("region", "string", "Null for the whole country.", True),
        Column("title", "string", "Its name.", True),
        Column("classification_code", "string", "Its code in a hierarchy, if `occupation` is not one.", True),
        Column("employment", "double", "People employed.", True),
        Column("projected_change", "double", "Projected change in employment; 0.1 is a tenth more.", True),
        Column("hours_worked", "double", "Hours worked by all of them.", True),
        Column("salary", "double", "Pay per year.", True),
        Column("education_years", "double", "Years of education.", True),
        Column("experience_years", "double", "Years of experience.", True),
    ),
    key=("occupation", "year", "region"),
)

PROFILES = Table(
    "profiles",
    "Ratings of what each occupation takes.",
    (OCCUPATION, Column("measure", "string", "What is rated."), Column("value", "double", "The rating.")),
    key=("occupation", "measure"),
)

MOVES = Table(
    "moves",
    "Observed moves, stayers included. These may be people's own records. Sample columns follow, as text.",
    (
        Column("record", "bigint", "The input row or cell. A crosswalk can split one over several rows here."),
        SOURCE,
        TARGET,
        Column("year", "int", "Year of the move.", True),
        Column("count", "double", "Respondents; a fraction where a crosswalk splits them."),
        Column("weight", "double", "Their summed survey weights; `count` if there are none."),
        Column("person", "string", "Who moved.", True),
        Column("new_credential", "boolean", "Whether they gained a credential meanwhile.", True),
        Column("field", "string", "Their field of study.", True),
    ),
    key=("record", "source", "target"),
)

EDUCATION = Table(
    "education",
    "Workers by occupation and field of study.",
    (
        OCCUPATION,
        Column("field", "string", "Field of study."),
        Column("workers", "double", "People, perhaps weighted."),
        Column("count", "double", "Respondents; one for each input row or cell that gives no `count`."),
    ),
    key=("occupation", "field"),
)

OWN_DISTANCES = Table(
    "distances",
    "The project's own distances, as given.",
    (DISTANCE, SOURCE, TARGET, Column("value", "double", "The distance.")),
    key=("distance", "source", "target"),
)

AD_OCCUPATIONS = Table(
    "ad_occupations",
    "How the codes in `ads` map to the other inputs' occupations. Empty unless `[ads]` names a crosswalk.",
    (
        Column("code", "string", "The code in `ads`."),
        OCCUPATION,
        Column("share", "double", "Share of the code's ads that count for the occupation."),
    ),
    key=("code", "occupation"),
)

CODE_MATCHES = Table(
    "code_matches",
    "How much of each input found its codes in a crosswalk or in another input.",
    (
        Column("input", "string", "Section of the project file."),
        Column("against", "string", "`its crosswalk`, or the other input."),
        Column("unmatched_share", "double", "Share of the input's weight whose code was not found."),
        Column("largest_unmatched", "string", "The biggest such codes."),
    ),
)
