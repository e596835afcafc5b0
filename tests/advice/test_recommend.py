import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import percentileofscore

import skillshift
from equations import skills_space
from skillshift import SkillshiftError
from skillshift.advice.paths import best_paths
from workshop import ad


def one(lake, query):
    return skillshift.sql(query, lake=lake).iloc[0, 0]


def test_a_move_agrees_with_the_tables(demo):
    found = skillshift.recommend("cleaners", lake=demo, region="north", period="2023-03:2023-04", top=42).set_index(
        "occupation"
    )
    stored = skillshift.sql(
        "SELECT target, probability FROM transition_probabilities WHERE source = '5104' ORDER BY rank", lake=demo
    )
    assert list(found["probability"].items()) == list(map(tuple, stored.to_numpy()))
    here = "dimension = 'occupation' AND region = 'North' AND code = '{}' AND year = {}"
    pay, own = (
        one(demo, "SELECT median_salary FROM group_regions WHERE " + here.format(code, 2024))
        for code in ("3201", "5104")
    )
    now, before = (
        one(demo, "SELECT sum(ads) FROM group_demand WHERE month IN (3, 4) AND " + here.format("3201", year))
        for year in (2023, 2022)
    )
    move = found.loc["3201"]
    assert list(move[["salary", "salary_change", "demand", "demand_change"]]) == approx(
        [pay, pay / own - 1, now, now / before - 1]
    )
    assert (move["education_gap"], move["experience_gap"]) == (2, 0)
    assert "Housekeeping" in move["shared_skills"]
    assert "Dementia Care" in move["lacking_skills"]


@pytest.mark.parametrize(("wish", "holds"), [
    ({"min_salary": 60_000}, "salary >= 60000"),
    ({"min_salary_change": 0.1}, "salary_change >= 0.1"),
    ({"max_education_gap": 0}, "education_gap <= 0"),
    ({"min_demand": 400}, "demand >= 400"),
    ({"min_demand_change": 0}, "demand_change >= 0"),
    ({"tags": {"Essential": "yes"}}, "occupation.str.match('3|7')"),
])  # fmt: skip
def test_conditions(demo, wish, holds):
    everything = skillshift.recommend("Waiter", lake=demo, top=99)
    expected = list(everything.query(holds)["occupation"])
    assert list(skillshift.recommend("Waiter", lake=demo, top=99, **wish)["occupation"]) == expected
    assert 0 < len(expected) < len(everything)


def test_it_says_when_nothing_is_good_or_the_evidence_is_thin(demo, capsys):
    assert skillshift.recommend("Waiter", lake=demo, min_salary=1e6).empty
    assert "no good move: nothing" in capsys.readouterr().err
    skillshift.recommend("Waiter", lake=demo, min_salary=100_000)
    assert "no good move: even the best" in capsys.readouterr().err
    skillshift.recommend("Clockmaker", lake=demo)
    assert "Clockmaker (6105) is thin" in capsys.readouterr().err


def test_own_skills(demo):
    found = skillshift.recommend(skills="triage; driving; emergency care", lake=demo)
    assert found["title"][0] == "Paramedic"
    assert "Triage" in found["shared_skills"][0]
    assert list(found["fit"][:3]) == approx(
        list(skillshift.similar(["Triage", "Driving", "Emergency Care"], lake=demo, top=3)["similarity"])
    )


def test_what_feeds_an_occupation(demo):
    found = skillshift.recommend(to="Registered Nurse", lake=demo, top=99)
    assert found["title"][0] == "Paramedic"
    assert found["share_of_arrivals"].sum() == approx(1)


def test_paths_equal_a_search_of_all(demo):
    for seed in range(20):
        strengths = np.random.default_rng(seed).random((7, 7))
        every = [[0, *via, 6] for size in range(3) for via in itertools.permutations([1, 2, 3, 4], size)]
        best = max(strengths[path[:-1], path[1:]].min() for path in every)
        found = best_paths(strengths, 0, 6, np.arange(7) != 5, 5)
        assert strengths[found[0][:-1], found[0][1:]].min() == best
        assert found[-1] == [0, 6]
    paths = skillshift.recommend("Waiter", to="Data Analyst", lake=demo)
    assert paths["weakest_step"].is_monotonic_decreasing
    assert paths["codes"].str.fullmatch(r"5102( > \d+){0,2} > 1202").all()


def test_a_file_of_people_gets_what_each_would_alone(demo, tmp_path):
    file = tmp_path / "people.csv"
    file.write_text(
        "Person,Skills,Occupation\nA,Excel;SQL;Juggling,\nB,,Waiter\nC,Juggling,\n"
        + "".join(f"{n},Cooking|Driving,\n" for n in range(60))
    )
    found = skillshift.recommend_people(file, lake=demo, top=3)
    for person, alone in (
        ("A", {"skills": ["Excel", "SQL"]}),
        ("B", {"occupation": "Waiter"}),
        ("59", {"skills": "Cooking; Driving"}),
    ):
        expected = skillshift.recommend(lake=demo, top=3, **alone)
        pd.testing.assert_frame_equal(
            found[found["person"] == person][expected.columns].reset_index(drop=True), expected, check_dtype=False
        )
    assert list(found.query("person == 'C'")["note"]) == ["no move to offer. not recognised: Juggling"]


@pytest.mark.parametrize(("arguments", "message"), [
    ({"occupation": "Waitr"}, "Did you mean 'Waiter'"),
    ({"occupation": "driver"}, r"could be Truck Driver \(7102\), Delivery Driver"),
    ({"occupation": "Waiter", "region": "Nort"}, "Did you mean 'North'"),
    ({"occupation": "Waiter", "period": "March"}, "is not a period"),
    ({"occupation": "Waiter", "period": "1999"}, "no ads for 1999"),
    ({"occupation": "Waiter", "tags": {"esential": True}}, "Did you mean 'essential'"),
    ({}, "Name an occupation"),
])  # fmt: skip
def test_mistakes(demo, arguments, message):
    with pytest.raises(SkillshiftError, match=message):
        skillshift.recommend(lake=demo, **arguments)


def test_the_gap_equals_the_papers_score_and_without_moves_advice_says_so(shop, capsys):
    random = np.random.default_rng(1)
    pools = {"1": "abcde", "2": "cdefghi", "3": "ahij"}
    ads = [(code, {str(each) for each in random.choice(list(pools[code]), 3)}) for code in "12" * 25 + "333"]
    shop.write("ads.jsonl", [ad(n, sorted(skills), occupation=code) for n, (code, skills) in enumerate(ads)])
    shop.run('[ads]\npath = "ads.jsonl"\n[space]\nmin_skill_ads = 1')
    space = skills_space(ads, 1)
    own = {skill: value for (code, skill), value in space["importance"].items() if code == "1"}
    importance = {skill: float(value) for (code, skill), value in space["importance"].items() if code == "2" and value}
    distance = {
        skill: float(1 - sum(w * space["theta"][s, skill] for s, w in own.items()) / sum(own.values()))
        for skill in importance
    }
    expected = {
        skill: percentileofscore(list(importance.values()), importance[skill])
        * percentileofscore(list(distance.values()), distance[skill])
        / 1e4
        for skill in importance
    }
    found = skillshift.gap("1", "2", lake=shop.lake, min_share=0)
    assert dict(zip(found["skill"], found["score"], strict=True)) == approx(expected)

    moves = skillshift.recommend("1", lake=shop.lake)
    assert "no observed moves, so this rests on the ads' similarity" in capsys.readouterr().err
    assert list(moves["occupation"]) == ["2"]  # Three ads are too few to recommend the third on.
    assert moves["similarity"][0] == approx(float(space["similarity"]["1", "2"]))
    assert moves["demand_change"].isna().all()


def test_the_skill_that_opens_the_most_moves(demo):
    found = skillshift.gap("Cleaner", lake=demo, top=5)
    assert found["moves"].is_monotonic_decreasing
    assert "Manual Handling" in list(found["skill"])
    assert "Excel" not in list(skillshift.gap(None, "Data Analyst", skills=["Excel"], lake=demo, top=99)["skill"])


def test_without_ads_gaps_are_in_the_ratings(shop, capsys):
    shop.write(
        "p.csv",
        "occupation,Skills: Maths,Skills: Care,Skills: Lifting\nclerk,4,3,1\nnurse,5,9,3\nporter,1,4,8\ncarer,3,8,4\n",
    )
    shop.run('[profiles]\npath = "p.csv"', "ingest")
    found = skillshift.gap("clerk", "nurse", lake=shop.lake)
    assert found[["skill", "importance", "distance"]].to_numpy().tolist() == [
        ["Skills: Care", 9, 6],
        ["Skills: Maths", 5, 1],
        ["Skills: Lifting", 3, 2],
    ]
    assert skillshift.recommend("nurse", lake=shop.lake)["occupation"][0] == "carer"
    assert "rests on the distance between profiles" in capsys.readouterr().err
    assert skillshift.recommend(skills="lifting", lake=shop.lake)["occupation"][0] == "porter"


def test_a_month_that_has_only_begun_is_no_fall_in_demand(shop):
    days = [f"{year}-{month:02}-28" for year in (2022, 2023) for month in range(1, 13)] * 3 + ["2024-01-02"]
    shop.write(
        "ads.jsonl", [ad(f"{n}{code}", "ab", day, occupation=code) for n, day in enumerate(days) for code in "12"]
    )
    shop.run('[ads]\npath = "ads.jsonl"')
    assert skillshift.recommend("1", lake=shop.lake)[["demand", "demand_change"]].to_numpy().tolist() == [[36, 0]]


def test_a_last_year_without_occupations_is_passed_over(shop):
    coded = [ad(n, ["all", "ab"[n % 2]], "2023-12-31", occupation="AB"[n % 2]) for n in range(60)]
    shop.write("ads.jsonl", [*coded, *(ad(n, ["all", "a"], "2024-12-31") for n in range(60, 120))])
    shop.run('[ads]\npath = "ads.jsonl"', ["ingest", "space"])
    assert skillshift.recommend(skills="a", lake=shop.lake).set_index("occupation")["demand"]["A"] == 30
