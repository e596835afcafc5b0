"""A lake and inputs on a real S3 server."""

import gzip

import pyarrow as pa
import pyarrow.fs as pafs
import pytest
from deltalake import write_deltalake

import skillshift
from comparing import PROJECT, STAGES, contents, differences
from servers import KEY, SECRET
from skillshift import SkillshiftError
from skillshift.lake import delta, lock, storage
from skillshift.lake import s3 as access
from skillshift.lake.compaction import compact
from workshop import Workshop, ad


def objects(s3, folder):
    return [each.path for each in s3.get_file_info(pafs.FileSelector(folder, recursive=True)) if each.is_file]


def put(s3, path, content):
    with s3.open_output_stream(path, compression=None) as file:
        file.write(content)


def test_tasks_with_the_driver_s_keys_give_the_tables_of_a_local_lake(spark, s3, local, all_in_tasks, tmp_path, capfd):
    """The Spark session was started with the wrong keys."""
    (source, expected), site = local, Workshop(tmp_path)
    site.lake = "s3://labour/one/lake"
    for file in (source.folder / "ads").iterdir():
        put(s3, f"labour/one/ads/{file.name}", file.read_bytes())
    project = f'lake = "{site.lake}"\n' + PROJECT.replace('"ads"', '"s3a://labour/one/ads/*.parquet"')
    site.run(project, "ingest")
    site.run(stages="space", engine="sail")
    assert site.run(stages=STAGES).empty
    for _ in range(2):
        deleted = compact(site.lake, forget=[1])["deleted_files"].sum()
    assert deleted
    assert not differences(contents(site.lake), expected, ignore=["file"])
    assert site.column("SELECT count(*) FROM ads WHERE year = 2024") == [350]

    stored = [s3.open_input_file(path).read() for path in objects(s3, "labour/one/lake") if path.endswith(".json")]
    shown = f"{capfd.readouterr()}{site.rows('FROM runs')}{spark.conf.getAll}{stored}"
    assert KEY not in shown
    assert SECRET not in shown
    assert not [path for path in objects(s3, "labour/one/lake") if "_scratch" in path]


def test_folders_and_packed_files_as_inputs(s3, shop):
    put(s3, "labour/two/ads/region=North/a b.csv.gz", gzip.compress(b"ad_id,posted_date,skills\n1,2024,a;b\n"))
    put(s3, "labour/two/ads/_SUCCESS", b"")
    shop.ingest("s3://labour/two/ads")
    assert shop.rows("SELECT ad_id, region FROM ads") == [("1", "North")]
    with pytest.raises(SkillshiftError, match="No data file matches"):
        shop.ingest("s3://labour/two/*.csv")


def test_sail_reads_a_delta_table(s3, tmp_path):
    source, site = "s3://labour/three/source", Workshop(tmp_path)
    write_deltalake(source, pa.Table.from_pylist([ad(1, "ab")]), storage_options=storage.delta_options(source))
    site.lake = "s3://labour/three/lake"
    site.ingest(source, lake=site.lake, engine="sail")
    assert site.skills_by_ad() == {"1": ["a", "b"]}


def test_of_two_runs_that_both_saw_a_free_lock_only_one_gets_it(s3, monkeypatch):
    lake = "s3://labour/four"
    with lock.locked(lake), pytest.raises(SkillshiftError, match="Another run is writing"):
        lock.locked(lake).__enter__()
    seen = delta.open_log(f"{lake}/_lock")
    with lock.locked(lake), monkeypatch.context() as patch:
        patch.setattr(lock.delta, "create", lambda *_: seen)
        with pytest.raises(SkillshiftError, match="another run has just started"):
            lock.locked(lake).__enter__()
    assert lock.is_free(lake)


def test_wrong_keys_are_named_and_not_shown(s3, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET[::-1])
    with pytest.raises(SkillshiftError, match=r"^Cannot reach s3://labour/five.*Check AWS_ACCESS_KEY_ID") as caught:
        skillshift.sql("FROM ads", lake="s3://labour/five")
    assert KEY not in str(caught.value)
    assert access.without_keys(f"<AWSAccessKeyId>{KEY}</AWSAccessKeyId>") == "<AWSAccessKeyId>***</AWSAccessKeyId>"
    assert KEY not in repr(access.access())


def test_keys_in_an_address_are_refused(shop):
    with pytest.raises(SkillshiftError, match="must not hold keys") as caught:
        shop.ingest(f"s3://{KEY}:{SECRET}@labour/ads")
    assert SECRET not in str(caught.value)
    assert not shop.lake.exists()
