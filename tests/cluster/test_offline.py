"""What `skillshift fetch` has got is enough for a run that downloads nothing."""

import subprocess
import sys

import pytest

from servers import web_server
from skillshift import SkillshiftError
from skillshift.offline import fetch
from workshop import command

OF_OCCUPATIONS = '[[labels]]\npath = "jobs.csv"\nof = "occupations"'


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


def test_a_file_without_a_checksum_is_fetched_once_a_run_and_read_when_it_changes(shop, cache, capsys):
    shop.write("public/jobs.csv", "occupation,salary\n1,10\n")
    with web_server(shop.folder / "public") as site:
        shop.run(f'[occupations]\npath = "{site}/jobs.csv"')
        assert capsys.readouterr().err.count("GET /jobs.csv") == 1
        assert shop.run().empty
        shop.write("public/jobs.csv", "occupation,salary\n1,20\n")
        shop.run()
    assert shop.column("SELECT salary FROM occupations") == [20]


def test_a_list_among_several_urls_is_known_by_its_decoded_name(shop, cache):
    shop.write("public/Technology Skills.txt", "Example\tCommodity Title\tHot Technology\nPython\tLanguages\tY\n")
    shop.write("public/Other.txt", "a\n1\n")
    shop.write("ads.csv", "posted_date,text\n2024,We use Python\n")
    with web_server(shop.folder / "public") as site:
        paths = f'["{site}/Technology%20Skills.txt", "{site}/Other.txt"]'
        shop.ingest("ads.csv", f'extract = {{ layout = "onet", path = {paths} }}')
    assert shop.column("SELECT skill FROM skills") == ["Python"]


@pytest.mark.parametrize(
    ("settings", "models"),
    [
        ("", ["all-MiniLM-L6-v2"]),
        ('model = "default:words"', []),
        ('model = "default:public"', []),
        (f'model = "default:words"\n{OF_OCCUPATIONS}', ["all-MiniLM-L6-v2"]),
        (f'model = "default:words"\n{OF_OCCUPATIONS}\n[profiles]\npath = "ratings.csv"', []),
        ('model = "transformer"\ncompare = "heuristic"', ["bert-base-uncased", "flan-t5-base"]),
    ],
)
def test_the_models_that_a_run_would_download(shop, monkeypatch, settings, models):
    monkeypatch.setattr("skillshift.lake.engine.jars.fetch_jars", lambda s3: [])
    monkeypatch.setattr("skillshift.text.pretrained.load", lambda kind, name: None)
    shop.write("public/config.json", "{}")
    project = shop.write("project.toml", f'[[labels]]\npath = "labels.csv"\n[automation.tasks]\n{settings}')
    assert [name.rpartition("/")[2] for name in fetch([project])["name"]] == models
