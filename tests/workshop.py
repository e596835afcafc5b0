"""Small projects for tests."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

import skillshift
from skillshift.lake.engine.tasks import Engine, Tasks
from skillshift.measures.flows import Flows

ROOT = Path(__file__).parents[1]


@contextmanager
def without_spark():
    real = Tasks.map
    with (
        mock.patch.object(Tasks, "map", lambda *given, small=False: real(*given, small=True)),
        mock.patch.object(Engine, "start"),
    ):
        yield


def command(*arguments, **environment):
    """Run the command line in a process of its own."""
    line = [sys.executable, "-m", "skillshift", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, env=os.environ | environment)


class Workshop:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.lake = self.folder / "lake"
        self.project = self.folder / "project.toml"

    def write(self, name, content):
        """Text, bytes, or records (as Parquet or JSON lines, by the name)."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif name.endswith(".parquet"):
            pq.write_table(content if isinstance(content, pa.Table) else pa.Table.from_pylist(content), path)
        else:
            path.write_text("".join(json.dumps(record) + "\n" for record in content))
        return path

    def run(self, toml=None, stages=(), **options):
        if toml is not None:
            self.write("project.toml", toml)
        return skillshift.run(self.project, stages, **options)

    def ingest(self, path, more="", **options):
        return self.run(f'[ads]\npath = "{path}"\n{more}', "ingest", **options)

    def frame(self, query, **options):
        return skillshift.sql(query, lake=self.lake, **options)

    def rows(self, query, **options):
        frame = self.frame(query, **options).astype(object)
        return [
            tuple(None if value is pd.NaT or value != value else value for value in row) for row in frame.to_numpy()
        ]

    def column(self, query, **options):
        return [row[0] for row in self.rows(query, **options)]

    def skills_by_ad(self):
        names = dict(self.rows("SELECT skill_id, skill FROM skills"))
        ads = self.frame("SELECT ad_id, skill_ids FROM ads").to_numpy()
        return {ad_id: sorted(names[each] for each in ids) for ad_id, ids in ads}

    def counts(self):
        """(read, kept, filtered, duplicates, rejected), after checking them against the tables."""
        [counts] = self.rows(
            "SELECT sum(read), sum(kept), sum(filtered), sum(duplicates), sum(rejected) FROM input_files"
        )
        read, kept, filtered, duplicates, rejected = counts
        sizes = [self.column(f"SELECT count(*) FROM {name}")[0] for name in ("ads", "duplicate_ads", "rejected_rows")]
        assert sizes == [kept, duplicates, rejected]
        assert read == kept + filtered + duplicates + rejected
        return counts


def ad(ad_id, skills, date="2024-03-01", **more):
    return {"ad_id": str(ad_id), "posted_date": date, "skills": list(skills)} | more


def named_tables(lake):
    """Every result of ingest and space, with skills by name, so that lakes with different ids can be compared."""
    pair = "least(a.skill, b.skill) AS a, greatest(a.skill, b.skill) AS b"
    queries = {
        "ads": "SELECT * EXCLUDE (skill_ids, skill_id) FROM (SELECT *, unnest(skill_ids) AS skill_id FROM ads) JOIN skills USING (skill_id)",
        "skill_demand": "SELECT skill, * EXCLUDE (skill_id, skill) FROM skill_demand JOIN skills USING (skill_id)",
        "skill_pairs": f"SELECT year, {pair}, effective_ads, similarity FROM skill_pairs JOIN skills a ON a.skill_id = skill_a JOIN skills b ON b.skill_id = skill_b",
        "skill_neighbours": "SELECT year, skill, rank, similarity FROM skill_neighbours",
        "group_skills": "SELECT skill, * EXCLUDE (skill_id, skill) FROM group_skills JOIN skills USING (skill_id)",
    }  # fmt: skip
    for name in ("year_summary", "group_similarity", "group_demand", "group_summary", "group_regions"):
        queries[name] = f"SELECT * FROM {name}"
    return {name: skillshift.sql(f"SELECT * FROM ({query}) ORDER BY ALL", lake=lake) for name, query in queries.items()}


def assert_same_tables(lake, other):
    expected = named_tables(other)
    for name, frame in named_tables(lake).items():
        pd.testing.assert_frame_equal(frame, expected[name], rtol=1e-12, obj=name)
    assert len(expected["skill_pairs"])


def flows_of(rows, occupations, columns=("source", "target", "count")):
    """Flows from tuples, with occupations as positions."""
    frame = pd.DataFrame(rows, columns=list(columns))
    absent = {"count": 1.0, "person": None, "year": float("nan"), "record": range(len(frame))}
    frame = frame.assign(**{name: value for name, value in absent.items() if name not in frame})
    return Flows.from_frame(frame if "weight" in frame else frame.assign(weight=frame["count"]), occupations)
