"""Compaction changes files, and nothing that anyone reads."""

import shutil

import pytest
from deltalake import DeltaTable

import skillshift
from comparing import PROJECT, STAGES, contents, deliver, differences, heads
from skillshift import SkillshiftError
from skillshift.cli import main
from skillshift.lake import history, lock, transaction
from skillshift.lake.compaction import compact
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.ads import ADS
from workshop import Workshop, without_spark

OWN_COLUMN = PROJECT.replace("[space]", 'extra = { area = "region" }\n[space]')


@pytest.fixture(scope="module")
def monthly(tmp_path_factory):
    """A year of ads, and another that came in three deliveries: runs 1 to 6."""
    site = Workshop(tmp_path_factory.mktemp("monthly"))
    deliver(site, "old", 2023, 0, 40)
    with without_spark():
        for month in range(3):
            deliver(site, month, 2024, 30 * month, 30 * month + 30)
            site.run(OWN_COLUMN, STAGES)
    return site.folder


@pytest.fixture
def site(monthly, shop):
    shutil.copytree(monthly, shop.folder, dirs_exist_ok=True)
    return shop


def data_files(site):
    return {file for file in site.lake.glob("[a-z]*/**/*.parquet") if "_delta_log" not in file.parts}


def test_every_run_reads_as_before_and_every_stage_is_up_to_date(site, capsys):
    before = {run: contents(site.lake, run) for run in range(1, 7)}
    checks, reader = site.rows("FROM quality_checks ORDER BY ALL"), Snapshot(site.lake)
    assert compact(site.lake).set_index("table").loc["ads", ["merged_files", "new_files"]].tolist() == [3, 1]
    assert reader.read(ADS).num_rows == 130
    assert not compact(site.lake)["merged_files"].any()
    assert len(Snapshot(site.lake).files(ADS)) == 2
    assert not any(differences(contents(site.lake, run), tables) for run, tables in before.items())
    assert not differences(heads(site.lake), before[6])
    assert site.rows("FROM quality_checks ORDER BY ALL") == checks
    assert site.column("SELECT stage FROM runs WHERE run_id > 6") == ["compact"] * 2
    assert site.run(stages=STAGES).empty
    assert "warning" not in capsys.readouterr().err


def test_the_lake_runs_on_as_if_nothing_had_happened(site, tmp_path_factory):
    twin = Workshop(shutil.copytree(site.folder, tmp_path_factory.mktemp("twin"), dirs_exist_ok=True))
    messages = []
    for name, year, start in (("old", 2023, 10), ("1", 2024, 45)):
        for _ in range(2):
            compact(site.lake, forget=range(99))
        for each in (twin, site):
            deliver(each, name, year, start, start + 30)
            ran = each.run(stages=STAGES)
        messages.append(ran["message"].iloc[-1])
        assert not differences(heads(site.lake), contents(twin.lake))
    assert messages == ["computed 2023; 1 unchanged", "computed 2024; 1 unchanged"]


def test_a_stage_that_was_out_of_date_stays_so(site):
    deliver(site, "late", 2024, 200, 220)
    site.run(stages="ingest")
    compact(site.lake)
    assert Snapshot(site.lake).outdated() == ["space"]
    assert site.run(stages="space")["message"].tolist() == ["computed 2024; 1 unchanged"]


def test_forgetting_frees_files_and_spares_the_other_runs(site):
    kept = {run: contents(site.lake, run) for run in (2, 6)}
    litter, foreign = (
        site.write(f"lake/ads/year=2024/run7-dead-{'0' * 32}.parquet", "x"),
        site.write("lake/ads/mine.parquet", "x"),
    )
    files = data_files(site)
    assert main(["compact", "--lake", str(site.lake), "--forget", "1", "3-99", "--dry-run"]) == 0
    assert data_files(site) == files
    gone = compact(site.lake, forget=[1, *range(3, 99)]).set_index("table")["deleted_files"]
    assert gone.sum() == len(files - data_files(site))
    assert gone["skill_pairs"] == 1
    assert (litter.exists(), foreign.exists()) == (False, True)
    compact(site.lake)
    assert not any(differences(contents(site.lake, run), tables) for run, tables in kept.items())
    assert DeltaTable(site.lake / "ads").count() == 130
    with pytest.raises(SkillshiftError, match="Run 4 can no longer be read"):
        site.rows("FROM ads", run=4)


def test_a_compaction_that_fails_or_is_refused_deletes_nothing(site, monkeypatch):
    before, files = contents(site.lake), data_files(site)
    with lock.locked(str(site.lake)), pytest.raises(SkillshiftError, match="Another run"):
        compact(site.lake)

    def record(lake, run):
        if run.status == "finished":
            raise OSError("No space left on device")
        history.record(lake, run)

    monkeypatch.setattr(transaction, "record", record)
    with pytest.raises(SkillshiftError, match="No space"):
        compact(site.lake, forget=range(99))
    assert files <= data_files(site)
    assert site.column("SELECT count(*) FROM ads", run=1) == [70]
    assert not differences(heads(site.lake), before)


def test_the_demo_stays_whole_and_up_to_date(demo, shop):
    shutil.copytree(demo, shop.lake)
    before, score = contents(shop.lake), skillshift.score(["Check routine records"], lake=shop.lake)
    for _ in range(2):
        compact(shop.lake, forget=range(99))
    assert skillshift.run(shop.lake / "_demo/project.toml").empty
    assert not differences(contents(shop.lake), before)
    assert skillshift.score(["Check routine records"], lake=shop.lake).equals(score)
