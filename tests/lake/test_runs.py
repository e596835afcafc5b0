"""Never half a stage, and one run at a time."""

import dataclasses

import pytest
from deltalake import DeltaTable

from comparing import STAGES
from skillshift import SkillshiftError
from skillshift.lake import history, lock, transaction
from skillshift.lake.snapshot import Snapshot
from workshop import ad

PROJECT = '[ads]\npath = "ads"\n[space]\nmin_skill_ads = 1\n'


def head_rows(shop, name):
    return DeltaTable(shop.lake / name).count()


@pytest.fixture
def grown(shop):
    """A finished lake, and a second file that it has not read."""
    shop.write("ads/a.jsonl", [ad(1, "ab", shift="day"), ad(2, "cd", shift="day")])
    shop.run(PROJECT, STAGES)
    shop.write("ads/b.jsonl", [ad(3, "ef", shift="day")])
    return shop


def test_a_stage_that_is_cut_off_between_commits_is_not_seen_and_is_undone(grown, monkeypatch, capsys):
    def record(lake, run):
        if run.stage == "space":
            raise KeyboardInterrupt
        history.record(lake, run)

    def recover(snapshot, real=transaction.recover):
        if len(snapshot.runs) == 3:
            raise OSError("The lake is out of reach")
        real(snapshot)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(transaction, "record", record)
        patch.setattr(transaction, "recover", recover)
        grown.run(stages=STAGES)
    assert head_rows(grown, "skill_pairs") == 3
    assert grown.column("SELECT count(*) FROM skill_pairs") == [2]
    assert "`space` are older than their inputs" in capsys.readouterr().err
    grown.run(stages="ingest")
    assert head_rows(grown, "skill_pairs") == 2
    grown.run(stages=STAGES)
    assert grown.column("SELECT count(*) FROM skill_pairs") == [3] == [head_rows(grown, "skill_pairs")]


def test_a_handled_failure_restores_rows_and_columns(grown, monkeypatch):
    def record(lake, run):
        if run.status == "finished":
            raise OSError("No space left on device")
        history.record(lake, run)

    with monkeypatch.context() as patch, pytest.raises(SkillshiftError, match="No space"):  # noqa: PT012
        patch.setattr(transaction, "record", record)
        grown.run(PROJECT + 'dimensions = ["shift"]')
    assert head_rows(grown, "ads") == 2
    assert "shift" not in [field.name for field in DeltaTable(grown.lake / "ads").schema().fields]
    assert grown.column("SELECT status FROM runs ORDER BY run_id") == ["finished", "finished", "failed"]
    grown.run(stages=STAGES)
    assert grown.column("SELECT shift FROM ads") == ["day"] * 3


def test_an_earlier_run_can_be_read_again(grown):
    grown.run(stages=STAGES)
    assert [grown.column("SELECT count(*) FROM skill_pairs", run=run) for run in (2, 3, 4)] == [[2], [2], [3]]
    with pytest.raises(SkillshiftError, match="no finished run 9"):
        grown.column("SELECT 1", run=9)


def test_a_second_run_is_refused(grown):
    with lock.locked(str(grown.lake)), pytest.raises(SkillshiftError, match="Another run is writing"):
        grown.run(stages=STAGES)
    assert len(grown.run(stages=STAGES)) == 2


def test_a_lock_from_another_machine_needs_a_decision(grown, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(lock.socket, "gethostname", lambda: "elsewhere")
        stale = lock.locked(str(grown.lake))
        stale.__enter__()
    with pytest.raises(SkillshiftError, match=r"on elsewhere.*--unlock"):
        grown.run(stages=STAGES)
    assert len(grown.run(stages=STAGES, unlock=True)) == 2


def test_of_two_runs_that_both_saw_a_free_lock_only_one_gets_it(grown, monkeypatch):
    seen = DeltaTable(grown.lake / "_lock")
    with lock.locked(str(grown.lake)):
        monkeypatch.setattr(lock.delta, "create", lambda *_: seen)
        with pytest.raises(SkillshiftError, match="Could not lock"):
            lock.locked(str(grown.lake)).__enter__()


def test_a_lake_of_a_later_format_is_refused(grown):
    last = Snapshot(grown.lake).runs[-1]
    history.record(str(grown.lake), dataclasses.replace(last, run_id=3, lake_format=history.LAKE_FORMAT + 1))
    with pytest.raises(SkillshiftError, match="Upgrade skillshift"):
        grown.run(stages=STAGES)


def test_a_lake_is_not_started_among_other_files(shop):
    shop.write("ads/a.jsonl", [ad(1, "ab")])
    with pytest.raises(SkillshiftError, match="already holds `ads`"):
        shop.run('lake = "."\n' + PROJECT)
