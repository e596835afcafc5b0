import os

import pytest

from comparing import PROJECT, STAGES, contents, deliver
from servers import KEY, SECRET, build, free_ports, node, seaweedfs
from skillshift.ingest.ads import sizes
from workshop import Workshop, without_spark

# Set before any test starts a process. Whatever is not handed the right keys then gets a refusal from our own server,
# and never turns to Amazon, a profile or a machine's role.
[S3_PORT] = free_ports(1)
for name in [name for name in os.environ if name.startswith("AWS_")]:
    del os.environ[name]
os.environ |= {
    "AWS_ENDPOINT_URL": f"http://127.0.0.1:{S3_PORT}",
    "AWS_REGION": "us-east-1",
    "AWS_ACCESS_KEY_ID": "AKIAWRONGKEY",
    "AWS_SECRET_ACCESS_KEY": "wrong-secret",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}
_SIZES = ("SMALL_FILES", "SMALL_CHECKSUMS", "SMALL_ROWS")


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    with seaweedfs(tmp_path_factory.mktemp("seaweedfs"), S3_PORT) as store:
        yield store


@pytest.fixture
def s3(s3_server, monkeypatch):
    """The server, with its keys in this process's environment."""
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    return s3_server


@pytest.fixture
def all_in_tasks(monkeypatch, tmp_path):
    """Even the smallest work goes to the engine: here, and in a driver that has the environment which this gives."""
    for name in _SIZES:
        monkeypatch.setattr(sizes, name, -1)
    (tmp_path / "hook").mkdir()
    (tmp_path / "hook/sitecustomize.py").write_text(
        "from skillshift.ingest.ads import sizes\n" + "".join(f"sizes.{name} = -1\n" for name in _SIZES)
    )
    return {"PYTHONPATH": str(tmp_path / "hook")}


@pytest.fixture(scope="session")
def local(tmp_path_factory):
    """A project of three years, with copies among its ads, and its tables from tasks that ran in this process."""
    site = Workshop(tmp_path_factory.mktemp("local"))
    for name, year, start in (("a", 2022, 0), ("b", 2023, 0), ("c", 2024, 0), ("d", 2024, 150)):
        deliver(site, name, year, start, start + 200)
    with without_spark():
        site.run(PROJECT, STAGES)
    return site, contents(site.lake)


@pytest.fixture(scope="session")
def nodes(tmp_path_factory, local):
    """The environment of machines that have skillshift's libraries, and get its code from deploy/build.sh."""
    folder = tmp_path_factory.mktemp("nodes")
    return node(folder, libraries=True) | {"SKILLSHIFT_BUILD": str(build(folder / "dist", "--code-only"))}
