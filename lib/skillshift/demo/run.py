"""Running the synthetic market through every stage."""

import io
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from skillshift.advice.gap import gap
from skillshift.advice.queries import sql
from skillshift.advice.recommend import recommend
from skillshift.advice.similar import similar
from skillshift.demo import people, work
from skillshift.demo.ads import make_ads
from skillshift.demo.market import YEARS, load_market
from skillshift.errors import SkillshiftError
from skillshift.lake import storage
from skillshift.lake.snapshot import Address, Snapshot
from skillshift.messages import log, quietly
from skillshift.pipeline import run

ADS_A_YEAR = 12_000
_REFERENCE = {
    "occupations": people.make_occupations,
    "profiles": people.make_profiles,
    "education": people.make_education,
    "moves": people.make_moves,
    "tasks": work.make_tasks,
    "staffing": work.make_staffing,
    "task-votes": work.make_task_votes,
    "skill-ratings": work.make_skill_ratings,
    "occupation-labels": work.make_occupation_labels,
}
NEXT_STEPS = (
    "similar Nursing",
    "recommend Cleaner --tag essential --region North",
    'recommend --skills "Excel; Budgeting; Forecasting"',
    'recommend Waiter --to "Data Analyst"',
    'score "Check routine records of Payroll" "Coach colleagues in Nursing"',
    "tables",
    "sql \"SELECT year, title, median_salary FROM group_summary WHERE code = '3101' ORDER BY year\"",
)
_PROJECT = """\
# The synthetic market of `skillshift demo`.
lake = ".."
synthetic = true

[ads]
path = "synthetic-ads-*.parquet"

[occupations]
path = "synthetic-occupations.csv"

[profiles]
path = "synthetic-profiles.csv"

[education]
path = "synthetic-education.csv"

[moves]
path = "synthetic-moves.csv"

[tasks]
path = "synthetic-tasks.csv"

[staffing]
path = "synthetic-staffing.csv"

[[labels]]
name = "synthetic votes"
path = "synthetic-task-votes.csv"

[[labels]]
name = "synthetic ratings"
path = "synthetic-skill-ratings.csv"
of = "skills"
cuts = 0.5

[[labels]]
name = "synthetic labels"
path = "synthetic-occupation-labels.csv"
of = "occupations"

# Letter sequences stand in for a pretrained encoder, so that the demo downloads nothing.
[automation]
tasks.model = "default:words"
skills.model = "default:words"
occupations = { compare = "ratings_logistic", rounds = 2 }

[transitions]
folds = 3
repeats = 1

[mobility]
bootstrap = 50

[[mobility.scenarios]]
name = "office work shrinks"
shock = { "22*" = -0.3, "2103" = -0.3 }
"""


def _save(file: Path, content: bytes) -> None:
    """Leave an unchanged file alone, so that a second demo finds the lake up to date."""
    if not file.exists() or file.read_bytes() != content:
        file.write_bytes(content)


def run_demo(lake: Address = "demo-lake", *, engine: str | None = None) -> dict[str, pd.DataFrame]:
    """Build a lake from the synthetic market. Returns a few of its results, by heading."""
    if storage.is_remote(str(lake)):
        raise SkillshiftError("The demo writes to a local folder.")
    folder = Path(storage.absolute(lake), "_demo")
    if Snapshot(lake).runs and not folder.exists():
        raise SkillshiftError(f"{lake} is a lake of other data, which the demo would mix with. Choose another --lake.")
    log.info(
        f"demo: {ADS_A_YEAR * len(YEARS):,} synthetic ads, a panel of workers, and their project file, in {folder}"
    )
    folder.mkdir(parents=True, exist_ok=True)
    market = load_market()
    for year in YEARS:
        ads = io.BytesIO()
        pq.write_table(make_ads(market, year, ADS_A_YEAR), ads)
        _save(folder / f"synthetic-ads-{year}.parquet", ads.getvalue())
    for name, make in _REFERENCE.items():
        _save(folder / f"synthetic-{name}.csv", make(market).to_csv(index=False).encode())
    (folder / "project.toml").write_text(_PROJECT, encoding="utf-8")
    run(folder / "project.toml", engine=engine)

    first, last = YEARS[0], YEARS[-1]
    with quietly():
        return {
            "Skills that go with Python (synthetic)": similar("Python", lake=lake, top=5),
            "Where cleaners move without a pay cut (synthetic)": recommend(
                "Cleaner", lake=lake, top=5, min_salary_change=0
            )[["title", "probability", "salary_change", "education_gap", "lacking_skills"]],
            "What a cleaner learns first for aged care (synthetic)": gap(
                "Cleaner", "Aged Care Worker", lake=lake, top=5
            ),
            "Who absorbs the workers if office work loses 30% (synthetic)": sql(
                """
                SELECT title, round(sum(extra_workers)) AS extra_workers
                FROM scenario_flows JOIN occupations ON occupation = target
                WHERE source LIKE '22%' AND source <> target GROUP BY title ORDER BY 2 DESC LIMIT 5
                """,
                lake=lake,
            ),
            "Skills whose share of ads grew most (synthetic)": sql(
                f"""
                SELECT skill, round(100 * old.share, 1) AS percent_{first}, round(100 * new.share, 1) AS percent_{last}
                FROM skill_demand old JOIN skill_demand new USING (skill_id) JOIN skills USING (skill_id)
                WHERE old.year = {first} AND new.year = {last} ORDER BY new.share - old.share DESC LIMIT 5
                """,
                lake=lake,
            ),
        }
