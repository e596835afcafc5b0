"""Everything at once: a full build, nodes with a bare Python, no way to download, S3, raw ads, and every stage."""

import subprocess
import tomllib

import pandas as pd
import pyarrow as pa
import pyarrow.csv as pacsv
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake

from comparing import contents, differences
from servers import KEY, SECRET, build, node, running, standalone, web_server
from skillshift.demo.ads import make_ads
from skillshift.demo.market import YEARS, load_market
from skillshift.lake import storage
from skillshift.lake.snapshot import Snapshot
from skillshift.pipeline import STAGES
from workshop import ROOT, Workshop, without_spark

pytestmark = pytest.mark.slow
BUCKET = "s3://labour/bundle"


def raw_project(site, demo, s3):
    """The demo's project, with ads on S3 that have only a title and a text."""
    market = load_market()
    for file in (demo / "_demo").glob("*.csv"):
        site.write(file.name, file.read_bytes())
    for year in YEARS:
        ads = make_ads(market, year, 2000)
        texts = [f"<p>You will need {', '.join(skills)}.</p>" for skills in ads["skills"].to_pylist()]
        raw = ads.drop_columns(["skills", "occupation"]).rename_columns({"occupation_title": "title"})
        pq.write_table(raw.append_column("text", pa.array(texts)), f"labour/bundle/ads/{year}.parquet", filesystem=s3)
    site.write("terms.csv", pd.DataFrame({"skill": [*market.skills, *market.fashions]}).to_csv(index=False))
    site.write(
        "jobs.csv", "occupation,title\n" + "".join(f'{each.code},"{each.title}"\n' for each in market.occupations)
    )
    project = (demo / "_demo/project.toml").read_text().replace('lake = ".."', "")
    ads = tomllib.loads(project)["ads"]["path"]
    return project.replace(f'"{ads}"', f'"{BUCKET}/ads"\nextract = "terms.csv"\ncoding = "jobs.csv"')


def test_a_build_runs_every_stage_offline(demo, s3, all_in_tasks, tmp_path):
    site, lake = Workshop(tmp_path / "site"), f"{BUCKET}/lake"
    project = raw_project(site, demo, s3)
    with without_spark():
        assert site.run(project)["stage"].tolist() == list(STAGES)

    # One input becomes a public file, and another a Delta table, which Spark itself must read from S3.
    rows = pacsv.read_csv(site.folder / "synthetic-profiles.csv")
    write_deltalake(f"{BUCKET}/profiles", rows, storage_options=storage.delta_options(BUCKET))
    with web_server(site.folder) as public:
        project = project.replace('"synthetic-education', f'"{public}/synthetic-education')
        site.write("project.toml", project.replace('"synthetic-profiles.csv"', f'"{BUCKET}/profiles"'))
        built = build(tmp_path / "dist", "--s3", site.project)

    bare, log = node(tmp_path, libraries=False), tmp_path / "driver.log"
    keyless = bare | {"AWS_ACCESS_KEY_ID": "AKIAWRONGKEY", "AWS_SECRET_ACCESS_KEY": "wrong-secret"}
    driver = bare | all_in_tasks | {"SKILLSHIFT_BUILD": str(built)}
    with standalone(tmp_path, keyless) as (master, _):
        line = [ROOT / "deploy/submit.sh", "run", site.project, "--master", master, "--executor-cores", 1]
        line += ["--conf", "spark.eventLog.enabled=true", "--conf", f"spark.eventLog.dir={tmp_path}"]
        line += ["--conf", "spark.eventLog.compress=false", "--", "--lake", lake]
        with running(line, log, driver) as job:
            assert job.wait(1500) == 0, log.read_text()
    assert list(Snapshot(lake).latest) == list(STAGES)
    ours, theirs = contents(lake), contents(site.lake)
    moved = {"input_files.file", "input_files.checksum", "input_files.details"}
    # Trained models differ in their last digits with the number of threads.
    assert set(differences(ours, theirs, within=1e-3)) <= {*moved, "automation_models.content"}
    untrained = [name for stage in ("space", "adoption") for name in Snapshot(lake).latest[stage].versions_written]
    assert not differences(*({name: each[name] for name in ("ads", *untrained)} for each in (ours, theirs)))
    logs = [*tmp_path.glob("*.log"), *tmp_path.glob("worker?/*/*/std*"), *tmp_path.glob("eventlog*/events*")]
    assert len(logs) == 4 + 4 + 1
    assert not [file for file in logs if KEY in file.read_text() or SECRET in file.read_text()]

    line = [ROOT / "deploy/submit.sh", "register", "labour", "--master", "local[1]", "--", "skills", "--lake", lake]
    done = subprocess.run(line, env=driver, cwd=tmp_path, capture_output=True, text=True)
    assert "labour.skills  s3a://labour/bundle/lake/skills" in done.stdout, done.stdout + done.stderr

    # The same build serves a lone machine that has only Python and Java.
    line = [
        built / "environment/python",
        "-m",
        "skillshift",
        "run",
        site.project,
        "ingest",
        "--lake",
        tmp_path / "lone",
    ]
    lone = {name: value for name, value in bare.items() if not name.startswith("SPARK")}
    done = subprocess.run(line, env=lone, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert contents(tmp_path / "lone")["profiles"].equals(contents(site.lake)["profiles"])
