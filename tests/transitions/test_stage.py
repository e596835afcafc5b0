import numpy as np
import pandas as pd
import pytest
from pytest import approx

import skillshift
from skillshift.demo import people
from skillshift.demo.market import load_market
from skillshift.lake.snapshot import Snapshot
from skillshift.occupations.facts import Facts
from workshop import ad

QUICK = "[transitions]\nfolds = 2\nrepeats = 1\n"


def shares(lake):
    rows = skillshift.sql("FROM transition_probabilities", lake=lake)
    return rows.pivot(index="source", columns="target", values="probability").fillna(0)


def fit(shop, toml="", **frames):
    for name, frame in frames.items():
        shop.write(f"{name}.csv", frame if isinstance(frame, str) else frame.to_csv(index=False))
        toml = f'[{name}]\npath = "{name}.csv"\n' + toml
    shop.run(toml, ("ingest", "transitions"))
    return shares(shop.lake)


def test_the_demos_true_shares_are_recovered_and_calibrated(demo):
    found, truth = shares(demo).to_numpy(), people.true_shares(load_market())
    assert found.sum(axis=1) == approx(1)
    assert not np.diag(found).any()
    assert np.corrcoef(found.ravel(), truth.ravel())[0, 1] > 0.95
    scores = skillshift.sql("FROM model_scores WHERE dataset = 'held-out people'", lake=demo).set_index(
        ["metric", "model"]
    )["value"]
    assert scores["log_loss"].idxmin() == "default"
    assert scores["calibration_error", "default"] < 0.05


def test_the_papers_tables(demo):
    features = skillshift.sql("FROM classifier_features", lake=demo)
    assert len(features) == 19 + 1  # The demo has profiles as well as ads.
    assert features["gain"].sum() == approx(1)
    gain = features.set_index("feature")["gain"]
    assert gain["similarity"] > gain.filter(like="source_").max()
    matrix = skillshift.sql("FROM classifier_roc WHERE threshold = 0.5 AND sample = 'movers'", lake=demo).iloc[0]
    accuracy = "SELECT value FROM model_scores WHERE model = 'paper, all features' AND metric = 'accuracy' AND dataset LIKE '%movers'"
    assert (matrix["true_positive_rate"] + 1 - matrix["false_positive_rate"]) / 2 == approx(
        skillshift.sql(accuracy, lake=demo).iloc[0, 0], abs=0.005
    )
    tests = skillshift.sql(
        "SELECT count(*), max(p_value) FROM similarity_tests GROUP BY measure, sample", lake=demo
    ).to_numpy()
    assert tests[:, 0].tolist() == [100] * 4
    assert tests[:, 1].max() < 1e-6
    scores = (
        skillshift.sql("FROM transitions_map", lake=demo)
        .pivot(index="source", columns="target", values="score")
        .to_numpy()
    )
    assert np.abs(scores - scores.T).max() > 0.2


def test_an_occupation_without_moves_gets_sensible_shares(shop):
    market = load_market()
    moves = people.make_moves(market).query("source != '3102' and target != '3102'")
    found = fit(
        shop, QUICK, moves=moves, profiles=people.make_profiles(market), occupations=people.make_occupations(market)
    )
    assert found.loc["3102"].idxmax() == "3101"
    assert found["3102"].idxmax().startswith("31")


def test_survey_weights_decide_the_shares(shop):
    found = fit(shop, QUICK, moves="source,target,count,weight\na,b,200,200\na,c,200,1800\nb,a,50,100\nc,a,50,100\n")
    assert found.loc["a", "c"] == approx(0.9, abs=0.02)


def test_with_very_many_movers_the_shares_are_the_observed_ones(shop):
    counts = pd.DataFrame(np.random.default_rng(0).lognormal(11, 1.5, (12, 12)).round() * (1 - np.eye(12)))
    found = fit(shop, QUICK, moves=counts.rename_axis("source").reset_index().rename(columns=str))
    assert found.loc[map(str, range(12)), map(str, range(12))].to_numpy() == approx(
        (counts.T / counts.sum(axis=1)).T.to_numpy(), abs=0.003
    )


@pytest.mark.parametrize(
    "moves",
    ["source,target\na,b\n", "source,target\na,b\nb,c\nc,c\n", "source,target,weight\na,b,10.5\na,c,900\nb,a,11\n"],
)
def test_a_handful_of_moves(shop, moves):
    assert fit(shop, moves=moves).sum(axis=1).to_numpy() == approx(1)


def test_the_papers_model_can_be_chosen(shop):
    market = load_market()
    found = fit(shop, QUICK + 'model = "paper"', moves=people.make_moves(market), profiles=people.make_profiles(market))
    assert found.sum(axis=1).to_numpy() == approx(1)
    assert shop.column("SELECT feature FROM classifier_features") == ["profile_distance"]


def test_statistics_are_as_of_the_year(shop):
    shop.write("o.csv", "occupation,year,salary,employment\n1,2018,10,\n1,2020,20,\n1,,,5\n")
    shop.run('[occupations]\npath = "o.csv"')
    facts = Facts(Snapshot(shop.lake))
    assert [facts.statistics(year).loc["1", "salary"] for year in (2015, 2019, 2020, None)] == [10, 10, 20, 20]
    assert facts.statistics(2019).loc["1", "employment"] == 5


def test_a_crosswalk_of_ads_equals_recoding_them(shop, tmp_path):
    random = np.random.default_rng(0)
    ads = [
        ad(n, random.choice(list("abcdefgh"), 3), occupation=str(random.choice(["11", "12", "21", "22", "31"])))
        for n in range(200)
    ]
    shop.write("ads.jsonl", ads)
    shop.run(
        '[ads]\npath = "ads.jsonl"\ncrosswalk = { depth = 1 }\n[space]\ndimensions = ["occupation", "occupation:1"]'
    )
    direct = shop.column(
        "SELECT similarity FROM group_similarity WHERE dimension = 'occupation_1' ORDER BY source, target"
    )
    facts = Facts(Snapshot(shop.lake))
    assert facts.ad_similarity().ravel() == approx(direct, rel=1e-12)
    assert list(facts.statistics()["ads"]) == shop.column(
        "SELECT ads FROM group_summary WHERE dimension = 'occupation_1' ORDER BY code"
    )
