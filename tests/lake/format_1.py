"""usage: PYTHONPATH=OLD_RELEASE/lib python tests/lake/format_1.py FOLDER

Makes format-1.tar.xz in FOLDER: a tiny synthetic project, the lake that a release wrote for it, and what that release
read from the lake. The committed one is from `git archive 3f6b289`.
"""

import json
import os
import sys
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd

import skillshift

PROJECT = """\
synthetic = true
engine = "sail"
ads.path = "ads"
occupations.path = "occupations.csv"
profiles.path = "profiles.csv"
moves.path = "moves.csv"
space.min_skill_ads = 2
transitions = { folds = 2, repeats = 1 }
mobility.bootstrap = 5
"""
folder, random = Path(sys.argv[1], "project"), np.random.default_rng(0)
(folder / "ads").mkdir(parents=True)
codes = [f"0{number}" for number in range(10, 22)]


def save(name, **columns):
    pd.DataFrame(columns).to_csv(folder / name, index=False)
    os.utime(folder / name, (1_700_000_000,) * 2)


save("occupations.csv", occupation=codes, title=[f"Job {n}" for n in codes], employment=random.integers(500, 900, 12))
save("profiles.csv", occupation=codes, **{name: random.integers(1, 70, 12) / 10 for name in ("Maths", "Care", "Tools")})
save(
    "moves.csv",
    source=np.repeat(codes, 12),
    target=codes * 12,
    count=random.poisson(3, 144) * random.integers(0, 9, 144),
)
(folder / "project.toml").write_text(PROJECT)
for name, year in (("a", 2023), ("b", 2024)):
    jobs = random.integers(0, 12, 300)
    skills = [";".join(f"Skill {(job + step) % 15}" for step in random.integers(0, 6, 3)) for job in jobs]
    ids, dates = [f"{name}{n}" for n in range(300)], [f"{year}-03-01"] * 299 + ["soon"]
    save(f"ads/{name}.csv", ad_id=ids, posted_date=dates, occupation=np.take(codes, jobs), skills=skills)
    skillshift.run(folder / "project.toml", ["ingest", "space"] if name == "a" else [])

answers = {
    name: [rows, skillshift.sql(f"FROM {name} ORDER BY ALL LIMIT 40", lake=folder / "lake").to_json(date_format="iso")]
    for name, rows, _ in skillshift.tables(lake=folder / "lake").to_numpy()
}
(folder / "answers.json").write_text(json.dumps(answers))
with tarfile.open(folder.parent / "format-1.tar.xz", "w:xz") as archive:
    archive.add(folder, ".", filter=lambda entry: entry.replace(uname="", gname="", deep=False))
