import numpy as np
import ot
import pandas as pd
import pyfixest
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

from skillshift.mobility import gating
from skillshift.mobility.credentials import regress
from skillshift.mobility.distances import anchors, noc_distance, prefix_distance
from skillshift.mobility.fitting import Observed
from skillshift.mobility.race import Race
from skillshift.mobility.transport import transport_plan
from workshop import flows_of

SIZE = 14
RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(SIZE, 2))
DISTANCES = {
    "skill": cdist(POINTS, POINTS),
    "hierarchy": prefix_distance([f"{n % 3}{n % 2}{n:02}" for n in range(SIZE)]) / 3,
}
MARGIN = RANDOM.dirichlet(np.full(SIZE, 4))
TRUTH = transport_plan((0.7 * DISTANCES["skill"] + 0.3 * DISTANCES["hierarchy"]) / 0.8, MARGIN, MARGIN[::-1], 1)


def survey(seed, people, *, movers=False):
    counts = np.random.default_rng(seed).multinomial(people, TRUTH.ravel()).reshape(SIZE, SIZE)
    return flows_of([(i, j, counts[i, j]) for i, j in np.argwhere(counts) if i != j or not movers], SIZE)


def test_the_hierarchies_by_hand():
    assert noc_distance(["21310", "21311", "21320", "21110", "24100", "31310"])[0].tolist() == [0, 1, 2, 3, 6, 9]
    assert prefix_distance(["15-2051", "15-2041", "15-1252", "13-2051", "15-2051"])[0].tolist() == [0, 2, 3, 4, 1]
    assert prefix_distance(["2511", "2512", "2611", "3511"])[0].tolist() == [0, 1, 3, 4]
    hierarchy = prefix_distance(["11", "12", "21", "22"])
    assert anchors(hierarchy, {"hierarchy": hierarchy, "other": hierarchy * 5}) == (
        approx(1 / 3),
        {"hierarchy": 1, "other": approx(25 / 3)},
    )


def test_the_grid_equals_the_kl_of_pots_plans():
    flows = survey(0, 3000)
    shares, epsilons = flows.matrix(flows.count) / 3000, 2 ** (np.arange(-10, 11) / 10)
    plans = [
        ot.sinkhorn(shares.sum(axis=1), shares.sum(axis=0), DISTANCES["skill"], each, stopThr=1e-13)
        for each in epsilons
    ]
    observed = Observed(shares, movers=False)
    assert observed.race(DISTANCES["skill"], epsilons) == approx(
        [rel_entr(shares, plan).sum() for plan in plans], abs=1e-9
    )
    assert observed.independence == approx(rel_entr(shares, np.outer(shares.sum(axis=1), shares.sum(axis=0))).sum())


@pytest.mark.parametrize("movers", [False, True])
def test_learned_costs_agree_with_pyfixest(movers):
    flows = survey(1, 2000, movers=movers)
    race = Race.run(flows, DISTANCES, movers=movers)
    names, fit = race.mix()
    source, target = np.indices((SIZE, SIZE)).reshape(2, -1)
    cells = pd.DataFrame(
        {"n": flows.matrix(flows.count).ravel(), "i": source, "j": target}
        | {n: d.ravel() for n, d in DISTANCES.items()}
    )
    theirs = pyfixest.fepois("n ~ skill + hierarchy | i + j", cells[(source != target) | (not movers)], iwls_tol=1e-12)
    assert fit.coefficients == approx(-theirs.coef()[names].to_numpy(), abs=1e-6)


def test_errors_and_intervals_cover_the_truth():
    tables = []
    for seed in range(120):
        race = Race.run(survey(seed, 3000), DISTANCES, movers=False)
        tables.append(race.cost_table(*race.mix()).iloc[0])
    found = pd.DataFrame(tables)
    for name, truth in (("coefficient", 0.875), ("weight", 0.7), ("epsilon", 0.8)):
        assert found[name].mean() == approx(truth, rel=0.015)
        assert found[f"{name}_error"].mean() == approx(found[name].std(), rel=0.2)


def test_the_bootstrap_has_the_spread_of_fresh_surveys():
    fresh = pd.concat(Race.run(survey(seed, 3000), DISTANCES, movers=False).verdict(0, RANDOM) for seed in range(100))
    verdict = Race.run(survey(0, 3000), DISTANCES, movers=False).verdict(200, RANDOM).set_index("distance")
    assert verdict["rank"].to_dict() == {"skill": 1, "hierarchy": 2}
    for name in ("behind", "epsilon"):
        spread = fresh[fresh["distance"] == "hierarchy"][name].std()
        assert verdict.loc["hierarchy", f"{name}_high"] - verdict.loc["hierarchy", f"{name}_low"] == approx(
            3.92 * spread, rel=0.25
        )


def test_a_person_seen_four_times_is_not_four_people():
    flows = survey(0, 1000)
    rows = [
        (i, j, f"{i} {j} {n}")
        for i, j, count in zip(flows.source, flows.target, flows.count, strict=True)
        for n in range(int(count))
    ]
    errors = []
    for each in (flows, flows_of(rows * 4, SIZE, ("source", "target", "person"))):
        race = Race.run(each, DISTANCES, movers=False)
        errors.append(race.cost_table(*race.mix())["coefficient_error"].to_numpy())
    assert errors[1] == approx(errors[0])


@pytest.mark.parametrize("movers", [False, True])
@pytest.mark.parametrize("rows", [
    [(i, j, 1 + (i * j) % 5) for i in range(SIZE) for j in range(SIZE)],
    [(i, j, 1 + (i * j) % 5) for i in range(SIZE) for j in range(1, SIZE)],
    [(0, 1, 3), (1, 0, 2), (2, 0, 1), (3, 3, 9)],
    [(0, 1, 1)],
], ids=["no zeros", "a destination that nobody enters", "a few", "one"])  # fmt: skip
def test_awkward_tables_give_finite_estimates(rows, movers):
    flows = flows_of(rows, SIZE)
    race = Race.run(flows.movers if movers else flows, DISTANCES, movers=movers)
    assert np.isfinite(race.verdict(10, RANDOM)[["kl", "kl_low", "kl_high"]].to_numpy()).all()
    assert np.isfinite(race.cost_table(*race.mix())[["coefficient", "coefficient_error"]].to_numpy()).all()


def test_gating_by_hand():
    workers = pd.DataFrame([[10, 0], [10, 10], [10, 30], [0, 0]], list("abcd"))
    found = gating.concentration(workers)
    kl = np.array([np.log(7 / 3), np.log(7 / 6) / 2 + np.log(7 / 8) / 2, np.log(7 / 12) / 4 + np.log(21 / 16) * 3 / 4])
    assert found["kl"].to_numpy() == approx(kl)
    size = np.log([10, 20, 40])
    assert found["residual"].to_numpy() == approx(np.log(kl) - np.polyval(np.polyfit(size, np.log(kl), 1), size))
    assert list(gating.quartiles(pd.Series([8, 1, 2, 3, 4, 5, 6, 7.0]))) == [4, 1, 1, 2, 2, 3, 3, 4]


@pytest.mark.parametrize("cluster", ["origin", "other"])
def test_the_regression_agrees_with_pyfixest(cluster):
    rows = pd.DataFrame(RANDOM.normal(size=(300, 3)), columns=["y", "a", "b"])
    rows = rows.assign(
        w=RANDOM.lognormal(size=300), origin=RANDOM.integers(0, 9, 300), other=RANDOM.integers(0, 25, 300)
    )
    ours = regress(
        rows["y"].to_numpy(), rows[["a", "b"]].to_numpy(), *(rows[name].to_numpy() for name in ("w", "origin", cluster))
    )
    theirs = pyfixest.feols("y ~ a + b | origin", rows, weights="w", vcov={"CRV1": cluster}).tidy()
    assert ours[["coefficient", "std_error", "p_value"]].to_numpy() == approx(
        theirs[["Estimate", "Std. Error", "Pr(>|t|)"]].to_numpy()
    )
