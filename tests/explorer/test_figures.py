"""The same figures, from Python."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skillshift
from skillshift import SkillshiftError
from skillshift.explorer.packing import _rounded
from skillshift.explorer.shapes import label_room
from workshop import ROOT


@pytest.mark.parametrize("name", skillshift.figures().query("figure != 'rejections'")["figure"])
def test_every_figure_draws_itself_and_says_how_to_read_it(demo, name):
    figure = skillshift.figure(name, lake=demo)
    shown = figure._repr_html_()
    assert "Synthetic data" in shown
    assert figure.reading.endswith(".")
    assert ("<svg" if figure.spec else "<table") in shown
    assert "NaN" not in shown
    if figure.spec:
        assert figure.chart.to_dict()["title"]["text"] == figure.title  # Altair checks it against Vega-Lite's schema.


def test_the_manual_names_every_figure():
    named = set(re.findall(r"`(\w+)`", (ROOT / "docs/explorer.md").read_text()))
    assert not set(skillshift.figures()["figure"]) - named


def test_conditions_choose_as_in_recommend(demo):
    wishes = {"lake": demo, "top": 4, "min_salary_change": 0.1, "max_education_gap": 1}
    shown = skillshift.figure("moves", "cleaner", tag_essential=True, **wishes).data
    expected = skillshift.recommend("Cleaner", tags={"essential": True}, **wishes)
    assert list(shown["target"]) == list(expected["occupation"])
    assert len(shown) > 1


def test_a_figure_is_saved_as_a_picture(demo, tmp_path):
    figure = skillshift.figure("nearest_skills", skill="python", lake=demo)
    assert list(figure.data["neighbour"][:5]) == list(skillshift.similar("Python", lake=demo, top=5)["skill"])
    for name, start in (("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")):
        figure.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(SkillshiftError, match=r"\.svg, \.png, \.pdf"):
        figure.save(tmp_path / "a.doc")


def test_names_stay_text_in_a_notebook(awkward):
    for figure in (skillshift.figure(name, "11", lake=awkward.lake) for name in ("moves", "occupation")):
        assert "&lt;img src=x" in figure._repr_html_()
        assert "<img" not in figure._repr_html_()


@pytest.mark.parametrize(("arguments", "message"), [
    ({"name": "skil_map"}, "Did you mean 'skill_map'"),
    ({"name": "moves", "source": "Astronaut"}, "no occupation"),
    ({"name": "skills_to_learn", "target": "Waiter"}, "needs its `source`"),
    ({"name": "race", "workers": "some"}, "can be 'Movers only', 'Stayers included'"),
    ({"name": "race", "colour": "red"}, "It takes: workers"),
    ({"name": "race", "skill": "Python"}, "no choice 'skill'"),
    ({"name": "rejections"}, "No row was rejected"),
])  # fmt: skip
def test_mistakes_are_explained(demo, arguments, message):
    with pytest.raises(SkillshiftError, match=message):
        skillshift.figure(lake=demo, **arguments)


@given(st.lists(st.floats(-1e15, 1e15) | st.sampled_from([np.nan, np.inf]), min_size=1))
def test_rounding_keeps_six_digits_and_whole_numbers(values):
    for value, rounded in zip(values, _rounded(np.array(values), 6), strict=True):
        if not np.isfinite(value):
            assert rounded is None
        else:
            assert abs(rounded - value) <= min(0.5, 5.01e-6 * abs(value) + 1e-290)


def test_a_label_waits_until_there_is_room_for_it():
    points = pd.DataFrame({"x": [0, 0.001, 0.15, 1], "y": [0, 0, 0, 1], "name": ["Ten letters"] * 4})
    assert list(label_room(points, "name", 400)) == [260, 9999, 1000, 260]
