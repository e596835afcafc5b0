"""A file as people really save it gives what the clean file gives."""

import csv
import datetime as dt
import gzip
import io
import json
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from skillshift import SkillshiftError
from skillshift.inputs.formats import delimited
from skillshift.inputs.formats.raw import Document, Request
from workshop import ad, command

HEADER = ["ad_id", "posted_date", "occupation", "title", "salary", "skills"]
ROWS = [
    ["1", "2024-01-31", "0110", 'Chef, "head"\nof café', "55000", "Cooking|Crème brûlée"],
    ["2", "2024-02-01", "2611", "Analyst", "", "Planning, budgeting|SQL"],
    ["3", "2023-12-31", "2611", "Clerk", "41000.5", ""],
]
EXPECTED = [
    ("1", "2024-01-31", "0110", 'Chef, "head" of café', 55000),
    ("2", "2024-02-01", "2611", "Analyst", None),
    ("3", "2023-12-31", "2611", "Clerk", 41000.5),
]
SKILLS = {"1": ["Cooking", "Crème brûlée"], "2": ["Planning, budgeting", "SQL"], "3": []}
RECORDS = [dict(zip(HEADER, row, strict=True)) | {"skills": SKILLS[row[0]]} for row in ROWS]


def text(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


def zipped(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return out.getvalue()


def workbook(*sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "yyyy-mm-dd"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return out.getvalue()


def parquet(records):
    out = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), out)
    return out.getvalue()


TYPED = [
    [int(n), dt.date.fromisoformat(d), c if c[0] == "0" else int(c), t, s and float(s), k] for n, d, c, t, s, k in ROWS
]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
FILES = {
    "clean.csv": text(),
    "semicolons.csv": text(delimiter=";"),
    "tabs.tsv": text(delimiter="\t"),
    "bom.csv": text().encode("utf-8-sig"),
    "windows.csv": text(lineterminator="\r\n").encode("cp1252"),
    "utf16.txt": text(delimiter="\t").encode("utf-16"),
    "titles.csv": text([["Ads, all regions"], [], HEADER, ROWS[0], [], [""] * 6, [" "], *ROWS[1:], []]),
    "headers.csv": text([[f" {name.upper().replace('_', ' ')} " for name in HEADER], *ROWS]),
    "spaced.csv": text(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "backslashes.csv": text(doublequote=False, escapechar="\\"),
    "no last line end.csv": text().rstrip("\n"),
    "ads [1].CSV.GZ": gzip.compress(text().encode()),
    "two.zip": zipped(a_csv=text([HEADER, ROWS[0]]), b_jsonl=LINES.split("\n", 1)[1], README_txt="notes"),
    "typed.xlsx": workbook([["Export"], [], HEADER, *TYPED]),
    "sheets.xlsx": workbook([["About"]], [HEADER, ROWS[0]], [HEADER, *ROWS[1:]]),
    "lines.jsonl": LINES + "\n  \n",
    "array.json": json.dumps(RECORDS, indent=2),
    "ads.parquet": parquet(RECORDS),
    "parquet.zip": zipped(a_parquet=parquet(RECORDS)),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_ads(shop, name):
    shop.write(name, FILES[name])
    shop.ingest(name)
    assert shop.rows("SELECT ad_id, posted_date::text, occupation, title, salary FROM ads ORDER BY 1") == EXPECTED
    assert shop.skills_by_ad() == SKILLS
    assert shop.counts() == (3, 3, 0, 0, 0)


@pytest.mark.parametrize("name", ["秸惮秤酚秸惮秤酚秸", "\x1b[31mZoë\x1b[0m"])
@pytest.mark.parametrize("rows", [0, 11])
def test_unusual_utf_8_is_not_taken_for_another_encoding(name, rows):
    content = f"person,skills\n{name},Skill 0;Skill 2\n" + "Ann Lee,Skill 1;Skill 3\n" * rows
    assert Document("x", lambda: io.BytesIO(content.encode())).text(None).read() == content


def test_an_encoding_that_shows_only_far_down_a_file(shop):
    rows = [HEADER, *([n, "2024-01-01", "1", "x" * 100, "", "a|b"] for n in range(10, 5000)), *ROWS]
    shop.write("late.csv", text(rows).encode("cp1252"))
    shop.ingest("late.csv")
    assert shop.skills_by_ad()["1"] == SKILLS["1"]


@pytest.mark.parametrize("later", ["4,2024-01-01,d\n", '4,2024-01-01,"d;e"\n5,2024-01-01,f\n'])
def test_a_quote_that_is_never_closed_names_its_row(shop, later):
    shop.write("ads.csv", 'ad_id,posted_date,skills\n1,2024-01-01,"a;\nb"\n2,2024-01-01,"b;c\n3,2024-01-01,c\n' + later)
    with pytest.raises(SkillshiftError, match=r"ads\.csv, row 3: a quote is opened and never closed"):
        shop.ingest("ads.csv")


def test_rows_that_cannot_be_split_are_rejected_by_number(shop):
    shop.write(
        "ads/a.csv", "Title\n\nad_id,posted_date,skills\n1,2024-01-01,a;b\n\n2,2024-01-01,a,b\n3,soon,a\nTotal\n"
    )
    shop.write("ads/b.jsonl", json.dumps(ad(4, "ab")) + '\n\n{"ad_id": 5, "post\n[1]\n')
    shop.ingest("ads", "max_rejected = 1")
    assert shop.rows("SELECT file, row, reason FROM rejected_rows ORDER BY 1, 2") == [
        ("ads/a.csv", 6, "4 cells where the header has 3"),
        ("ads/a.csv", 7, "posted_date 'soon' is not a date"),
        ("ads/a.csv", 8, "1 cells where the header has 3"),
        ("ads/b.jsonl", 3, "not a JSON object"),
        ("ads/b.jsonl", 4, "not a JSON object"),
    ]
    assert shop.counts() == (7, 2, 0, 0, 5)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.text('ab,;"\n é', max_size=6), st.text('c,"\n', max_size=4)), max_size=12),
    st.sampled_from(",;\t"),
    st.integers(30, 60),
)
def test_csv_round_trips_wherever_the_chunks_end(rows, delimiter, chunk):
    content = text([("n", "x", "y"), *((n, *row) for n, row in enumerate(rows))], delimiter=delimiter).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_CHUNK", chunk)
        batches = list(
            delimited.read(Document("f", lambda: io.BytesIO(content)), Request("ads", ("x", "y"), (), encoding="utf-8"))
        )
    read = [
        (n, x.as_py(), y.as_py())
        for b in batches
        for n, x, y in zip(b.rows, b.columns["x"], b.columns["y"], strict=True)
    ]
    assert read == [(n, *row) for n, row in enumerate(rows, 2)]


NESTED = [
    {"id": 1, "meta": {"Posted": "2024-01-01"}, "skills": [{"skill": "a", "n": 1}, {"skill": "b", "n": 2}], "places": [{"region": "N"}, {"region": "S"}]},
    {"id": 2, "meta": {"Posted": "2024-01-02"}, "skills": None, "places": []},
    {"id": 3, "meta": {"Posted": "2024-01-03"}, "skills": [{"skill": None, "n": 1}, {"skill": "c", "n": 1}], "places": None},
]  # fmt: skip


@pytest.mark.parametrize("name", ["ads.jsonl", "ads.parquet"])
@pytest.mark.parametrize("skills", ["skills.skill", "skills"])
def test_nested_fields(shop, name, skills):
    shop.write(name, NESTED)
    shop.ingest(
        name, f'[ads.columns]\nad_id = "id"\nposted_date = "meta.posted"\nskills = "{skills}"\nregion = "places.region"'
    )
    assert shop.skills_by_ad() == {"1": ["a", "b"], "2": [], "3": ["c"]}
    assert shop.rows("SELECT day(posted_date), region FROM ads ORDER BY 1") == [(1, "N"), (2, None), (3, None)]


def test_partition_folders_give_their_values(shop):
    shop.write("ads/region=Far%20North/part-0.parquet", [ad(1, "ab")])
    shop.write("ads/region=__HIVE_DEFAULT_PARTITION__/part-0.parquet", [ad(2, "ab")])
    shop.write("ads/_SUCCESS", "")
    shop.ingest("ads")
    assert shop.column("SELECT region FROM ads ORDER BY ad_id") == ["Far North", None]


MANY = text([HEADER, *([n, *ROWS[1][1:]] for n in range(3000))]).encode()
DAMAGED = {
    "cut.csv.gz": gzip.compress(MANY)[:-200],
    "cut.parquet": parquet(RECORDS)[:-50],
    "cut.zip": zipped(a_csv=MANY)[:-80],
    "cut.xlsx": workbook([HEADER, *ROWS])[:-300],
    "cut.json": json.dumps(RECORDS)[:-20],
    "empty.csv": "",
    "blank.jsonl": "\n\n",
    "picture.csv": bytes(range(256)) * 9,
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_named_and_changes_nothing(shop, name):
    shop.write("ads/good.csv", text())
    shop.ingest("ads")
    before = sorted((shop.lake / "ads").rglob("*"))
    shop.write(f"ads/{name}", DAMAGED[name])
    with pytest.raises(SkillshiftError, match=name):
        shop.ingest("ads")
    assert sorted((shop.lake / "ads").rglob("*")) == before
    assert shop.counts() == (3, 3, 0, 0, 0)


def test_a_glob_that_matches_nothing_makes_no_lake(shop):
    with pytest.raises(SkillshiftError, match=r"No data file matches ads/\*\.csv"):
        shop.ingest("ads/*.csv")
    assert not shop.lake.exists()


def test_a_missing_column_is_named_with_the_nearest(shop):
    shop.write("ads.csv", "date_posted,skills\n2024-01-01,a\n")
    with pytest.raises(SkillshiftError, match=r"no column 'posted_date'.*date_posted.*\[ads.columns\]"):
        shop.ingest("ads.csv")


def test_the_time_zone_of_the_machine_moves_no_date(shop):
    shop.write("ads/a.jsonl", [ad(1, "ab", "2024-01-01T00:00Z")])
    shop.write("ads/b.parquet", [ad(2, "ab", dt.datetime(2024, 1, 1, tzinfo=dt.UTC))])
    shop.write("project.toml", '[ads]\npath = "ads"')
    assert command("run", shop.project, "ingest", TZ="America/New_York").returncode == 0
    assert shop.column("SELECT year FROM ads") == [2024, 2024]
