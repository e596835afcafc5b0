"""The comparable index, rising skills and the maps: by simulation, on real ads, and timed.

usage: python tests/benchmarks/adoption.py simulation [--repeats N]
       python tests/benchmarks/adoption.py singapore [--repeats N]
       python tests/benchmarks/adoption.py hacker-news
       python tests/benchmarks/adoption.py maps SINGAPORE_LAKE US_LAKE      (needs pacmap)
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import scipy.sparse as sp
from still_market import still_ads, still_market

import skillshift
from skillshift.adoption.basket import weigh
from skillshift.demo.ads import make_ads
from skillshift.lake.snapshot import Snapshot
from skillshift.maps.drawing import skill_similarity
from skillshift.maps.nearness import distance_of
from skillshift.maps.triplets import embed
from skillshift.messages import quietly
from skillshift.occupations.facts import Facts
from skillshift.settings.adoption import AI_SEEDS

CONF = Path(__file__).parents[2] / "conf"


def results_of(ads):
    """The index, its growth and the skills' trends, by the whole product."""
    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(ads, f"{folder}/ads.parquet")
        Path(folder, "project.toml").write_text('[ads]\npath = "ads.parquet"')
        skillshift.run(f"{folder}/project.toml", ["ingest", "space", "adoption"], engine="sail")
        names = ("technology_adoption", "technology_growth", "skill_trends")
        return [skillshift.sql(f"FROM {name}", lake=f"{folder}/lake") for name in names]


def true_index():
    """From a million ads."""
    ads = pa.concat_tables(make_ads(still_market(), 2019, 100_000, 1000 + seed) for seed in range(10))
    skills, owners = (
        pc.list_flatten(ads["skills"]).combine_chunks().dictionary_encode(),
        pc.list_parent_indices(ads["skills"]),
    )
    asks = sp.csr_array((np.ones(len(skills)), (owners, skills.indices)), (len(ads), len(skills.dictionary)))
    seeds = np.isin(skills.dictionary, AI_SEEDS)
    weights = weigh(seeds, asks.sum(axis=0), asks[asks @ seeds > 0].sum(axis=0))
    rows = ads.select(["occupation", "industry"]).to_pandas().assign(all="all")[asks.sum(axis=1) > 0]
    scores = pd.Series(100 * (asks @ weights) / np.maximum(asks.sum(axis=1), 1))
    return pd.concat({name: scores.groupby(rows[name]).mean() for name in rows}, names=["dimension", "code"]).rename(
        "truth"
    )


def simulation(given):
    truth = true_index()
    for reposts in (1, 3):
        runs = [results_of(still_ads(seed, reposts)) for seed in range(given.repeats)]
        levels, spans, skills = (pd.concat(dict(enumerate(each))) for each in zip(*runs, strict=True))
        whole = levels[~levels["thin"]].join(truth, on=["dimension", "code"]).reset_index()
        changes = levels[levels["trend"].notna()]
        covered = whole["truth"].between(whole["adoption_low"], whole["adoption_high"])
        holds_zero = (changes["growth_low"] <= 0) & ~(changes["growth_high"] < 0)
        print(f"\n{given.repeats} markets with no trend, the average ad posted {reposts} times")
        report = {
            "level covered": covered.groupby(whole["dimension"]).mean(),
            "where it is over 1": covered[whole["truth"] > 1].groupby(whole["dimension"]).mean(),
            "in the part year": covered[whole["part_year"]].groupby(whole["dimension"]).mean(),
            "growth covered": holds_zero.groupby(changes["dimension"]).mean(),
            "comparisons": changes.groupby("dimension").size(),
            "called a trend": (changes["trend"] != "unclear").groupby(changes["dimension"]).sum(),
        }
        print(pd.DataFrame(report).round(3).to_string())
        false = pd.concat([changes, spans.dropna(subset="trend"), skills]).query("trend != 'unclear'")
        print(f"{len(skills)} skills listed; {false.index.get_level_values(0).nunique()} markets with any false trend")
        print(
            levels.query("code == 'all'").groupby("year")[["ads", "adoption", "growth", "similarity"]].mean().round(4)
        )


def singapore(given):
    with tempfile.TemporaryDirectory() as lake:
        skillshift.run(CONF / "singapore.toml", "ingest", lake=lake, engine="sail")
        query = """
            SELECT ad_id, posted_date, left(industry, 2) AS industry, list(skill) AS skills
            FROM (SELECT *, unnest(skill_ids) AS skill_id FROM ads) JOIN skills USING (skill_id) GROUP BY ALL ORDER BY 1"""
        ads = pa.Table.from_pandas(skillshift.sql(query, lake=lake))
    random, shown = np.random.default_rng(0), ["adoption", "adoption_low", "adoption_high", "similarity"]
    full = results_of(ads)[0]
    print("all:", full.query("code == 'all'")[shown].round(4).to_dict("records"))
    for share in (0.5, 0.25):
        parts = [results_of(ads.filter(random.random(len(ads)) < share))[0] for _ in range(given.repeats)]
        rows = pd.concat(parts).query("~thin").merge(full, on=["dimension", "code"], suffixes=("", "_full"))
        inside = rows["adoption_full"].between(rows["adoption_low"], rows["adoption_high"])
        print(f"{share}, mean of {given.repeats}:", rows.query("code == 'all'")[shown].mean().round(4).to_dict())
        print(
            "  intervals that hold the figure for all ads:", inside.groupby(rows["dimension"]).mean().round(3).to_dict()
        )


def hacker_news(_):
    queries = (
        "SELECT year, ads, part_year, adoption, adoption_low, adoption_high, seed_share, similarity FROM technology_adoption WHERE code = 'all'",
        "SELECT from_year, to_year, months, growth, growth_low, growth_high, trend FROM technology_growth WHERE code = 'all'",
        "SELECT skill, year, rank, change FROM technology_skills WHERE skill IN ('TensorFlow', 'Keras', 'PyTorch', 'Deep Learning') ORDER BY ALL",
        "SELECT year, trend, string_agg(skill, ', ' ORDER BY rank) AS skills FROM skill_trends WHERE code = 'all' GROUP BY ALL ORDER BY ALL",
        "SELECT message FROM runs WHERE stage = 'adoption'",
    )  # fmt: skip
    with tempfile.TemporaryDirectory() as lake:
        skillshift.run(CONF / "hacker-news.toml", lake=lake, engine="sail")
        for query in queries:
            print(skillshift.sql(query, lake=lake).round(3).to_string(index=False), end="\n\n")


def faithfulness(points, distance):
    """The share of each point's ten nearest that stay so, and of random triplets that keep their order."""
    drawn = np.linalg.norm(points[:, None] - points, axis=2)
    nearest = [np.argsort(each, axis=1, kind="stable")[:, 1:11] for each in (drawn, distance)]
    i, j, k = np.random.default_rng(1).integers(0, len(points), (3, 100_000))
    kept = ((drawn[i, j] < drawn[i, k]) == (distance[i, j] < distance[i, k]))[distance[i, j] != distance[i, k]]
    return np.mean([len(set(a) & set(b)) for a, b in zip(*nearest, strict=True)]) / 10, kept.mean()


def maps(given):
    started = time.process_time()
    import pacmap

    print(f"importing pacmap: {time.process_time() - started:.1f} CPU s")
    ads, profiles = map(Snapshot, given.paths)
    ids = skillshift.sql("SELECT skill_id FROM skill_map ORDER BY ads DESC, skill", lake=ads.root)["skill_id"]
    year, scores = Facts(ads).ad_year, Facts(profiles).components
    cases = {
        "skills": distance_of(skill_similarity(ads, year, ids.to_numpy())),
        "occupations, by ads": distance_of(Facts(ads).ad_similarity(year)),
    }
    # PaCMAP takes coordinates, so it gets those that give the same order of distances exactly.
    coordinates = {}
    for name, distance in cases.items():
        spread, axes = np.linalg.eigh(1 - distance)
        coordinates[name] = axes * np.sqrt(np.maximum(spread, 0))
    scores = coordinates["occupations, by profiles"] = scores[~np.isnan(scores[:, 0])]
    cases["occupations, by profiles"] = np.linalg.norm(scores[:, None] - scores, axis=2)
    for name, distance in cases.items():
        for method in ("skillshift", "pacmap"):
            started = time.process_time()
            points = (
                embed(distance, 0)
                if method == "skillshift"
                else pacmap.PaCMAP(random_state=0).fit_transform(coordinates[name])
            )
            seconds, (neighbours, triplets) = time.process_time() - started, faithfulness(points, distance)
            print(f"{name:25} {method:11} neighbours {neighbours:.2f}, triplets {triplets:.2f}, {seconds:.1f} CPU s")


if __name__ == "__main__":
    studies = {each.__name__.replace("_", "-"): each for each in (simulation, singapore, hacker_news, maps)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("paths", nargs="*")
    parser.add_argument("--repeats", type=int, default=40)
    arguments = parser.parse_args()
    with quietly():
        studies[arguments.study](arguments)
