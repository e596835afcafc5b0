import logging
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import skillshift
from skillshift.lake.engine import sessions
from skillshift.messages import log
from workshop import Workshop, without_spark

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")
log.setLevel(logging.INFO)


@pytest.fixture
def shop(tmp_path):
    """A project folder whose tasks run in this process, one after another."""
    with without_spark():
        yield Workshop(tmp_path)


@pytest.fixture(scope="session")
def spark():
    """The one local session of the suite, with delta-spark."""
    return sessions.spark_session({}, delta=True)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    lake = tmp_path_factory.mktemp("demo") / "lake"
    with without_spark():
        skillshift.run_demo(lake)
    return lake


@pytest.fixture(scope="session")
def real_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.exists():
        pytest.skip("the real data is not in ../shared/data")
    return folder
