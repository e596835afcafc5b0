from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr

import skillshift
from skillshift.demo.market import load_market
from skillshift.maps.medoids import k_medoids
from skillshift.maps.nearness import distance_of
from skillshift.maps.triplets import embed
from workshop import Workshop, ad

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def nearest(points):
    return np.argsort(cdist(points, points), axis=1)[:, 1]


@pytest.mark.parametrize("seed", range(5))
def test_no_swap_improves_the_medoids(seed):
    points = np.random.default_rng(seed).normal(size=(30, 3))
    distance = cdist(points, points)
    medoids, clusters = k_medoids(distance, 4)
    assert (clusters == distance[medoids].argmin(axis=0)).all()
    assert (np.diff(np.bincount(clusters)) <= 0).all()
    for gone, candidate in product(range(4), range(30)):
        swapped = [*np.delete(medoids, gone), candidate]
        assert distance[swapped].min(axis=0).sum() >= distance[medoids].min(axis=0).sum() - 1e-9


def test_a_rolled_up_sheet_keeps_its_order_and_the_seed_repeats():
    sheet = np.random.default_rng(0).random((200, 2)) * [3, 1.5]
    rolled = np.column_stack([np.cos(sheet[:, 0]), np.sin(sheet[:, 0]), sheet[:, 1]])
    points = embed(distance := cdist(rolled, rolled), 0)
    assert spearmanr(pdist(points), pdist(sheet)).statistic > 0.93
    assert np.abs(points).max() == 1
    assert (points == embed(distance, 0)).all()
    assert (points != embed(distance, 1)).any()


@pytest.mark.parametrize("count", [1, 2, 3, 4, 9])
def test_few_unrelated_or_identical_items_still_get_places(count):
    for similarity in (np.eye(count), np.ones((count, count)), np.zeros((count, count))):
        points = embed(distance := distance_of(similarity), 0)
        assert points.shape == (count, 2)
        assert (np.abs(points) <= 1).all()
        assert len(k_medoids(distance, 3)[0]) == (1 if similarity.all() else min(3, count))


def test_the_demos_families_lie_together(demo):
    market = load_market()
    occupations = skillshift.sql("FROM occupation_map ORDER BY occupation", lake=demo)
    assert [(each.code, each.title) for each in market.occupations] == list(
        zip(occupations["occupation"], occupations["title"], strict=True)
    )
    family = np.array([each.family for each in market.occupations])
    assert (family[nearest(occupations[["x", "y"]])] == family).mean() > 0.95
    assert pdist(occupations[["x", "y"]]).min() > 0.04
    assert list(occupations.query("thin")["title"]) == ["Clockmaker"]

    skills = skillshift.sql("FROM skill_map", lake=demo).set_index("skill")
    cluster = skills["cluster"]
    assert cluster["Java"] == cluster["Git"] != cluster["Nursing"] == cluster["Triage"] != cluster["Wiring"]
    assert (cluster.to_numpy()[nearest(skills[["x", "y"]])] == cluster).mean() > 0.9
    for row in skillshift.sql("FROM skill_clusters", lake=demo).itertuples():
        own = skills[cluster == row.cluster]
        assert len(own) == row.skills
        assert list(own.query("medoid").index) == row.cluster_name.split(", ")[:1]


def test_the_order_of_ads_changes_no_map_and_a_year_just_begun_is_passed_over(shop, tmp_path_factory):
    random = np.random.default_rng(0)
    ads = [
        ad(
            n,
            {f"s{n % 6 * 4 + each}" for each in random.integers(0, 8, 3)},
            f"{2024 + (n < 30)}-01-01",
            occupation=str(n % 6),
        )
        for n in range(300)
    ]
    other, project = (
        Workshop(tmp_path_factory.mktemp("other")),
        '[ads]\npath = "a.jsonl"\n[maps]\nskills = 20\nclusters = 4\n',
    )
    for each, records in ((shop, ads), (other, ads[::-1])):
        each.write("a.jsonl", records)
        each.run(project)
    for query in ("SELECT * EXCLUDE skill_id FROM skill_map ORDER BY skill", "FROM occupation_map ORDER BY 1"):
        assert other.rows(query) == [pytest.approx(row) for row in shop.rows(query)]
    assert shop.rows("SELECT year, count(*), max(cluster) FROM skill_map GROUP BY year") == [(2024, 20, 4)]
    with pytest.raises(skillshift.SkillshiftError, match="years with skills are: 2024"):
        shop.run(project + "year = 2020")


def test_without_ads_occupations_are_placed_by_their_profiles(shop):
    rows = "".join(
        f"{code},{code // 10 * 5 + code % 10 / 10},{code // 10 % 2 * 5 - code % 10 / 20}\n"
        for code in (10, 11, 12, 20, 21, 22, 30, 31)
    )
    shop.write("profiles.csv", "occupation,strength,care\n" + rows)
    shop.run('[profiles]\npath = "profiles.csv"', ["ingest", "maps"])
    placed = shop.frame("FROM occupation_map")
    group = placed["occupation"].str[0].to_numpy()
    assert (group[nearest(placed[["x", "y"]])] == group).all()
    assert shop.rows("SELECT basis, year, count(*) FROM occupation_map GROUP BY ALL") == [("profiles", None, 8)]
    assert not shop.rows("FROM skill_map")
    with pytest.raises(skillshift.SkillshiftError, match="occupations_by is 'ads'"):
        shop.run('[profiles]\npath = "profiles.csv"\n[maps]\noccupations_by = "ads"', "maps")
