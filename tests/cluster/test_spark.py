"""A real standalone cluster, and a real Spark Connect server."""

import subprocess

import pytest

from comparing import PROJECT, STAGES, contents, differences, heads
from servers import connect_server, free_ports, kill, running, standalone, wait_for
from skillshift import SkillshiftError
from skillshift.lake.catalog import register
from skillshift.lake.compaction import compact
from skillshift.lake.engine import sessions
from skillshift.lake.engine.jars import fetch_jars
from workshop import ROOT, Workshop

STALL = """
import os, time
import pyarrow.parquet as pq

def write_table(rows, *given, real=pq.write_table, **named):
    real(rows, *given, **named)
    if "skill_a" in rows.column_names:
        try:
            os.symlink(os.getcwd(), os.environ["STALLED"])
        except FileExistsError:
            return
        time.sleep(3600)

pq.write_table = write_table
"""
"""The first task to write skill pairs says where it runs, and gets no further."""


def test_a_cluster_that_loses_a_worker_gives_the_tables_of_local_mode(local, nodes, all_in_tasks, tmp_path):
    (site, expected), lake, log, stalled = local, tmp_path / "lake", tmp_path / "driver.log", tmp_path / "stalled"
    hook = Workshop(tmp_path).write("stall/sitecustomize.py", STALL).parent
    with standalone(tmp_path, nodes | {"PYTHONPATH": str(hook), "STALLED": str(stalled)}) as (master, workers):
        line = [ROOT / "deploy/submit.sh", "run", site.project, "--master", master, "--executor-cores", 1]
        line += ["--conf", "spark.scheduler.minRegisteredResourcesRatio=1", "--total-executor-cores", 2]
        with running([*line, "--", *STAGES, "--lake", lake], log, nodes | all_in_tasks) as driver:
            wait_for(lambda: stalled.exists() or driver.poll() is not None, "a task to stall", 600)
            assert stalled.exists(), log.read_text()
            kill(workers["worker2" in stalled.resolve().parts])
            assert driver.wait(600) == 0, log.read_text()
    assert "Lost executor" in log.read_text()
    assert len(list(tmp_path.glob("worker?/*/*/environment/site/skillshift"))) == 2
    assert not differences(contents(lake), expected)
    assert not differences(heads(lake), expected)
    assert compact(lake).set_index("table").loc["skill_pairs", "deleted_files"] >= 1  # What the lost task wrote.


def test_spark_connect_gives_the_tables_of_local_mode(local, nodes, all_in_tasks, tmp_path):
    (site, expected), own = local, Workshop(tmp_path)
    python = {"PYSPARK_PYTHON": f"{nodes['SKILLSHIFT_BUILD']}/environment/python"}
    delta = [f"--conf={name}={value}" for name, value in sessions._DELTA.items()]
    delta += [f"--driver-class-path={':'.join(map(str, fetch_jars(s3=False)))}", f"--conf=spark.sql.warehouse.dir={tmp_path}/catalog"]  # fmt: skip
    with connect_server(tmp_path, nodes | python, "a-secret-token", *delta) as address:
        own.project = site.write("connect.toml", f'remote = "{address}"\n{PROJECT}')
        own.run(stages=STAGES, lake=own.lake)
        register("labour", "skill_pairs", lake=own.lake, remote=address)
        assert sessions.remote_session(address).table("labour.skill_pairs").count() == len(expected["skill_pairs"])
        sessions.remote_session(address).stop()
    assert "Finished task" in (tmp_path / "connect.log").read_text()
    assert not differences(contents(own.lake), expected)
    assert "secret" not in str(own.rows("FROM runs"))


def test_a_connect_server_that_is_not_there(monkeypatch):
    monkeypatch.setattr(sessions, "_CONNECT_SECONDS", 0.2)
    [port] = free_ports(1)
    with pytest.raises(SkillshiftError, match=rf"^No Spark Connect server answers at localhost:{port}\.$"):
        sessions.remote_session(f"sc://localhost:{port}/;token=secret")
    with pytest.raises(SkillshiftError, match="must look like sc://"):
        sessions.remote_session("spark://localhost:7077")


@pytest.mark.parametrize(
    ("master", "settings", "shipped"),
    [("spark://host:7077", "standalone", True), ("yarn", "yarn", True), ("k8s://host", "kubernetes", False)],
)
def test_what_is_submitted_to_each_kind_of_cluster(tmp_path, master, settings, shipped):
    """spark-submit is a stand-in that prints its arguments."""
    site = Workshop(tmp_path)
    site.write("spark-submit", '#!/bin/sh\nprintf "%s\\n" "$@"').chmod(0o755)
    for name in ("environment.tar.gz", "environment/cache/jars/a.jar", "environment/cache/jars/b.jar"):
        site.write(name, "")
    line = [ROOT / "deploy/submit.sh", "space", "my project.toml", "--master", master, "--", "--force"]
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "SKILLSHIFT_BUILD": str(tmp_path)}
    given = subprocess.run(line, env=environment, capture_output=True, text=True, check=True).stdout.splitlines()
    assert given[-5:] == ["--master", master, f"{ROOT}/jobs/space.py", "my project.toml", "--force"]
    assert given[given.index("--extra-properties-file") + 1] == f"{ROOT}/deploy/{settings}.conf"
    assert given[given.index("--jars") + 1] == ",".join(f"{tmp_path}/environment/cache/jars/{n}.jar" for n in "ab")
    assert ("--archives" in given) == shipped
