"""What `skillshift fetch` has got is enough for a run that downloads nothing."""

import subprocess
import sys

import pytest

from servers import web_server
from skillshift import SkillshiftError
from skillshift.offline import fetch
from workshop import command


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSHIFT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_public_files(shop, cache, monkeypatch):
    monkeypatch.setattr("skillshift.lake.engine.jars.fetch_jars", lambda s3: [])
    shop.write("public/jobs.csv", "occupation,salary\n1,10\n")
    shop.write("public/codes.csv", "from,to\n1,2\n")
    with web_server(shop.folder / "public") as site:
        project = f'[occupations]\npath = "{site}/jobs.csv"\ncrosswalk = "{site}/codes.csv"'
        assert fetch([shop.write("project.toml", project)])["name"].tolist() == [
            f"{site}/jobs.csv",
            f"{site}/codes.csv",
        ]
    monkeypatch.setenv("SKILLSHIFT_OFFLINE", "1")
    shop.run(stages="ingest")
    assert shop.rows("SELECT occupation, salary FROM occupations") == [("2", 10)]
    with pytest.raises(SkillshiftError, match=r"`skillshift fetch` has not got .*other\.csv"):
        shop.run(project.replace("jobs", "other"))


@pytest.mark.slow
def test_jars_and_models(shop, cache):
    shop.write("project.toml", '[ads]\npath = "ads"\nextract = { path = "terms.csv", matcher = "semantic" }')
    done = command("fetch", shop.project, HF_HUB_CACHE=str(cache / "models"))
    assert (done.stdout.count(".jar"), done.stdout.count("MiniLM")) == (7, 1), done.stderr
    program = "from skillshift.text import encoders, pretrained; print(encoders.embed(['a'], pretrained.MINILM).shape)"
    offline = {"HF_HUB_CACHE": str(cache / "models"), "HF_HUB_OFFLINE": "1"}
    assert subprocess.check_output([sys.executable, "-c", program], env=offline, text=True) == "(1, 384)\n"
