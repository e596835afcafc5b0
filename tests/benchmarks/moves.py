"""Transition models, advice and the mobility race on real US moves.

usage: python tests/benchmarks/moves.py DATA [FOLDER]

DATA holds us_tidy/ (occupations, profiles, CPS and NLSY97 moves, in Census codes) and ads/singapore/.
"""

import json
import shutil
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measure import measure

import skillshift
from skillshift.messages import quietly

PRODUCT = (sys.executable, "-m", "skillshift")
RANKING = """
    PIVOT (SELECT dataset, model, metric, format('{:.4f} ({:.4f})', value, coalesce(std, 0)) AS value FROM model_scores)
    ON metric IN ('recall@10', mrr, log_loss, calibration_error, accuracy) USING first(value) ORDER BY ALL
"""
VERDICTS = """
    SELECT sample, distance, kl, behind_low, behind_high, explained, epsilon FROM mobility_verdicts
    WHERE split IS NULL OR workers = 'movers' ORDER BY sample, rank
"""


def build(folder, name, toml, *stages):
    project, lake = folder / f"{name}.toml", folder / name
    project.write_text(f'lake = "{name}"\n{toml}')
    shutil.rmtree(lake, ignore_errors=True)
    print(f"\n== {name}")
    for stage in ("ingest", *stages):
        result = measure(*PRODUCT, "run", project, stage)
        print(f"{stage}: {result.seconds:.1f} s, {result.peak_gb:.1f} GB")
    return lake


def show(query, lake):
    print(skillshift.sql(query, lake=lake).fillna("").to_string(index=False))


def time_advice(lake, source, target, skills, folder):
    for arguments in (["recommend", source], ["gap", source, target]):
        print(
            arguments,
            f"{statistics.median(measure(*PRODUCT, *arguments, '--lake', lake).seconds for _ in range(5)):.2f} s",
        )
    with quietly():
        for call in (
            lambda: skillshift.recommend(source, lake=lake),
            lambda: skillshift.gap(source, target, lake=lake),
        ):
            times = []
            for _ in range(21):
                start = time.perf_counter()
                call()
                times.append(time.perf_counter() - start)
            print(f"warm call: {statistics.median(times) * 1000:.0f} ms")
    random, names = np.random.default_rng(0), skillshift.sql(skills, lake=lake).iloc[:, 0].to_numpy()
    lists = ["|".join(random.choice(names, 8)) for _ in range(10_000)]
    pd.DataFrame({"person": range(10_000), "skills": lists}).to_csv(folder / "people.csv", index=False)
    result = measure(*PRODUCT, "recommend", "--people", folder / "people.csv", "--lake", lake, "--format", "csv")
    print(f"10,000 synthetic people: {result.seconds:.1f} s")


def main(data, folder):
    folder.mkdir(parents=True, exist_ok=True)
    tidy = data / "us_tidy"

    def section(name, file):
        return f"[{name}]\npath = {json.dumps(str(tidy / file))}\n"

    known = section("occupations", "occupations.csv"), section("profiles", "profiles.csv")
    for name, file in (("cps", "moves_cps.csv"), ("nlsy97", "moves_nlsy97.csv.gz")):
        lake = build(folder, name, "".join(known) + section("moves", file), "transitions", "mobility")
        show(RANKING, lake)
        show(VERDICTS, lake)
        show(
            "SELECT sample, distance, weight, weight_error, epsilon, explained FROM mobility_costs WHERE split IS NULL",
            lake,
        )
    time_advice(folder / "cps", "4230", "3600", "SELECT DISTINCT measure FROM profiles ORDER BY 1", folder)

    rated = json.dumps(list(pd.read_csv(tidy / "profiles.csv", dtype=str)["occupation"]))
    toml = f"{known[0]}keep = {{ occupation = {rated} }}\n{known[1]}{section('moves', 'moves_cps.csv')}"
    show(RANKING, build(folder, "cps-rated", f"{toml}keep = {{ source = {rated}, target = {rated} }}", "transitions"))

    ads = f"""
        [ads]
        path = {json.dumps(str(data / "ads/singapore/jobs.jsonl.gz"))}
        columns = {{ ad_id = "uuid", posted_date = "metadata.newPostingDate", occupation = "ssocCode", salary = [] }}
        crosswalk = {{ path = {json.dumps(str(tidy / "crosswalk_isco_to_census.csv"))}, depth = 4 }}
        max_unmatched = 0.3
    """
    lake = build(folder, "singapore-ads", section("moves", "moves_cps.csv") + ads, "space", "transitions")
    show(
        "SELECT measure, sample, max(moves), avg(auc), avg(cohens_d), max(p_value) FROM similarity_tests GROUP BY ALL",
        lake,
    )
    show("FROM code_matches", lake)
    time_advice(lake, "4230", "4220", "SELECT skill FROM skills JOIN skill_demand USING (skill_id) ORDER BY 1", folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), Path(sys.argv[2] if len(sys.argv) > 2 else "benchmark").absolute())
