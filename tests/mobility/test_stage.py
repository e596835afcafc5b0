import numpy as np
import pytest
from pytest import approx

import skillshift
from skillshift import SkillshiftError
from skillshift.demo import people
from skillshift.demo.market import load_market
from workshop import ROOT

STAGES = ("ingest", "mobility")
SMALL = (
    '[occupations]\npath = "o.csv"\n[[distances]]\nname = "mine"\npath = "d.csv"\n[mobility]\ndistances = ["mine"]\n'
)


def check_recovery(lake):
    found = skillshift.sql("FROM simulation_recovery", lake=lake).set_index(["truth", "sample"])
    known = found.dropna(subset="true_weight")
    assert len(known) == 5 + 4
    assert list(known["fitted_weight"]) == approx(list(known["true_weight"]), abs=1e-6)
    assert list(known["fitted_epsilon"]) == approx([1] * 9, abs=1e-6)
    assert [found.loc[(f"mix {w}", "all"), "winner"] for w in ("0.00", "1.00")] == ["skill", "hierarchy"]
    assert found.loc["independence", ["fitted_epsilon", "winner"]].isna().to_numpy().all()
    best = "SELECT distance, epsilon, round(kl, 9) FROM simulation_race WHERE truth = 'mix 0.00' ORDER BY kl LIMIT 1"
    assert skillshift.sql(best, lake=lake).iloc[0].tolist() == ["skill", 1, 0]


def test_the_authors_calibration_and_the_simulation_before_any_moves(shop, real_data):
    skillshift.run(ROOT / "conf/canada.toml", lake=shop.lake, downloads=real_data)
    scales = shop.frame("FROM distance_scales").set_index("distance")
    assert scales.loc["skill", ["occupations", "components"]].tolist() == [504, 12]
    assert (scales.loc["hierarchy", "anchor"], round(scales.loc["hierarchy", "percentile"])) == (4, 8)
    assert scales.loc["skill", "anchor"] == approx(8.59, abs=0.005)
    check_recovery(shop.lake)


def test_the_demo(demo):
    check_recovery(demo)
    verdicts = skillshift.sql("FROM mobility_verdicts", lake=demo).set_index(["sample", "distance"])
    assert verdicts.loc["movers", "kl"].idxmin() in ("skill", "ads", "hierarchy")
    assert "stay_or_move" not in verdicts.loc["movers"].index
    assert len(verdicts.index.unique("sample")) == 2 * (1 + 4 + 2)
    # New credentials are planted as jumps that ignore distance.
    explained = verdicts["explained"].xs("skill", level="distance")
    assert explained["movers, new_credential true"] < 0.1 < 0.4 < explained["movers, new_credential false"]
    grid = skillshift.sql(
        "SELECT sample, distance, min(kl) AS kl FROM mobility_race GROUP BY ALL", lake=demo
    ).set_index(["sample", "distance"])
    assert (verdicts["kl"] <= grid["kl"].reindex(verdicts.index) + 1e-9).all()
    assert skillshift.sql("SELECT count(std_error) FROM credential_regression", lake=demo).iloc[0, 0] == 4 * 2 * 3
    gated = skillshift.sql(
        "SELECT quartile FROM occupation_gating WHERE occupation IN ('1201', '5104') ORDER BY occupation", lake=demo
    )
    assert list(gated["quartile"]) == [4, 1]


def test_a_scenario_meets_its_margins(demo):
    rows = skillshift.sql("FROM scenario_occupations ORDER BY occupation", lake=demo).set_index("occupation")
    flows = skillshift.sql("FROM scenario_flows", lake=demo).pivot(index="source", columns="target", values="workers")
    assert rows.loc["2201", "target_employment"] == approx(0.7 * 160_000)
    assert flows.sum(axis=1).to_numpy() == approx(rows["employment"].to_numpy(), abs=0.01)
    assert flows.sum().to_numpy() == approx(rows["target_employment"].to_numpy(), abs=0.01)
    assert (rows["extra_arrivals"] - rows["extra_leavers"]).to_numpy() == approx(
        (rows["target_employment"] - rows["employment"]).to_numpy(), abs=0.02
    )
    assert set(rows["extra_distance_per_worker"].nlargest(5).index) == {"2103", "2201", "2202", "2203", "2204"}


@pytest.mark.parametrize(
    "distances", ["source,target,value\na,b,1\nb,c,1\na,c,3\n", ",a,b,c\na,0,1,3\nb,1,0,1\nc,3,1,0\n"]
)
def test_a_shock_by_hand_on_the_users_own_distance(shop, distances):
    shop.write("o.csv", "occupation,employment\na,100\nb,100\nc,100\n")
    shop.write("d.csv", distances)
    shop.run(
        SMALL + '[[mobility.scenarios]]\nname = "s"\nshock = { a = -0.3 }\nemployment = { b = 100 }\nepsilon = 0.001'
    )
    # Two short steps cost less than one long one, so b passes as many on as it takes in.
    moved = "SELECT source, target, round(workers, 5) FROM scenario_flows WHERE workers > 1e-5 AND source <> target ORDER BY 1"
    assert shop.rows(moved) == [("a", "b", 30), ("b", "c", 30)]


@pytest.mark.parametrize(("more", "distances", "message"), [
    ("", "source,target,value\na,b,1\nb,c,1\n", "no value from a to c"),
    ('[[mobility.scenarios]]\nname = "s"\nshock = { a = -0.3 }', "source,target,value\na,b,1\n", "leaves out 33.3% of workers"),
    ('hierarchy = "noc"', None, "five-digit"),
    ('[[mobility.scenarios]]\nname = "s"\nshock = { z = -0.3 }', None, "names 'z'"),
    ('[[mobility.scenarios]]\nname = "s"\nshock = { a = 9 }', None, "needs more workers"),
    ('[[mobility.scenarios]]\nname = "s"\nto_year = 2030', None, "employment for 2030"),
])  # fmt: skip
def test_mistakes(shop, more, distances, message):
    shop.write("o.csv", "occupation,employment\na,100\nb,100\nc,100\n")
    shop.write("d.csv", distances or "source,target,value\na,b,1\nb,c,1\na,c,3\n")
    with pytest.raises(SkillshiftError, match=message):
        shop.run(SMALL + more)


def test_splits_and_a_planted_residual(shop):
    market = load_market()
    moves = people.make_moves(market).drop(columns="new_credential")
    moves = moves.assign(age=np.where(moves.index % 2, "old", "young"))
    moves.loc[:149, ["source", "target"]] = ["5104", "1204"]
    shop.write("m.csv", moves.to_csv(index=False))
    shop.write("p.csv", people.make_profiles(market).to_csv(index=False))
    project = '[moves]\npath = "m.csv"\n[profiles]\npath = "p.csv"\n[mobility]\nbootstrap = 0\nby = '
    shop.run(project + '["age", "occupation:1"]', STAGES)
    samples = dict(shop.rows("SELECT DISTINCT sample, respondents FROM mobility_race"))
    assert samples["all, age old"] == 2000
    assert "movers, occupation:1 7" in samples
    assert set(
        shop.rows(
            "SELECT arg_max(source || target, residual) FROM mobility_residuals WHERE distance = 'skill' GROUP BY sample"
        )
    ) == {("51041204",)}
    with pytest.raises(SkillshiftError, match="cannot split by 'agee'"):
        shop.run(project + '"agee"', STAGES)
