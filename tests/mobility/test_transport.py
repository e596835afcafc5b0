import doctest

import numpy as np
import ot
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.distance import cdist

from skillshift import SkillshiftError, sinkhorn
from skillshift.mobility import transport
from skillshift.mobility.kernel import fill_kernel
from skillshift.mobility.transport import transport_plan

COST = np.array([[1.0, 2], [2, 1]])


def problem(seed, rows, columns):
    random = np.random.default_rng(seed)
    points = random.normal(size=(max(rows, columns), 3))
    margins = [random.lognormal(0, 1.5, size) for size in (rows, columns)]
    return cdist(points[:rows], points[:columns]), *(each / each.sum() for each in margins)


def test_the_kernel_equals_exp():
    random = np.random.default_rng(0)
    cost, columns, out = random.uniform(-50, 50, (9, 101)), random.normal(size=101), np.empty((9, 101))
    cost[0, 0] = np.inf
    rows = fill_kernel(cost, 2.5, columns, out)
    assert out == approx(np.exp(rows[:, None] + (columns - 2.5 * cost)), rel=1e-13, abs=0)
    assert out.max(axis=1) == approx(1)


@pytest.mark.parametrize("epsilon", [2, 0.5, 0.05])
def test_plans_agree_with_pot(epsilon):
    cost, origins, destinations = problem(0, 40, 30)
    theirs = ot.sinkhorn(origins, destinations, cost, epsilon, method="sinkhorn_log", stopThr=1e-13, numItermax=100_000)
    assert np.abs(transport_plan(cost, origins, destinations, epsilon) - theirs).max() < 1e-8


@settings(max_examples=150)
@given(
    st.integers(0, 10**6),
    st.integers(1, 25),
    st.integers(1, 25),
    st.sampled_from([10, 1, 0.1, 0.01, 1e-3, 1e-5]),
    st.booleans(),
    st.booleans(),
)
def test_margins_are_met_and_the_cost_is_near_the_least(seed, rows, columns, epsilon, whole_costs, same_margins):
    cost, origins, destinations = problem(seed, rows, rows if same_margins else columns)
    cost, destinations = cost.round() if whole_costs else cost, origins if same_margins else destinations
    plan = transport_plan(cost, origins, destinations, epsilon)
    assert np.abs(plan.sum(axis=0) - destinations).sum() + np.abs(plan.sum(axis=1) - origins).sum() < 1.1e-9
    assert -1e-7 < np.vdot(plan, cost) - ot.emd2(origins, destinations, cost) < epsilon * np.log(cost.size) + 1e-7


def test_a_tiny_epsilon_a_zero_margin_and_unequal_totals():
    half = np.array([0.5, 0.5])
    assert transport_plan(COST, half, half, 0.001) == approx(np.diag(half))
    assert transport_plan(COST, np.array([0, 100.0]), half * 100, 1) == approx(np.array([[0, 0], [50, 50]]))
    with pytest.raises(SkillshiftError, match="origins total 100 and the destinations 110"):
        transport_plan(COST, half * 100, half * 110, 1)


@pytest.mark.parametrize(("cost", "origins", "epsilon", "message"), [
    ([[np.inf, 1], [1, np.inf]], [0.9, 0.1], 1, "No flows with these margins"),
    ([[np.inf, np.inf], [1, 1]], [0.9, 0.1], 1, "all of its moves barred"),
    ([[np.nan, 1], [1, 1]], [0.9, 0.1], 1, "A cost is missing"),
    (COST, [1.1, -0.1], 1, "not negative"),
    (COST, [0.9, 0.1], 0, "positive"),
])  # fmt: skip
def test_what_cannot_be_solved_is_an_error(cost, origins, epsilon, message):
    with pytest.raises(SkillshiftError, match=message):
        transport_plan(np.array(cost, float), np.array(origins), np.array([0.9, 0.1]), epsilon)


def test_margins_are_aligned_by_code():
    cost = pd.DataFrame([[0, 1, 5], [3, 0, 1], [1, 2, 0]], list("abc"), list("abc"))
    origins, destinations = pd.Series({"a": 1, "b": 2, "c": 3}), pd.Series({"a": 4, "b": 1, "c": 1})
    shuffled = sinkhorn(cost.iloc[::-1], origins.iloc[[1, 0, 2]], destinations.iloc[::-1])
    assert shuffled.loc[cost.index, cost.columns].to_numpy() == approx(
        sinkhorn(cost, origins, destinations).to_numpy(), abs=1e-8
    )
    with pytest.raises(SkillshiftError, match="origins have no costs: 'z'"):
        sinkhorn(cost, origins.rename({"a": "z"}), destinations)


def test_the_docstring():
    assert doctest.testmod(transport) == (0, 3)
