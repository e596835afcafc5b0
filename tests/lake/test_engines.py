"""The real engines."""

import shutil

import psutil
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

import skillshift
from skillshift import SkillshiftError
from skillshift.demo.ads import make_ads
from skillshift.demo.market import load_market
from skillshift.ingest.ads import sizes
from skillshift.lake.catalog import register, statements
from skillshift.lake.engine import jars
from skillshift.lake.engine.tasks import Engine, Tasks
from skillshift.lake.scratch import Scratch
from skillshift.lake.tables import ALL
from workshop import Workshop, ad, assert_same_tables, command, without_spark

PROJECT = '[ads]\npath = "ads"\n'


@pytest.fixture
def site(tmp_path, spark, monkeypatch):
    """A project folder in which even the smallest work goes to the engine."""
    monkeypatch.setattr("skillshift.space.stage.SMALL_UPDATE", -1)
    for name in ("SMALL_FILES", "SMALL_CHECKSUMS", "SMALL_ROWS", "SMALL_SEARCH"):
        monkeypatch.setattr(sizes, name, -1)
    return Workshop(tmp_path)


def deliver(site, name, year, count):
    site.write(f"ads/{name}.parquet", make_ads(load_market(), year, 1100).slice(0, count))


def reference(site):
    with without_spark():
        site.run(lake=site.folder / "reference")
    return site.folder / "reference"


def test_both_engines_give_the_same_tables_also_taking_turns(site):
    for engine, name, year, count in (("spark", "a", 2023, 900), ("sail", "b", 2024, 700), ("spark", "c", 2024, 1100)):
        deliver(site, name, year, count)
        site.run(PROJECT, engine=engine)
    site.run(engine="sail", lake=site.folder / "sail")
    assert site.counts() == (2700, 2000, 0, 700, 0)
    assert_same_tables(site.lake, site.folder / "sail")
    assert_same_tables(site.lake, reference(site))


def test_plain_spark_sql_reads_the_lake(demo, spark):
    for name in ("ads", "skill_pairs", "group_similarity", "runs"):
        table, frame = DeltaTable(demo / name), spark.sql(f"SELECT * FROM delta.`{demo / name}`")
        assert (table.protocol().min_reader_version, table.protocol().min_writer_version) == (1, 2)
        assert [field.metadata["comment"] for field in frame.schema] == [each.description for each in ALL[name].columns]
        key = [(column, "ascending") for column in ALL[name].key]
        ours = table.to_pyarrow_dataset().to_table().sort_by(key)
        assert frame.toArrow().sort_by(key).to_pydict() == ours.to_pydict()


@pytest.mark.parametrize("engine", ["spark", "sail"])
def test_a_delta_table_as_input(site, engine):
    source = site.folder / "source"
    write_deltalake(
        source, pa.Table.from_pylist([ad(1, "ab", region="N"), ad(2, "bc", region="S")]), partition_by="region"
    )
    project = f'engine = "{engine}"\n[ads]\npath = "source"'
    site.run(project, "ingest")
    assert site.run(stages="ingest").empty
    DeltaTable(source).delete("ad_id = '1'")
    site.run(stages="ingest")
    assert site.rows("SELECT ad_id, region FROM ads") == [("2", "S")]
    with pytest.raises(SkillshiftError, match="part of a Delta table"):
        site.ingest("source/*/*.parquet")


def test_a_catalog_table_as_input(site, spark):
    rows = spark.createDataFrame(
        [("1", "2024-01-01 00:00:00", "a"), ("1", "2024-01-01 00:00:00", "b")], "ad_id string, at string, skill string"
    )
    rows.selectExpr("ad_id", "timestamp(at) AS posted_date", "skill").repartition(2).createOrReplaceTempView("job_ads")
    site.run('[ads]\ntable = "job_ads"', "ingest")
    assert site.skills_by_ad() == {"1": ["a", "b"]}
    with pytest.raises(SkillshiftError, match=r"Spark cannot read no_ads.*cannot be found"):
        site.run('[ads]\ntable = "no_ads"', "ingest", prune=True)


@pytest.mark.parametrize("engine", ["spark", "sail"])
def test_failures_in_tasks_become_short_messages(site, engine):
    site.write("ads/cut.parquet", b"PAR1 and no more")
    with pytest.raises(SkillshiftError, match=r"^Cannot read ads/cut\.parquet"):
        site.run(PROJECT, engine=engine)
    tasks = Tasks(Engine(engine, None, {}, delta=False), Scratch(str(site.folder / "scratch")), "test")
    with pytest.raises(SkillshiftError, match=r"^Spark failed while counting: [^\n]*ValueError[^\n]*$"):
        tasks.map("counting", int, ["1", "x"])


def test_a_local_session_is_private(spark):
    assert spark.conf.get("spark.ui.enabled") == "false"
    assert spark.conf.get("spark.authenticate") == "true"
    ports = [
        c
        for child in psutil.Process().children(recursive=True)
        for c in child.net_connections()
        if c.status == "LISTEN"
    ]
    assert ports
    assert {port.laddr.ip for port in ports} <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


def test_tables_get_names_in_a_catalog(demo, spark, tmp_path):
    lake = shutil.copytree(demo, tmp_path / "o'neil's lake", ignore=shutil.ignore_patterns("_demo"))
    version = DeltaTable(lake / "ads").version()
    for _ in range(2):
        assert register("labour", ["ads", "skills"], lake=lake)["table"].tolist() == ["labour.ads", "labour.skills"]
    query = "SELECT year, count(*) AS ads FROM {}ads GROUP BY year ORDER BY year"
    ours = skillshift.sql(query.format(""), lake=lake).to_numpy().tolist()
    assert list(map(list, spark.sql(query.format("labour.")).collect())) == ours
    with pytest.raises(SkillshiftError, match=r"labour\.skills already names another table"):
        register("labour", "skills", lake=demo)
    spark.sql("DROP SCHEMA labour CASCADE")
    assert (DeltaTable(lake / "ads").version(), DeltaTable(lake / "ads").count()) == (version, sum(n for _, n in ours))


def test_registering_needs_a_catalog_that_lasts(demo):
    assert "no Spark session whose catalog would last" in command("register", "labour", "--lake", demo).stderr
    assert statements("main.labour", "runs", lake=demo) == [
        "CREATE SCHEMA IF NOT EXISTS `main`.`labour`",
        f"CREATE TABLE IF NOT EXISTS `main`.`labour`.`runs` USING delta LOCATION '{demo}/runs'",
    ]


def test_an_executor_with_another_release_is_refused(site, monkeypatch):
    monkeypatch.setattr("skillshift.lake.engine.tasks._release", lambda: "0.0.1")
    tasks = Tasks(Engine("spark", None, {}, delta=False), Scratch(str(site.folder / "scratch")), "test")
    with pytest.raises(SkillshiftError, match=r"The driver has skillshift 0\.0\.1, and an executor has"):
        tasks.map("counting", int, ["1"])


def test_no_java(tmp_path):
    site = Workshop(tmp_path)
    deliver(site, "a", 2024, 100)
    done = command("run", site.write("project.toml", PROJECT), PATH=str(tmp_path), JAVA_HOME="")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: Spark needs Java 17")


def test_no_way_to_the_jars(tmp_path, monkeypatch):
    def unreachable(*_):
        raise ConnectionError

    monkeypatch.setenv("SKILLSHIFT_CACHE", str(tmp_path))
    monkeypatch.setattr("pooch.retrieve", unreachable)
    with pytest.raises(SkillshiftError, match=r"Could not download .*delta-spark.*SKILLSHIFT_MAVEN"):
        jars.fetch_jars()
