import shutil

import numpy as np
import pandas as pd
import pytest

import skillshift
from skillshift import SkillshiftError
from skillshift.automation import protocol
from skillshift.cli import main
from skillshift.demo.market import load_market
from skillshift.demo.work import routine_shares
from workshop import ad

DEFAULT = 'model = "default:words"\n'


def test_the_demos_planted_risk_is_recovered_on_every_basis(demo):
    market = load_market()
    truth = pd.Series(routine_shares(market), [each.code for each in market.occupations])
    rows = skillshift.sql("SELECT * FROM occupation_automation WHERE coalesce(year, 2024) = 2024", lake=demo)
    assert set(rows["basis"]) == {"tasks", "ads", "labels"}
    for basis, own in rows.groupby("basis"):
        assert own.set_index("occupation")["risk"].corr(truth) > 0.75, basis
    assert rows["labels"].str.startswith("synthetic").all()


def test_exposure_in_ads_is_the_importance_weighted_mean(demo):
    expected = """
        SELECT year, dimension, code, sum(importance * risk) / sum(importance) AS risk
        FROM group_skills JOIN skill_automation USING (skill_id) WHERE dimension IN ('occupation', 'industry') GROUP BY ALL ORDER BY ALL
    """
    found = """
        SELECT year, 'occupation' AS dimension, occupation AS code, risk FROM occupation_automation WHERE basis = 'ads'
        UNION ALL SELECT year, dimension, industry, risk FROM industry_automation WHERE basis = 'ads' ORDER BY ALL
    """
    pd.testing.assert_frame_equal(*(skillshift.sql(query, lake=demo) for query in (found, expected)))


def test_advice_shows_and_filters_on_risk(demo):
    risk = skillshift.sql("SELECT * FROM occupation_automation WHERE basis = 'tasks'", lake=demo).set_index(
        "occupation"
    )
    moves = skillshift.recommend("Cleaner", lake=demo, top=50)
    assert list(moves["risk_percentile"]) == list(risk.loc[moves["occupation"], "percentile"])
    safer = skillshift.recommend("Cleaner", lake=demo, top=50, max_risk_percentile=0.4)
    assert 0 < len(safer) < len(moves)
    assert list(safer["occupation"]) == list(moves.loc[moves["risk_percentile"] <= 0.4, "occupation"])
    skills = skillshift.gap("Cleaner", "Data Analyst", lake=demo, top=99)
    limit = skills["risk"].median()
    lasting = skillshift.gap("Cleaner", "Data Analyst", lake=demo, top=99, max_skill_risk=limit)
    assert list(lasting["skill"]) == list(skills.loc[skills["risk"] <= limit, "skill"])
    with pytest.raises(SkillshiftError, match="no offshoring risk"):
        skillshift.recommend("Cleaner", lake=demo, risk="offshoring")


@pytest.mark.parametrize("kind", ["task", "skill"])
def test_score_agrees_with_the_tables(demo, kind):
    table = skillshift.sql(f"SELECT * FROM {kind}_automation", lake=demo)
    found = skillshift.score(list(table[kind]), kind=kind, lake=demo)
    assert list(found["label"]) == list(table["label"])
    assert found["risk"].to_numpy() == pytest.approx(table["risk"].to_numpy(), abs=1e-5)
    assert found["percentile"].to_numpy() == pytest.approx(table["percentile"].to_numpy(), abs=0.02)


def test_score_from_the_command_line(demo, tmp_path, capsys):
    (tmp_path / "new.csv").write_text("id;Duty\n1;Sort and enter data on parcels\n2;=Coach colleagues in chess\n")
    assert (
        main(["score", "--file", str(tmp_path / "new.csv"), "--column", "duty", "--format", "csv", "--lake", str(demo)])
        == 0
    )
    first, second = capsys.readouterr().out.splitlines()[1:]
    assert ",tasks: automation,substitution," in first
    assert second.startswith("'=Coach colleagues in chess,tasks: automation,negligibility,")
    assert "synthetic votes" in second
    assert main(["score", "--file", str(tmp_path / "new.csv"), "--lake", str(demo)]) == 1
    assert "needs a column `text`" in capsys.readouterr().err


def test_explanations_add_up(demo):
    text = "Coach colleagues in Payroll today"
    words = skillshift.score(text, explain=True, lake=demo)
    assert words["adds_to_risk"].sum() == pytest.approx(skillshift.score(text, lake=demo)["risk"].item(), abs=1e-5)
    assert words.sort_values("adds_to_risk")["word"].iloc[0] in ("Coach", "colleagues")


def test_new_ads_are_scored_without_training_again(market, shop, monkeypatch):
    market("skills", DEFAULT + "learning_curve = true")
    before = [shop.rows(f"SELECT * FROM {name} ORDER BY ALL") for name in ("model_scores", "automation_curves")]
    assert len(before[1]) == 4
    shop.write("ads.jsonl", [ad(n, ["sort mail", "teach chess"], occupation="A1") for n in range(5)])
    monkeypatch.setattr(protocol, "train", None)
    shop.run(shop.project.read_text() + '\n[ads]\npath = "ads.jsonl"', ["ingest", "space", "automation"])
    assert [shop.rows(f"SELECT * FROM {name} ORDER BY ALL") for name in ("model_scores", "automation_curves")] == before
    assert shop.column("SELECT label FROM skill_automation WHERE skill_id IS NOT NULL ORDER BY skill") == ["automatable", "not automatable"]  # fmt: skip
    assert shop.run(None, "automation").empty


def test_labels_without_a_pattern_score_at_chance(market, shop):
    random = np.random.default_rng(0)
    shop.write("noise.csv", "text,label\n" + "".join(f"{random.integers(1e9)} thing,{n % 2}\n" for n in range(300)))
    assert market("skills", DEFAULT, "noise")["default (words)"] == pytest.approx(0.5, abs=0.1)
    assert shop.column("SELECT max(abs(risk - 0.5)) FROM skill_automation")[0] < 0.2


def test_rules_that_check_are_not_trained_on(market, shop):
    shop.write("rules.csv", "verb,label\nsort,yes\nteach,no\n")
    market("skills", DEFAULT + '[[labels]]\npath = "rules.csv"\nlayout = "rules"\nof = "skills"\nuse = "check"')
    assert shop.column("SELECT examples FROM automation_scorers") == [40]
    assert shop.column("SELECT value FROM model_scores WHERE dataset LIKE '%on rules.csv' AND metric = 'accuracy'") == [
        1,
        1,
    ]


def test_without_the_extra_the_stage_is_left_out(shop, monkeypatch, capsys):
    monkeypatch.setattr("skillshift.text.pretrained.find_spec", lambda name: None)
    shop.write("labels.csv", "text,label\na,substitution\n")
    assert list(shop.run('[labels]\npath = "labels.csv"')["stage"]) == ["ingest"]
    assert 'pip install ".[text]"' in capsys.readouterr().err


def test_a_folder_whose_encoder_changes_is_not_mixed_with_its_old_vectors(market, shop, tiny):
    from transformers import BertModel

    from skillshift.automation import asking
    from skillshift.text import encoders

    def stored():
        return shop.rows("SELECT text, vector FROM text_embeddings ORDER BY ALL")

    shutil.copytree(tiny, shop.folder / "own")
    market("tasks", 'model = "default:own"\ncompare = []')
    before = stored()
    assert shop.run(None, "automation").empty
    BertModel(BertModel.from_pretrained(tiny).config).save_pretrained(shop.folder / "own")
    for cache in (encoders._encoder, asking._catalogue):
        cache.cache_clear()
    with pytest.raises(SkillshiftError, match="has changed since training"):
        skillshift.score("sort boxes", lake=shop.lake)
    assert len(shop.run(None, "automation")) == 1
    assert set(before).isdisjoint(stored())
    assert len(skillshift.score("sort boxes", lake=shop.lake)) == 1
