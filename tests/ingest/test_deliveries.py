"""Files that arrive, change and disappear."""

import functools
import hashlib
import http.server
import os
import tempfile
import threading

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillshift import SkillshiftError
from skillshift.ingest.ads import sizes
from workshop import Workshop, ad, assert_same_tables, without_spark

PROJECT = '[ads]\npath = "ads"\n[space]\nmin_skill_ads = 1'


def month(shop, when, *skills):
    shop.write(f"ads/{when}.jsonl", [ad(f"{when}/{n}", names, when, occupation="1") for n, names in enumerate(skills)])


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_running_twice_changes_nothing(shop):
    month(shop, "2023-01", "ab", "bc")
    assert list(shop.run(PROJECT)["stage"])[:2] == ["ingest", "space"]
    before = contents(shop.lake)
    assert shop.run().empty
    assert contents(shop.lake) == before
    os.utime(shop.folder / "ads/2023-01.jsonl", (1, 1))
    assert [message[-12:] for message in shop.run()["message"]] == ["(0 read now)"]
    assert list(shop.run(force=True)["stage"])[:2] == ["ingest", "space"]


def test_a_new_month_recomputes_one_year_and_keeps_ids(shop, tmp_path):
    month(shop, "2023-01", "mn", "no", "op")
    month(shop, "2024-01", "mn", "op")
    shop.run(PROJECT)
    ids, old_year = (
        shop.rows("SELECT skill_id, lower(skill) FROM skills"),
        contents(shop.lake / "skill_pairs/year=2023"),
    )
    month(shop, "2024-02", "aM", "bM", "cM")
    assert list(shop.run()["message"])[1] == "computed 2024; 1 unchanged"
    assert contents(shop.lake / "skill_pairs/year=2023") == old_year
    assert set(ids) < set(shop.rows("SELECT skill_id, lower(skill) FROM skills"))
    assert shop.column(
        "SELECT neighbour FROM skill_neighbours WHERE year = 2023 AND skill = 'n' AND neighbour ILIKE 'm'"
    ) == ["M"]
    shop.run(lake=tmp_path / "fresh")
    assert_same_tables(shop.lake, tmp_path / "fresh")


def test_a_missing_file_keeps_its_ads_until_pruned(shop, capsys):
    month(shop, "2023-01", "ab")
    month(shop, "2024-01", "ab")
    shop.run(PROJECT)
    (shop.folder / "ads/2023-01.jsonl").unlink()
    shop.run(force=True)
    assert "--prune" in capsys.readouterr().err
    assert shop.column("SELECT year FROM year_summary ORDER BY 1") == [2023, 2024]
    with pytest.raises(SkillshiftError, match=r"2023-01.*new \[ads\] settings cannot be applied"):
        shop.ingest("ads", 'pay_period = "hour"')
    shop.run(PROJECT, prune=True)
    assert shop.column("SELECT year FROM year_summary") == shop.column("SELECT year FROM ads") == [2024]


def test_without_ids_only_identical_files_are_copies(shop):
    for name, rows in {"a": "2024,a;b\n" * 2, "b": "2024,a;b\n" * 2, "c": "2024,a;b\n"}.items():
        shop.write(f"ads/{name}.csv", "posted_date,skills\n" + rows)
    shop.ingest("ads")
    assert shop.counts() == (5, 3, 0, 2, 0)


def test_ids_that_start_again_in_each_file_are_not_taken_for_copies(shop):
    for when, skills in (("2024-01", "ab"), ("2024-02", "cd")):
        shop.write(f"ads/{when}.jsonl", [ad(n, skills, when) for n in range(30)])
    with pytest.raises(SkillshiftError, match=r"ad_id = \[\]"):
        shop.ingest("ads")
    shop.ingest("ads", "columns = { ad_id = [] }")
    assert shop.counts() == (60, 60, 0, 0, 0)


ROWS = st.lists(
    st.tuples(st.integers(0, 5), st.sampled_from(["2023-12-31", "2024-01-01", "2024-06-01"])), min_size=1, max_size=6
)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.none() | ROWS), min_size=3, max_size=5), st.sampled_from([80, 0]))
def test_the_stated_rule_holds_whatever_the_history(steps, others):
    with tempfile.TemporaryDirectory() as folder, without_spark():
        shop, files = Workshop(folder), {}
        base = [(n, "2024-01-01") for n in (0, *range(100, 100 + others))]  # Among many, only likely copies are listed.
        for step, (name, rows) in enumerate([("base", base), *steps]):
            if rows:
                files[name] = [ad(n, ["all", f"{step}.{row}"], date) for row, (n, date) in enumerate(rows)]
                shop.write(f"ads/{name}.jsonl", files[name])
            elif files.pop(name, None):
                (shop.folder / f"ads/{name}.jsonl").unlink()
            shop.ingest("ads", prune=True)
            copies = [each for name in sorted(files) for each in files[name]]
            winners = {
                each["ad_id"]: each for each in sorted(copies, key=lambda each: each["posted_date"], reverse=True)
            }
            assert shop.skills_by_ad() == {key: sorted(each["skills"]) for key, each in winners.items()}
            assert shop.counts() == (len(copies), len(winners), 0, len(copies) - len(winners), 0)


def test_a_large_parquet_file_is_read_in_parts(shop, monkeypatch):
    monkeypatch.setattr(sizes, "PART_ROWS", 3)
    dates = ["1/2/2024"] * 8 + ["never", "25/2/2024"]
    table = pa.table({"posted_date": dates, "skills": ["a;b"] * 10})
    pq.write_table(table, shop.folder / "ads.parquet", row_group_size=2)
    shop.ingest("ads.parquet")
    assert shop.rows("SELECT row, month FROM ads ORDER BY 1") == [(n, 2) for n in (*range(1, 9), 10)]
    assert shop.column("SELECT row FROM rejected_rows") == [9]


def test_a_url(shop, monkeypatch):
    monkeypatch.setenv("SKILLSHIFT_CACHE", str(shop.folder / "cache"))
    checksum = hashlib.sha256(shop.write("site/ads.jsonl", [ad(1, "ab")]).read_bytes()).hexdigest()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=shop.folder / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/ads.jsonl"
        with pytest.raises(SkillshiftError, match="does not have the checksum"):
            shop.ingest(url, f'sha256 = "{"0" * 64}"')
        with pytest.raises(SkillshiftError, match="HTTP 404"):
            shop.ingest(url + "x")
        shop.ingest(f"{url}?token=secret", f'sha256 = "{checksum}"')
        server.shutdown()
    assert shop.run(stages="ingest").empty
    assert shop.column("SELECT file FROM ads") == [url]
