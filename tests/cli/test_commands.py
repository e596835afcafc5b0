import csv
import io
import json
import subprocess
import sys

import pytest

from skillshift.cli import main
from workshop import ad

AWKWARD = ["</script><b>", "=1+1", "O'Neil", "tab\x9b31m"]


def answer(capsys, *arguments):
    code = main(list(map(str, arguments)))
    return code, *capsys.readouterr()


def test_users_text_stays_text(shop, capsys):
    shop.write("ads.jsonl", [ad(n, AWKWARD) for n in range(5)])
    shop.run('[ads]\npath = "ads.jsonl"')
    query = ("sql", "SELECT skill, -1 AS n FROM skills ORDER BY 1", "--lake", shop.lake, "--format")
    assert [row["skill"] for row in json.loads(answer(capsys, *query, "json")[1])] == AWKWARD
    assert list(csv.reader(io.StringIO(answer(capsys, *query, "csv")[1])))[2] == ["'=1+1", "-1"]
    assert "tab\\x9b31m" in answer(capsys, *query, "table")[1]
    assert "=1+1" in answer(capsys, "similar", "o'neil", "--lake", shop.lake)[1]


def test_sql_divides_and_prints_every_type(demo, capsys):
    query = (
        "SELECT 1 / 2 AS half, sum(ads) AS n, min(first_date) AS day, 'nan'::double AS x, [1] AS l FROM year_summary"
    )
    _, out, err = answer(capsys, "sql", query, "--lake", demo, "--format", "json")
    assert json.loads(out) == [{"half": 0.5, "n": 72000, "day": "2019-01-01", "x": None, "l": [1]}]
    assert "synthetic" in err


def test_tables(demo, capsys):
    listed = json.loads(answer(capsys, "tables", "--lake", demo, "--format", "json")[1])
    assert {row["table"]: row["rows"] for row in listed}["ads"] == 72000
    assert "skill_a" in answer(capsys, "tables", "skill_pairs", "--lake", demo)[1]


@pytest.mark.parametrize(("arguments", "message"), [
    (["sql", "SELECT * FROM skill_pair"], "Did you mean 'skill_pairs'"),
    (["sql", "SELEC 1"], "syntax error"),
    (["sql", "DELETE FROM ads"], "error: "),
    (["tables", "add"], "no table add"),
])  # fmt: skip
def test_mistakes_in_questions(demo, capsys, arguments, message):
    code, out, err = answer(capsys, *arguments, "--lake", demo)
    assert (code, out) == (1, "")
    assert message in err


@pytest.mark.parametrize(("toml", "message"), [
    ('[ads]\npth = "a"', "ads: unknown key 'pth'. Did you mean 'path'?"),
    ('[ads]\npath = "a"\n[space]\nmin_skill_ads = 0', "space.min_skill_ads: Input should be greater than 0"),
    ('[ads]\npath = "a"\n[ads.columns]\nocupation = "x"', "Did you mean 'occupation'"),
    ('[ads]\npath = "a"\nlayout = "x"', "The layouts are lightcast"),
    ('[ads]\npath = "a"\nkeep = { salary = { min = 2020-01-01 } }', "A filter on salary"),
    ("[ads", "is not TOML"),
    ("", "names no input"),
])  # fmt: skip
def test_mistakes_in_the_project_file(shop, capsys, toml, message):
    code, _, err = answer(capsys, "run", shop.write("project.toml", toml))
    assert code == 1
    assert message in err


def test_no_lake(tmp_path, capsys):
    assert "There is no lake" in answer(capsys, "tables", "--lake", tmp_path / "nothing")[2]


def test_questions_load_no_spark(demo):
    program = (
        "import sys; from skillshift.cli import main\n"
        "for words in (['tables'], ['sql', 'FROM skills'], ['similar', 'Python', 'SQL']):\n"
        "    assert main([*words, '--lake', sys.argv[1]]) == 0\n"
        "assert not {'pyspark', 'great_expectations', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program, demo], capture_output=True).returncode == 0
