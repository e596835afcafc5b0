"""Intervals and tests against SciPy's exact ones, and by simulation."""

import numpy as np
import pytest
import scipy.sparse as sp
from scipy import stats

from skillshift.adoption.basket import FOLDS, Basket, variance_from_weights
from skillshift.adoption.intervals import Rates, discoveries, growth, p_of_change
from skillshift.adoption.trends import Counts, movers, repetition


def count(number, exposure):
    return Rates(*np.array([[number], [number], [1], [exposure]], float))


@pytest.mark.parametrize(("before", "after"), [(3, 40), (120, 150), (1, 9), (60, 20)])
def test_plain_counts_get_the_exact_answers(before, after):
    earlier, later = count(before, 1000), count(after, 2000)
    poisson = stats.chi2.ppf([0.025, 0.975], [2 * before, 2 * before + 2]) / 2000
    assert np.ravel(earlier.interval()) == pytest.approx(poisson)
    ends = np.array(stats.binomtest(after, before + after).proportion_ci())
    change = growth(earlier, later)
    assert [change["growth_low"][0], change["growth_high"][0]] == pytest.approx(ends / (1 - ends) / 2 - 1)
    tails = [stats.binomtest(after, before + after, 2 / 3, side).pvalue for side in ("less", "greater")]
    assert p_of_change(earlier, later) == pytest.approx([2 * min(tails)])


def test_discoveries_are_benjamini_and_hochbergs_once_the_family_shows_any():
    p = np.random.default_rng(0).random(200) ** 4
    assert 20 < discoveries(p).sum() < 150
    assert (discoveries(p) == (stats.false_discovery_control(p) <= 0.05)).all()
    assert not discoveries(np.array([0.006, 0.3])).any()


def test_the_interval_needs_the_weights_own_error_and_then_covers():
    """Forty tools go with a rare seed, so most of the index rests on estimated weights."""
    random, seeds = np.random.default_rng(0), np.arange(61) == 0

    def sample(ads):
        asks = random.random((ads, 61)) < np.r_[0.03, [0.004] * 40, [0.2] * 20]
        asks[asks[:, 0], 1:41] |= random.random((asks[:, 0].sum(), 40)) < 0.2
        asks, folds = asks[asks.any(axis=1)], np.eye(FOLDS)[:, np.arange(asks.any(axis=1).sum()) % FOLDS]
        basket = Basket.of(seeds, folds @ asks, folds @ (asks * asks[:, :1]))
        shares = asks / asks.sum(axis=1, keepdims=True)
        scores = shares @ basket.weights
        sums = (shares.sum(axis=0) @ basket.shifts, folds.sum(axis=1), folds @ scores)
        return (
            scores.mean(),
            scores.var() / len(scores),
            variance_from_weights(*(each[None] for each in sums))[0] / len(scores) ** 2,
        )

    index, from_ads, from_weights = np.array([sample(4000) for _ in range(200)]).T
    assert from_ads.mean() < 0.6 * index.var()
    assert (from_ads + from_weights).mean() == pytest.approx(index.var(), rel=0.25)


def found(before, after, ads):
    counts = Counts.of([sp.csr_array(np.atleast_2d(each)) for each in (before, after)], np.array(ads)[:, None], 20)
    rows = movers(counts, min_change=0.1, repeats=repetition([counts]) or 1).sort_values(["trend", "rank"])
    return list(zip(rows["skill_id"], rows["trend"], strict=True))


def test_small_counts_small_changes_and_longer_ads_are_no_trends():
    steady = [50_000] * 10
    assert found([1, 100, 0, 900, 50_000, *steady], [9, 200, 80, 500, 53_000, *steady], [10**6] * 2) == [
        (3, "falling"),
        (2, "rising"),
        (1, "rising"),
    ]
    assert not found(steady, [65_000] * 10, [10**6] * 2)
    assert not found([0, 15], [15, 0], [19, 19])


@pytest.mark.parametrize("reposts", [1, 4])
def test_chance_and_reposts_rarely_raise_an_alarm_but_a_real_rise_is_found(reposts):
    random, usual = np.random.default_rng(reposts), 3000 / np.arange(1, 501)

    def year(means):
        postings = random.poisson(means / reposts)
        return postings + random.negative_binomial(np.maximum(postings, 1e-9), 1 / reposts)

    assert sum(bool(found(year(usual), year(3 * usual), [20_000, 60_000])) for _ in range(100)) <= 3
    risen = 3 * usual * np.where(np.arange(500) == 9, 3, 1)
    assert sum((9, "rising") in found(year(usual), year(risen), [20_000, 60_000]) for _ in range(20)) >= 19
