import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from skillshift.measures.ranking import area_under_roc
from skillshift.transitions import classifier
from skillshift.transitions.evaluation import ranking_metrics, share_metrics, splits
from skillshift.transitions.similarity_tests import paired_test
from workshop import flows_of

RANDOM = np.random.default_rng(0)
PANEL = [(*RANDOM.integers(0, 12, 2), f"p{person}", year) for person in range(150) for year in range(2015, 2021)]


def test_ranking_by_hand():
    scores = np.tile([9, 5, 5, 7, np.nan], (5, 1))
    # From 0: target 3 is first, 1 is second or third, and 4, whose score is NaN, is last.
    metrics = ranking_metrics(scores, flows_of([(0, 3, 2), (0, 1, 1), (0, 4, 1)], 5))
    assert metrics["recall@1"] == 0.5
    assert metrics["mrr"] == approx((2 + (1 / 2 + 1 / 3) / 2 + 1 / 4) / 4)


def test_log_loss_and_calibration_by_hand():
    shares = np.array([[0, 0.8, 0.2], [0.5, 0, 0.5], [0.5, 0.5, 0]])
    metrics = share_metrics(shares, flows_of([(0, 1, 1, 6), (0, 2, 1, 4)], 3, ("source", "target", "count", "weight")))
    assert metrics == approx({"log_loss": -0.6 * np.log(0.8) - 0.4 * np.log(0.2), "calibration_error": 0.2})


def test_no_person_year_or_occupation_is_on_both_sides():
    flows = flows_of(PANEL, 12, ("source", "target", "person", "year"))
    found = list(splits(flows, 5, 0))
    assert [each.dataset for each in found] == ["held-out people"] * 5 + ["later years"] + ["held-out occupations"] * 5
    for split in found[:6]:
        assert not set(split.training.unit) & set(split.held.unit)
    assert found[5].training.year.max() == found[5].year < found[5].held.year.min()
    for split in found[6:]:
        assert not set(split.held.source) & {*split.training.source, *split.training.target}
    assert sum(each.held.count.sum() for each in found[:5]) == flows.movers.count.sum()


def test_folds_of_counts_hold_each_respondent_out_once():
    flows = flows_of([(0, 1, 500), (1, 0, 1), (1, 1, 7)], 2)
    folds = list(flows.folds(5, np.random.default_rng(0)))
    whole = flows.matrix(flows.count)
    assert sum(held.matrix(held.count) for _, held in folds) == approx(whole)
    for training, held in folds:
        assert training.matrix(training.count) + held.matrix(held.count) == approx(whole)
        assert 70 < held.count.sum() < 135


def test_respondents_count_a_person_once():
    flows = flows_of([(0, 1, "a"), (0, 1, "a"), (0, 1, "b"), (1, 0, "a")], 2, ("source", "target", "person"))
    assert flows.respondents_by_pair().tolist() == [[0, 2], [1, 0]]
    assert flows.respondents == 2


def test_the_t_test_and_auc_agree_with_scipy():
    real, twins = RANDOM.integers(1, 9, 200).astype(float), RANDOM.integers(0, 8, 200).astype(float)
    ours, theirs = paired_test(real, twins), stats.ttest_rel(real, twins)
    assert (ours["t_statistic"], ours["p_value"]) == approx((theirs.statistic, theirs.pvalue))
    assert ours["cohens_d"] == approx(stats.ttest_ind(real, twins).statistic * np.sqrt(2 / 200))
    assert area_under_roc(real, twins) == approx(stats.mannwhitneyu(real, twins).statistic / 200**2)


@pytest.mark.parametrize("movers", [True, False])
def test_random_targets_differ(movers):
    source, target = np.zeros(500, np.int32), np.ones(500, np.int32)
    drawn = classifier.random_targets(source, target, np.arange(4, dtype=np.int32), RANDOM, movers=movers)
    assert set(drawn) == ({2, 3} if movers else {0, 2, 3})


def test_the_full_search_tries_every_candidate_on_every_fold(monkeypatch):
    signal = RANDOM.random(200)
    examples = classifier.Examples(pd.DataFrame({"x": signal}), signal > 0.5, np.arange(200))
    fits, fit = [], classifier.fit
    monkeypatch.setattr(classifier, "fit", lambda *given: fits.append(1) or fit(*given))
    for full, expected in ((True, 30), (False, 8)):
        fits.clear()
        settings = classifier.tune(examples, np.random.default_rng(0), full=full, candidates=6)
        assert len(fits) == expected
        assert classifier.accuracy(fit(examples, settings), examples) > 0.9
