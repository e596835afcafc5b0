"""A lake that an earlier release wrote opens whole, and runs on. format_1.py made it."""

import json
import tarfile
from pathlib import Path

import pytest

import skillshift
from comparing import STAGES, contents, differences, heads
from skillshift.lake.compaction import compact


@pytest.fixture
def old(shop):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(shop.folder, filter="data")
    return shop


def test_it_opens_whole(old, capsys):
    answers = json.loads((old.folder / "answers.json").read_text())
    assert dict(skillshift.tables(lake=old.lake)[["table", "rows"]].to_numpy()) == {n: a[0] for n, a in answers.items()}
    for name, (_, first_rows) in answers.items():
        assert old.frame(f"FROM {name} ORDER BY ALL LIMIT 40").to_json(date_format="iso") == first_rows, name
    assert old.column("SELECT count(*) FROM ads", run=2) == [299]
    assert len(skillshift.similar("Skill 3", lake=old.lake))
    assert len(skillshift.recommend("Job 010", lake=old.lake))
    assert "warning" not in capsys.readouterr().err


def test_it_runs_on(old):
    ids, first = old.rows("FROM skills"), contents(old.lake, 2)
    compact(old.lake)  # One file then holds the accounts of several inputs.
    old.write("ads/c.csv", "ad_id,posted_date,occupation,skills\nc1,2024-04-01,010,Welding;Skill 1\n")
    assert {"ingest", "space", "transitions", "mobility"} <= set(old.run()["stage"])
    assert old.run().empty
    assert set(ids) < set(old.rows("FROM skills"))
    assert not differences(contents(old.lake, 2), first)
    old.run(stages=STAGES, lake=old.folder / "fresh")
    fresh = contents(old.folder / "fresh")
    assert not differences({name: rows for name, rows in heads(old.lake).items() if name in fresh}, fresh)
