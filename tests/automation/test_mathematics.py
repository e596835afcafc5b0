from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from skillshift.automation import protocol, rollup
from skillshift.automation.augmentation import shortfalls
from skillshift.automation.examples import Examples
from skillshift.automation.explaining import class_terms, shapley
from skillshift.automation.models import calibration, ensemble, heuristic, process
from skillshift.automation.models.graph import Graph
from skillshift.automation.rules import apply_rules
from skillshift.automation.scorer import Verdicts
from skillshift.measures.votes import settled


def examples_of(labels, groups=None, ratings=np.nan, classes=("no", "yes")):
    groups = groups or [(str(n),) for n in range(len(labels))]
    items = list(map(str, range(len(labels))))
    return Examples(classes, pd.DataFrame({"item": items, "label": labels, "rating": ratings, "groups": groups}))


def test_more_than_three_of_five_must_agree():
    votes = {"four": "aaaab", "three": "aaabb", "two of three": "aab", "alone": "b", "tie": "ab"}
    rows = pd.Series({item: list(each) for item, each in votes.items()}).explode().reset_index()
    assert settled(rows["index"], rows[0], 0.6).to_dict() == {"four": "a", "two of three": "a", "alone": "b"}
    assert settled(rows["index"], rows[0], 0.5)["three"] == "a"


def test_rules():
    rules = pd.DataFrame(
        [("clean", "data*", "yes"), ("clean*", "*", "no"), ("reinigen", "*", "no"), ("plan", "*", "yes")],
        columns=["verb", "topic", "label"],
    )
    texts = ["Clean data sets.", "clean house", "Cleaning", "Gebäude reinigen", "keep it clean", "write a plan", "C++"]
    assert apply_rules(rules, texts) == dict(zip(texts, ["yes", "no", "no", "no"], strict=False))


@given(st.lists(st.lists(st.sampled_from("abcdefghijkl"), min_size=1, max_size=2), min_size=1, max_size=40), st.integers(0, 9))  # fmt: skip
def test_each_item_is_held_out_once_and_no_group_is_on_both_sides(groups, seed):
    examples = examples_of([n % 2 for n in range(len(groups))], list(map(tuple, groups)))
    folds = list(examples.folds(4, seed))
    assert sorted(item for _, held in folds for item in held.items) == sorted(examples.items)
    for taught, held in folds:
        assert not {g for each in taught.rows["groups"] for g in each} & {
            g for each in held.rows["groups"] for g in each
        }


def test_the_process_agrees_with_scikit_learn_and_with_refitting():
    random = np.random.default_rng(0)
    points, targets, groups = random.normal(size=(30, 3)), random.normal(size=(30, 1)), np.arange(30) % 7
    views, mix = [process.View(points), process.View(points, curved=False)], np.array([0.4, 0.2, 0.3])
    kernel = 0.8 * kernels.RBF(2**0.5) + 0.2 * kernels.DotProduct(1e-9) + 1

    def theirs(train, test):
        return (
            GaussianProcessRegressor(kernel, alpha=0.3, optimizer=None).fit(points[train], targets[train]).predict(test)
        )

    new = random.normal(size=(5, 3))
    ours = process.predict(
        [process.View(new), process.View(new, False)], views, mix, process.solve(views, mix, targets)
    )
    assert ours[:, 0] == pytest.approx(theirs(slice(None), new), abs=1e-4)
    unseen = process.left_out(views, mix, targets, groups)[:, 0]
    for group in range(7):
        assert unseen[groups == group] == pytest.approx(theirs(groups != group, points[groups == group]), abs=1e-4)


def test_the_likelihood_finds_the_view_that_matters_and_the_noise():
    random = np.random.default_rng(1)
    useful, idle = random.normal(size=(2, 300, 4)) / 2
    targets = useful @ np.ones((4, 1)) + random.normal(0, 0.5, (300, 1))
    weights = process.learn_weights([process.View(useful, False), process.View(idle, False)], targets)
    assert weights[1] < weights[0] / 20
    assert weights[2] == pytest.approx(0.25, rel=0.2)


def test_calibration_recovers_planted_probabilities():
    random = np.random.default_rng(2)
    outputs = random.normal(size=(6000, 1))
    true = calibration.linked(outputs, np.array([[-1.0, 0, 1], [0, 1.2, 0]]))
    labels = (true.cumsum(axis=1) < random.random((6000, 1))).sum(axis=1)
    found = calibration.linked(outputs, calibration.fit_link(outputs, labels, 4))
    assert np.abs(found[:, :3] - true).mean() < 0.01
    assert not found[:, 3].any()
    assert (
        protocol.calibration_error(labels, found)
        < 0.01
        < protocol.calibration_error(labels, np.eye(4)[found.argmax(1)])
    )
    chosen = Verdicts.of(found, calibration.fit_leaning(found, labels)).labels
    assert np.bincount(chosen) / 6000 == pytest.approx(np.bincount(labels) / 6000, abs=0.01)
    assert calibration.fit_temperature(3 * np.log(true), labels) == pytest.approx(3, rel=0.1)


def test_metrics_by_hand():
    high = np.array([0.9, 0.6, 0.4, 0.7, 0.1])
    found = protocol.measure(examples_of([1, 1, 1, 0, 0], ratings=[5, 4, 3, 2, 1]), Verdicts.of(np.c_[1 - high, high]))
    expected = {"f1": 2 / 3, "macro_f1": (2 / 3 + 1 / 2) / 2, "accuracy": 0.6, "auc": 4 / 6, "spearman": 0.7}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_the_two_equations():
    answers = pd.DataFrame(product([False, True], repeat=6), columns=list(heuristic.QUESTIONS))
    arrays = {name: answers[name].to_numpy() for name in answers}
    automatable = (
        answers.assign(yes=heuristic.automatable(arrays)).query("not routine").set_index(list(answers)[:5])["yes"]
    )
    assert automatable[False, True, True, False, False] is np.False_  # Exactly 0.5 does not surpass it.
    assert automatable[True, True, True, False, True] is np.False_  # Again 0.5.
    assert automatable[True, False, False, False, False]
    assert automatable.sum() == 4 + 7
    assert not automatable.xs(True, level="location").any()
    offshorable = answers[heuristic.offshorable(arrays)]
    assert len(offshorable) == 24
    assert not offshorable["location"].any()


def test_the_ensembles_vote():
    labels = np.array([0, 0, 1, 1])
    chances = np.array([[0.1, 0.2, 0.3, 0.4], [0.9, 0.8, 0.2, 0.1], [0.5, 0.6, 0.7, 0.8], [0.1, 0.6, 0.5, 0.9]]).T
    voters, thresholds = ensemble.choose_voters(chances, labels)
    assert (list(voters), list(thresholds)) == ([0, 2, 3], [0.3, 0.7, 0.9])
    verdicts = ensemble.vote(chances[:, voters], thresholds)
    assert list(verdicts.labels) == [0, 0, 1, 1]
    assert verdicts.confidence == pytest.approx([1, 1, 2 / 3, 1])
    assert ensemble.layer_slices(6) == [[0, 1, 2, 3], [0, 2, 3, 4], [0, 3, 4, 5], [0, 4, 5, 6]]


@pytest.mark.parametrize("size", [1, 4, 12])
def test_shapley_values(size):
    """Words add their own worth, and the first and last together add a bonus, which they must share."""
    tokens = [str(n + 1) for n in range(size)]

    def worth(text):
        present = text.split()
        return sum(map(int, present)) + 6 * (tokens[0] in present and tokens[-1] in present)

    expected = np.arange(1.0, size + 1)
    np.add.at(expected, [0, -1], 3)
    assert shapley(tokens, lambda texts: np.array(list(map(worth, texts)), float)) == pytest.approx(expected)


def test_shapley_values_against_all_orders():
    def worth(words):
        return np.sin(sum(map(ord, words)))

    expected = np.zeros(4)
    for order in permutations("abcd"):
        for place, word in enumerate(order):
            expected["abcd".index(word)] += (worth(order[: place + 1]) - worth(order[:place])) / 24
    assert shapley(list("abcd"), lambda texts: np.array([worth(each.split()) for each in texts])) == pytest.approx(
        expected
    )


def test_terms():
    terms = class_terms([{"sort": 3, "mail": 1, "the": 9}, {"teach": 1, "mail": 1}], np.array([1, 0]), ["no", "yes"])
    assert terms.to_numpy().tolist() == [["no", 1, "teach", 0.5], ["no", 2, "mail", 0.25], ["yes", 1, "sort", 0.75]]


def test_levels_of_augmentation():
    assert list(shortfalls(np.array([10, 0, 4]), "balanced")) == [0, 0, 6]
    assert list(shortfalls(np.array([10, 0, 4]), 2.5)) == [15, 0, 6]


def test_the_graphs_smoothing_and_padding():
    graph = Graph(sp.csr_array([[1.0, 1], [0, 1]]), np.array([[1.0], [2]]), np.array([[3.0], [4]]))
    assert graph.smoothing().toarray()[0] == pytest.approx([1 / 3, 0, 6**-0.5, 1 / 3])
    assert graph.padded().tolist() == [[1, 3, 4], [2, 4, 0]]


def test_rolling_up_by_hand():
    classes = ("low", "middle", "high")
    scored = pd.DataFrame({"task_id": list("abc"), "label": ["high", "low", "high"], "risk": [0.9, 0.1, 0.7]})
    tasks = pd.DataFrame({"occupation": list("XXYY"), "task_id": list("abbc"), "weight": [0.5, 0.5, 0.25, 0.75]})
    occupations = rollup.by_tasks(tasks, scored, classes)
    assert list(occupations["risk"]) == pytest.approx([0.5, 0.55])
    assert list(occupations["at_risk"]) == [False, True]  # Half is not over half.
    assert list(occupations["percentile"]) == [0.25, 0.75]
    staffing = pd.DataFrame(
        {"industry": list("111"), "title": None, "occupation": list("XYZ"), "employment": [30, 10, 60]}
    )
    [industry] = rollup.by_staffing(staffing, occupations).to_dict("records")
    assert [industry[name] for name in ("risk", "share_at_risk", "coverage", "thin")] == pytest.approx(
        [0.5125, 0.25, 0.4, True]
    )
