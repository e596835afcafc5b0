import csv
import io
import json

import numpy as np
import pytest

from skillshift import SkillshiftError
from workshop import ad

SKILLS = {
    "1": [".NET", "C", "C#", "C++", "IDS/IPS", "R"],
    "2": ["O'Neil", "Planning, budgeting", "R"],
    "3": ["Python (Programming Language)"],
}


def as_csv(rows, header=("ad_id", "posted_date", "skills")):
    out = io.StringIO()
    csv.writer(out).writerows([header, *rows])
    return out.getvalue()


@pytest.mark.parametrize("cell", [
    lambda names: json.dumps(names, indent=2), repr, ";".join, " | ".join, lambda names: str(np.array(names)),
    lambda names: json.dumps([{"id": 7, "name": name} for name in names]),
])  # fmt: skip
def test_every_way_to_write_a_list(shop, cell):
    shop.write("ads.csv", as_csv((key, "2024-01-01", cell(names)) for key, names in SKILLS.items()))
    shop.ingest("ads.csv")
    assert shop.skills_by_ad() == SKILLS


@pytest.mark.parametrize("name", ["ads.csv", "ads.parquet", "ads.jsonl"])
def test_one_row_per_skill_in_any_order(shop, name):
    rows = sorted(((key, "2024-01-01", skill) for key, names in SKILLS.items() for skill in names), key=lambda r: r[2])
    header = ("ad_id", "posted_date", "skill")
    shop.write(
        name, as_csv(rows, header) if name.endswith("csv") else [dict(zip(header, row, strict=True)) for row in rows]
    )
    shop.ingest(name)
    assert shop.skills_by_ad() == SKILLS
    assert shop.counts() == (3, 3, 0, 0, 0)


def test_an_ad_whose_rows_are_in_two_files_needs_a_decision(shop):
    shop.write("ads/a.csv", as_csv([(1, 2024, "a"), (1, 2024, "b"), (2, 2024, "c")]))
    shop.write("ads/b.csv", as_csv([(2, 2024, "d"), (3, 2024, "a"), (3, 2024, "b")]))
    with pytest.raises(SkillshiftError, match=r"The ad 2 has different skills.*ads_span_files"):
        shop.ingest("ads")
    shop.ingest("ads", "ads_span_files = true")
    assert shop.skills_by_ad() == {"1": ["a", "b"], "2": ["c", "d"], "3": ["a", "b"]}


def test_commas_may_or_may_not_separate(shop):
    shop.write("ads.csv", as_csv([(1, 2024, "Python, SQL"), (2, 2024, "R")]))
    with pytest.raises(SkillshiftError, match="skill_separator"):
        shop.ingest("ads.csv")
    shop.ingest("ads.csv", 'skill_separator = ","')
    assert shop.skills_by_ad() == {"1": ["Python", "SQL"], "2": ["R"]}


def test_spellings_are_one_skill_under_the_commonest(shop):
    spellings = [["python ", "Python", "PYTHON"], ["Python", "Cafe\u0301"], ["Café", "", "n/a"]]
    shop.write("ads.jsonl", [ad(n, names) for n, names in enumerate(spellings)])
    shop.ingest("ads.jsonl")
    assert shop.skills_by_ad() == {"0": ["Python"], "1": ["Café", "Python"], "2": ["Café"]}
    shop.ingest("ads.jsonl", 'recode = { skills = { "café" = "Python" } }')
    assert shop.skills_by_ad() == {"0": ["Python"], "1": ["Python"], "2": ["Python"]}


def test_a_cut_list_and_too_many_skills_are_rejected(shop):
    cells = ['["a", "b', json.dumps([f"s{n}" for n in range(5000)]), json.dumps([f"s{n}" for n in range(1000)])]
    shop.write("ads.csv", as_csv((n, 2024, cell) for n, cell in enumerate(cells)))
    shop.ingest("ads.csv", "max_rejected = 1")
    assert shop.column("SELECT reason FROM rejected_rows ORDER BY row") == [
        """skills '["a", "b' is not a whole list of quoted names""",
        "skills number more than max_skills (2,000)",
    ]
    assert shop.rows("SELECT ad_id, len(skill_ids), (SELECT count(*) FROM skills) FROM ads") == [("2", 1000, 1000)]
