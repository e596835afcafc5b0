"""Vendors' layouts, with invented rows."""

import csv
import io
import json
import zipfile

import pytest

from skillshift import SkillshiftError
from workshop import ad

COLUMNS = "occupation, occupation_title, industry, region, employer, salary, education_years, experience_years"
LIGHTCAST = [
    {
        "ID": "a1", "POSTED": "6/2/2024", "BODY": 'We say "hello",\nthen work', "SKILLS": '["KS1"]',
        "SKILLS_NAME": json.dumps(["SQL (Programming Language)", "Planning, budgeting"], indent=2), "TITLE": "ET1",
        "TITLE_NAME": "Analysts", "SOC_2021_5": "15-2051", "SOC_2021_5_NAME": "Data Scientists", "NAICS2": "44",
        "STATE_NAME": "Ohio", "COMPANY_NAME": "Example Stores", "SALARY": "62400", "ORIGINAL_PAY_PERIOD": "hour",
        "MIN_EDULEVELS": "2", "MIN_YEARS_EXPERIENCE": "3",
    },
    {"ID": "a2", "POSTED": "6/25/2024", "SKILLS_NAME": "[]", "NAICS2": "99", "COMPANY_NAME": "Unclassified", "MIN_EDULEVELS": "99"},
]  # fmt: skip


def check_lightcast(shop, header, case=str):
    out = io.StringIO()
    csv.writer(out).writerows([map(case, header), *([row.get(name, "") for name in header] for row in LIGHTCAST)])
    shop.write("ads.csv", out.getvalue())
    shop.ingest("ads.csv", 'layout = "lightcast"')
    assert shop.rows(f"SELECT month, title, {COLUMNS} FROM ads ORDER BY ad_id") == [
        (6, "Analysts", "15-2051", "Data Scientists", "44", "Ohio", "Example Stores", 62400, 16, 3),
        (6, *[None] * 9),
    ]
    assert shop.skills_by_ad() == {"a1": ["Planning, budgeting", "SQL (Programming Language)"], "a2": []}


@pytest.mark.parametrize("case", [str, str.lower])
def test_lightcast(shop, case):
    check_lightcast(shop, list(LIGHTCAST[0]), case)


def test_lightcast_with_all_its_columns(shop, real_data):
    with open(real_data / "ads/vendor_layouts/lightcast_postings_columns.csv") as file:
        check_lightcast(shop, [row["column"] for row in csv.DictReader(file)])


def test_lightcast_uk_pools_its_lists(shop):
    lists = {"SPECIALIZED_SKILLS_NAME": '["a", "b"]', "COMMON_SKILLS_NAME": '["c"]', "SOFTWARE_SKILLS_NAME": '["b"]'}
    shop.write("ads.parquet", [{"ID": "1", "POSTED": "2017-03-29", "SOC_4": 2136, "CERTIFICATIONS_NAME": None} | lists])
    shop.ingest("ads.parquet", 'layout = "lightcast_uk"')
    assert shop.skills_by_ad() == {"1": ["a", "b", "c"]}
    assert shop.column("SELECT occupation FROM ads") == ["2136"]


def burning_glass(shop, kind, month, *rows):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(f"{kind}_{month}.txt", "".join("\t".join(row) + "\r\n" for row in rows).encode("latin-1"))
    shop.write(f"bg/{kind.rstrip('s')}/{month[:4]}/{kind}_{month}.zip", out.getvalue())


def test_burning_glass(shop):
    main = [
        "BGTJobId",
        "JobDate",
        "CleanTitle",
        "SOC",
        "SOCName",
        "Employer",
        "Sector",
        "State",
        "Edu",
        "Exp",
        "MinSalary",
        "MaxSalary",
    ]
    skill = ["bgtjobid", "jobdate", "skill", "salary"]
    first = [
        "11",
        "2019-12-03",
        '"Night Chef',
        "35-1011",
        "Chefs",
        "Café Un",
        "72",
        "Ohio",
        "12",
        "2",
        "30000",
        "40000",
    ]
    burning_glass(shop, "Main", "2019-12", main, first, ["12", "2019-12-04", "x", *["na"] * 5, *["-999"] * 4])
    rows = [
        [n, "2019-12-03", name, "1"]
        for n, name in [("11", "Sautéing; frying"), ("99", "Lost"), ("12", "na"), ("11", "Menus")]
    ]
    burning_glass(shop, "Skills", "2019-12", skill, *rows)
    burning_glass(shop, "Certs", "2019-12", ["BGTJobId", "Certification"])
    burning_glass(shop, "Main", "2020-01", main, ["13", "2020-01-03", *first[2:]])
    with pytest.raises(SkillshiftError, match=r"Main_2020-01\.zip has no file of skills"):
        shop.ingest("bg", 'layout = "burning_glass"')
    burning_glass(shop, "Skills", "2020-01", skill, ["13", "2020-01-03", "Menus", "1"])
    shop.ingest("bg", 'layout = "burning_glass"\nmax_rejected = 0.5')
    assert shop.skills_by_ad() == {"11": ["Menus", "Sautéing; frying"], "12": [], "13": ["Menus"]}
    assert shop.rows(f"SELECT {COLUMNS} FROM ads WHERE year = 2019 ORDER BY ad_id") == [
        ("35-1011", "Chefs", "72", "Ohio", "Café Un", 35000, 12, 2),
        (None,) * 8,
    ]
    assert shop.rows("SELECT row, reason FROM rejected_rows") == [(3, "no ad has this skill's ad_id")]
    assert shop.counts() == (4, 3, 0, 0, 1)


def test_pay_becomes_yearly(shop):
    periods = ["Hourly", "per week", None, "Annual", "piece"]
    shop.write("ads.jsonl", [ad(n, "ab", salary=10, pay_period=period) for n, period in enumerate(periods)])
    shop.ingest("ads.jsonl", 'pay_period = "month"')
    assert shop.column("SELECT salary FROM ads ORDER BY ad_id") == [20800, 520, 120, 10, None]
