import pytest
from pytest import approx

import skillshift
from equations import skills_space
from skillshift import SkillshiftError
from workshop import ad


@pytest.mark.parametrize("typed", ["Python", " python ", "PYTHON (programming language)"])
def test_a_skill_agrees_with_the_table_of_neighbours(demo, typed):
    stored = "SELECT neighbour, similarity FROM skill_neighbours WHERE year = 2024 AND skill = 'Python' ORDER BY rank"
    found = skillshift.similar(typed, lake=demo, top=20)
    assert found[["skill", "similarity"]].to_numpy().tolist() == skillshift.sql(stored, lake=demo).to_numpy().tolist()


@pytest.mark.parametrize("typed", ["3101", "registered nurses"])
def test_a_group_by_code_or_title(demo, typed):
    stored = (
        "SELECT target, rank FROM group_similarity WHERE year = 2021 AND source = '3101' AND rank <= 3 ORDER BY rank"
    )
    found = skillshift.similar(typed, lake=demo, year=2021, top=3)
    assert found[["code", "rank"]].to_numpy().tolist() == skillshift.sql(stored, lake=demo).to_numpy().tolist()


def test_a_list_of_skills_equals_the_equations(shop):
    ads = [("1", "ab"), ("1", "abc"), ("2", "cd"), ("2", "de"), ("3", "ce"), ("3", "ae"), ("3", "c")]
    shop.write("ads.jsonl", [ad(n, skills, occupation=code) for n, (code, skills) in enumerate(ads)])
    shop.run('[ads]\npath = "ads.jsonl"\n[space]\nmin_skill_ads = 1')
    space = skills_space([(code, set(skills)) for code, skills in ads], 1)
    weights = {code: {skill: space["importance"][code, skill] for skill in "abcde"} for code in "123"}
    expected = {
        code: float(
            sum(w * space["theta"][skill, mine] for skill, w in own.items() for mine in "ad") / sum(own.values()) / 2
        )
        for code, own in weights.items()
    }
    for typed in (["a", "D"], "a; d"):
        found = skillshift.similar(typed, lake=shop.lake)
        assert dict(zip(found["code"], found["similarity"], strict=True)) == approx(expected)
        assert found["thin"].all()


def test_thin_groups_are_listed_only_on_request(demo):
    assert "Clockmaker" not in list(skillshift.similar("Welder", lake=demo)["title"])
    assert skillshift.similar("Welder", lake=demo, min_ads=1).set_index("title").loc["Clockmaker", "thin"]


def test_a_group_to_its_skills_and_to_another_dimension(demo):
    assert "Laundry" in list(skillshift.similar("Cleaner", lake=demo, to="skill", top=3)["skill"])
    assert skillshift.similar("Waiter", lake=demo, to="industry")["code"][0] == "Hospitality"


@pytest.mark.parametrize(("typed", "options", "message"), [
    ("Pyton", {}, r"Did you mean 'Python'\?"),
    ("C", {}, "There is no skill or group 'C'"),
    ("nurse", {}, "Registered Nurse"),
    (["Python", "Exel"], {}, "Did you mean 'Excel'"),
    ("Python", {"year": 1999}, "It is there in 2019"),
    ("Python", {"to": "planet"}, "no dimension 'planet'"),
])  # fmt: skip
def test_mistakes_are_answered_with_choices(demo, typed, options, message):
    with pytest.raises(SkillshiftError, match=message):
        skillshift.similar(typed, lake=demo, **options)
