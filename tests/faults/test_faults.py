"""Whatever befalls a run, readers see a whole result, and a rerun gives the tables of an undisturbed one."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from comparing import STAGES, contents, deliver, differences
from skillshift import SkillshiftError
from skillshift.ingest.ads.parse import Parser
from skillshift.ingest.reference import loading
from skillshift.lake import transaction
from workshop import ROOT, without_spark


@pytest.mark.parametrize(("name", "kills"), [("first", 6), ("later", 14)])
def test_the_driver_is_killed_at_twenty_moments(victims, stories, name, kills, tmp_path):
    story = stories[name]
    [(_, moments, error)] = victims((story.copy(tmp_path / "whole").project, None))
    assert error is None
    seen = []
    for moment in np.linspace(2, moments, kills).astype(int).tolist():
        site = story.copy(tmp_path / str(moment))
        assert victims((site.project, moment))[0][0] == -signal.SIGKILL
        seen.append(story.stage_seen(site))
        story.assert_rerun_mends(site)
    assert seen == sorted(seen)
    assert set(seen) == {0, 1, 2}


@pytest.mark.parametrize("name", ["first", "later"])
def test_runs_start_at_once(victims, stories, name, tmp_path):
    story = stories[name]
    site = story.copy(tmp_path / "site")
    errors = [error for _, _, error in victims(*[(site.project, None)] * 3)]
    assert None in errors
    assert any(errors)
    assert all(error.startswith("SkillshiftError") and "nother run" in error for error in filter(None, errors)), errors
    assert story.stage_seen(site) == 2
    assert site.column("SELECT count(*) FROM runs") == [2 if name == "first" else 4]


def test_a_run_that_was_wrongly_unlocked_does_not_count(stories, tmp_path, monkeypatch):
    site, real = stories["later"].copy(tmp_path / "site"), transaction.record

    def overtaken(lake, run):
        monkeypatch.setattr(transaction, "record", real)
        site.run(stages=STAGES, unlock=True)
        real(lake, run)

    monkeypatch.setattr(transaction, "record", overtaken)
    with without_spark(), pytest.raises(SkillshiftError, match=r"Another run took .* over"):
        site.run(stages=STAGES)
    assert site.column("SELECT run_id FROM runs ORDER BY 1") == [1, 2, 3, 4]
    stories["later"].assert_rerun_mends(site)


def test_the_disk_fills(stories, tmp_path):
    disk, story = tmp_path / "disk", stories["later"]
    disk.mkdir()
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=8m tmpfs "$0" && exec "$@"', disk]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], capture_output=True).returncode:
        pytest.skip("this account may not mount a small filesystem of its own")
    (tmp_path / "story").write_bytes(pickle.dumps((story.start, story.states)))
    line = [*mounted, sys.executable, Path(__file__).with_name("full_disk.py"), tmp_path / "story", disk]
    done = subprocess.run(line, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT / "tests")})
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("fate", ["replaced", "removed"])
def test_a_file_of_ads_changes_during_the_run(stories, tmp_path, monkeypatch, fate, when):
    story = stories["later"]
    site, real = story.copy(tmp_path / "site"), Parser.parse

    def meddle(now):
        if now == when:
            deliver(site, "d", 2024, 100, 150) if fate == "replaced" else (site.folder / "ads/d.parquet").unlink()

    def parse(self, part):
        mine = part.delivery.name == "ads/d.parquet"
        meddle(mine and "before")
        result = real(self, part)
        meddle(mine and "after")
        return result

    with monkeypatch.context() as patch, without_spark():
        patch.setattr(Parser, "parse", parse)
        with pytest.raises(SkillshiftError, match=r"^ads/d\.parquet (is gone|changed or went while it was read)"):
            site.run(stages=STAGES)
    assert story.stage_seen(site) == 0
    if when == "before":  # With the first bytes back, their checksum must not vouch for the other file's rows.
        deliver(site, "d", 2024, 0, 40)
        story.assert_rerun_mends(site)


def test_a_reference_file_changes_during_the_run(shop, monkeypatch):
    shop.write("jobs.csv", "occupation,salary\n1,10\n")
    shop.run('[occupations]\npath = "jobs.csv"', "ingest")
    before, real = contents(shop.lake), loading.Normaliser.__call__
    shop.write("jobs.csv", "occupation,salary\n1,200\n")

    def normalise(*given):
        shop.write("jobs.csv", "occupation,salary\n1,3000\n")
        return real(*given)

    with monkeypatch.context() as patch:
        patch.setattr(loading.Normaliser, "__call__", normalise)
        with pytest.raises(SkillshiftError, match=r"jobs\.csv changed"):
            shop.run(stages="ingest")
    assert not differences(contents(shop.lake), before)
    shop.run(stages="ingest")
    assert shop.column("SELECT salary FROM occupations") == [3000]
