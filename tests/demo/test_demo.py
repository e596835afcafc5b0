import shlex

import pytest

import skillshift
from skillshift.cli import main
from skillshift.demo.market import load_market
from workshop import ad, without_spark


def test_the_planted_families_and_pay_are_recovered(demo):
    market = {each.code: each for each in load_market().occupations}
    nearest = "SELECT source, target FROM group_similarity WHERE dimension = 'occupation' AND rank = 1 AND NOT thin"
    pairs = skillshift.sql(nearest, lake=demo).to_numpy()
    assert len(pairs) > 200
    assert all(market[source].family == market[target].family for source, target in pairs)
    pay = "SELECT code, median_salary FROM group_regions WHERE year = 2024 AND region = 'Coast' AND dimension = 'occupation' AND ads > 60"
    for code, salary in skillshift.sql(pay, lake=demo).to_numpy():
        assert salary == pytest.approx(market[code].salary, rel=0.07)


def test_a_second_demo_computes_nothing_and_its_suggestions_work(demo, capsys):
    runs = len(skillshift.sql("FROM runs", lake=demo))
    with without_spark():
        assert main(["demo", "--lake", str(demo)]) == 0
    assert len(skillshift.sql("FROM runs", lake=demo)) == runs
    *steps, _, last = capsys.readouterr().out.partition("Try next:")[2].strip().splitlines()
    assert last == f"Open the explorer: {demo / 'explorer.html'}"
    assert len(steps) > 3
    assert [main(shlex.split(step)[1:]) for step in steps] == [0] * len(steps)


def test_the_demo_stays_out_of_a_real_lake(shop):
    shop.write("ads.jsonl", [ad(1, "ab")])
    shop.ingest("ads.jsonl")
    with pytest.raises(skillshift.SkillshiftError, match="other data"):
        skillshift.run_demo(shop.lake)
