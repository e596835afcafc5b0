"""What the file holds, and what it must not."""

import numpy as np
import pandas as pd
import pytest

import skillshift
from skillshift import SkillshiftError
from skillshift.cli import main
from skillshift.explorer.catalogue import PARTS
from skillshift.explorer.views.validation import _histogram
from workshop import ad, flows_of


def test_the_demo_fills_every_figure(explorer, embedded):
    assert set(PARTS) - set(embedded(explorer)) <= {"rejections"}


def test_moves_and_skills_to_learn_are_those_of_recommend_and_gap(demo, explorer, embedded):
    page = embedded(explorer)
    moves, lessons = page["moves"], page["skills_to_learn"]
    for source in moves["source"].unique()[::6]:
        expected = skillshift.recommend(source, lake=demo, top=99).rename(columns={"occupation": "target"})
        shared = [name for name in expected if name in moves]
        assert {"target", "probability", "salary_change", "demand", "demand_change", "risk_percentile", "thin"} <= set(
            shared
        )
        shown = moves.loc[moves["source"] == source, shared].reset_index(drop=True)
        pd.testing.assert_frame_equal(shown, expected[shared], rtol=1e-5, check_dtype=False)
        for target in expected["target"][::10]:
            columns = ["rank", "skill", "score", "importance", "distance"]
            shown = lessons[(lessons["source"] == source) & (lessons["target"] == target)].reset_index(drop=True)
            gap = skillshift.gap(source, target, lake=demo)
            pd.testing.assert_frame_equal(shown[columns], gap[columns], rtol=1e-3, check_dtype=False)


def test_fitted_moves_are_those_of_the_stage(demo, explorer, embedded):
    shown = embedded(explorer)["observed_against_fitted"].query("distance == 'Rated skills'")
    stored = skillshift.sql("FROM mobility_residuals WHERE sample = 'movers' AND distance = 'skill'", lake=demo)
    both = shown.merge(stored, on=["source", "target"])
    assert len(both) > 10
    np.testing.assert_allclose(both[["observed_x", "fitted_x"]], both[["observed_y", "fitted_y"]], rtol=1e-4)


def test_rankings_are_those_of_the_tables(demo):
    exposed = (
        "SELECT occupation FROM occupation_automation WHERE basis = 'ads' AND year = 2022 AND NOT thin ORDER BY risk"
    )
    shown = skillshift.figure("least_exposed", basis="Skills in ads, 2022", lake=demo).data
    assert list(shown["occupation"]) == list(skillshift.sql(exposed, lake=demo)["occupation"][:15])
    leaders = "SELECT code FROM technology_adoption WHERE dimension = 'industry' AND year = 2024 ORDER BY adoption DESC"
    expected = list(skillshift.sql(leaders, lake=demo)["code"])
    for name in ("adoption_ranking", "adoption_lines", "adoption_radar"):
        assert list(skillshift.figure(name, lake=demo).data["group"].unique()) == expected, name


def test_real_and_random_moves_are_banded_by_hand():
    """Of 4 movers from 0, three go to its neighbour 1; by chance, half would."""
    closeness = -np.array([[0, 1, 28], [1, 0, 14.5], [28, 14.5, 0]])
    flows = flows_of([(0, 1, 3), (0, 2, 1), (0, 0, 50)], 3)
    bands = _histogram(flows, {0: closeness}, movers=True).query("random_moves > 0")
    assert bands[["low", "real_moves", "random_moves", "respondents"]].to_numpy().tolist() == [
        [-28, 1, 0.5, 1],
        [-1, 3, 0.5, 3],
    ]


def test_no_input_row_value_or_path_is_embedded(awkward, embedded):
    page = embedded(awkward.file)
    everything = awkward.file.read_text("utf-8") + "".join(rows.to_csv() for rows in page.values())
    assert "SECRET" not in everything
    assert str(awkward.lake.parent) not in everything
    assert page["rejections"].sort_values("input").to_numpy().tolist() == [
        ["ads", "posted_date is not usable", 1],
        ["moves", "target is missing", 1],
    ]
    assert page["inputs"].set_index("input").loc["ads", ["read", "kept", "rejected"]].tolist() == [1201, 1200, 1]
    assert page["quality_checks"].iloc[0].tolist() == ["Failed", "expect_column_values_to_be_in_set employer", "ads"]


def test_what_rests_on_few_people_is_withheld(awkward, embedded, tmp_path):
    def observed(page):
        return {tuple(each) for each in page["observed_against_fitted"][["source", "target", "respondents"]].to_numpy()}

    page = embedded(awkward.file)
    assert observed(page) == {("11", "12", 40), ("12", "11", 30), ("21", "22", 25), ("22", "21", 12), ("21", "11", 10)}
    for name in ("moves", "skills_to_learn", "transitions_map"):
        assert set(page[name]["source"]) == {"11", "12", "21", "22"}, name
    with pytest.raises(SkillshiftError, match="fewer than 10 people"):
        skillshift.figure("moves", "Lighthouse keeper", lake=awkward.lake)

    page = embedded(skillshift.explore(tmp_path / "strict.html", lake=awkward.lake, min_respondents=30))
    assert observed(page) == {("11", "12", 40), ("12", "11", 30)}
    assert set(page["moves"]["source"]) == {"11", "12", "21"}
    for name, rows in page.items():
        assert "respondents" not in rows or not (rows["respondents"] < 30).any(), name
    bands = page["similarity_densities"]
    assert bands["real_moves"].isna().equals(bands["respondents"].isna())
    np.testing.assert_allclose(bands.groupby("sample")[["real_moves", "random_moves"]].sum(), 1, rtol=1e-4)


def test_a_lake_that_is_only_ingested_says_what_would_fill_it(shop, embedded):
    shop.write("ads.jsonl", [ad(1, ["a", "b"])])
    shop.ingest("ads.jsonl")
    file = skillshift.explore(shop.folder / "new" / "page.html", lake=shop.lake)
    assert set(embedded(file)) == {"inputs", "stages", "quality_checks"}
    assert "would fill this: `[moves]`" in file.read_text("utf-8")


def test_a_figure_that_advice_cannot_give_costs_only_itself(shop, embedded, capsys, monkeypatch):
    def refuse(*_):
        raise skillshift.SkillshiftError("The lake has no ads for then.")

    monkeypatch.setattr("skillshift.advice.demand._postings", refuse)
    shop.write("ads.jsonl", [ad(n, "abc"[: n % 3 + 1], occupation=str(n % 3)) for n in range(120)])
    shop.run('[ads]\npath = "ads.jsonl"', ["ingest", "space"])
    page = embedded(skillshift.explore(shop.folder / "page.html", lake=shop.lake))
    assert "moves" not in page
    assert set(page["nearest_skills"]["skill"]) >= {"a", "b"}
    assert "The figure 'moves' is left out. The lake has no ads for" in capsys.readouterr().err


def test_an_earlier_run_and_a_region_can_be_shown(awkward, demo, embedded, tmp_path):
    early = embedded(skillshift.explore(tmp_path / "early.html", lake=awkward.lake, run=2))
    assert list(early["stages"]["stage"]) == ["ingest", "space"]
    assert "similarity" in early["moves"]
    wishes = {"lake": demo, "region": "North", "period": "2020-03:2020-04"}
    shown, expected = skillshift.figure("moves", "Waiter", **wishes).data, skillshift.recommend("Waiter", **wishes)
    pd.testing.assert_frame_equal(shown[["demand", "demand_change"]], expected[["demand", "demand_change"]])


def test_the_command_replaces_only_an_explorer(awkward, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = ["explore", "--lake", str(awkward.lake)]
    assert main([*command, "--title", "First"]) == main([*command, "--title", "<i>$rows</i>"]) == 0
    assert capsys.readouterr().out == "explorer.html\n" * 2
    assert (tmp_path / "explorer.html").read_bytes() == awkward.file.read_bytes()

    (tmp_path / "thesis.html").write_text("Years of work")
    refusals = {"--out=thesis.html": "left alone", "--out=.": "is a folder", "--min-respondents=1": "one is a person"}
    for option, message in (refusals | {"--region=Atlantis": "no region", "--period=soon": "not a period"}).items():
        assert main([*command, option]) == 1
        assert message in capsys.readouterr().err
    assert (tmp_path / "thesis.html").read_text() == "Years of work"
    assert (tmp_path / "explorer.html").read_bytes() == awkward.file.read_bytes()
    assert len(list(tmp_path.iterdir())) == 2
