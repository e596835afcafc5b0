import pandas as pd
import pytest

import skillshift
from skillshift import SkillshiftError
from skillshift.lake.tables import ALL
from workshop import ad


def test_nothing_small_or_personal_leaves(demo, tmp_path):
    manifest = skillshift.export(tmp_path / "out", lake=demo, min_respondents=15).set_index("table")
    assert not {"moves", "ads", "rejected_rows", "runs"} & set(manifest.index)
    assert {file.name for file in (tmp_path / "out").iterdir()} == {"manifest.csv", *manifest["file"]}
    files = {
        name: pd.read_csv(tmp_path / "out" / file, dtype={"source": str, "target": str})
        for name, file in manifest["file"].items()
    }
    for name, rows in files.items():
        assert "person" not in rows
        assert len(rows) == manifest.loc[name, "rows"]
        for column in {"respondents", "movers_out", "movers_in"}.intersection(rows):
            assert not (rows[column] < 15).any(), name
    cells = "SELECT source, target, count(DISTINCT person) AS n FROM moves GROUP BY ALL HAVING n >= 15 ORDER BY ALL"
    assert (
        files["observed_flows"][["source", "target", "respondents"]].to_numpy().tolist()
        == skillshift.sql(cells, lake=demo).to_numpy().tolist()
    )
    assert "6105" not in set(files["transition_probabilities"]["source"])
    assert files["occupation_summary"].set_index("occupation").loc[6105, ["movers_out", "leaving_share"]].isna().all()


def test_a_table_with_respondents_must_declare_them():
    for table in ALL.values():
        if table.disclosure and "respondents" in table.schema.names:
            assert "respondents" in table.disclosure.counts, table.name


@pytest.mark.parametrize(("arguments", "message"), [
    ({"tables": ["skills", "moves"]}, "cannot leave the lake"),
    ({"tables": ["skils"]}, "Did you mean 'skills'"),
    ({"min_respondents": 1}, "one is a person"),
])  # fmt: skip
def test_refusals_leave_no_files(demo, tmp_path, arguments, message):
    with pytest.raises(SkillshiftError, match=message):
        skillshift.export(tmp_path / "out", lake=demo, **arguments)
    assert not list(tmp_path.iterdir())


def test_text_stays_text_and_no_folder_is_overwritten(shop):
    shop.write("ads.jsonl", [ad(1, ["=1+1", "O'Neil"])])
    shop.ingest("ads.jsonl")
    for kind, read, first in (("csv", pd.read_csv, "'=1+1"), ("parquet", pd.read_parquet, "=1+1")):
        skillshift.export(shop.folder / kind, lake=shop.lake, file_format=kind)
        assert list(read(shop.folder / kind / f"skills.{kind}")["skill"]) == [first, "O'Neil"]
    with pytest.raises(SkillshiftError, match="not empty"):
        skillshift.export(shop.folder / "csv", lake=shop.lake)


def test_survey_weights_do_not_pass_for_people(shop):
    people = [("A", "xy"[n % 2]) for n in range(3)] + [("B", "xyy"[n % 3]) for n in range(12)] + [("C", "x")] * 10
    shop.write("education.csv", "occupation,field,workers\n" + "".join(f"{a},{b},500\n" for a, b in people))
    shop.write("profiles.csv", "occupation,p,q\nA,1,5\nB,2,1\nC,7,3\n")
    shop.write("moves.csv", "person,year,source,target\n" + "".join(f"{n % 2},{2000 + n},{'ABC'[n % 3]},{'BCA'[n % 3]}\n" for n in range(24)))  # fmt: skip
    shop.run("".join(f'[{name}]\npath = "{name}.csv"\n' for name in ("education", "profiles", "moves")))
    manifest = skillshift.export(shop.folder / "out", lake=shop.lake).set_index("table")
    gating = pd.read_csv(shop.folder / "out/occupation_gating.csv")
    assert gating[["occupation", "respondents"]].to_numpy().tolist() == [["B", 12], ["C", 10]]
    assert shop.rows("SELECT DISTINCT moves, respondents FROM similarity_tests") == [(24, 2)]
    assert manifest.loc["similarity_tests", "rows"] == 0
