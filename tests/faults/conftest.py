import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from comparing import PROJECT, STAGES, contents, deliver, differences, heads
from workshop import ROOT, Workshop, without_spark


@dataclass
class Story:
    """A project with work to do, and the lake as an undisturbed run leaves it: before, after `ingest`, after `space`."""

    start: Path
    states: list

    def copy(self, folder):
        return Workshop(shutil.copytree(self.start, folder))

    def stage_seen(self, site):
        """Which whole result the readers see."""
        seen = contents(site.lake)
        [number] = [number for number, state in enumerate(self.states) if not differences(seen, state)]
        return number

    def assert_rerun_mends(self, site):
        with without_spark():
            site.run(stages=STAGES)
        assert not differences(contents(site.lake), self.states[-1])
        assert not differences(heads(site.lake), self.states[-1])


def told(site, folder):
    story = Story(shutil.copytree(site.folder, folder), [contents(site.lake)])
    for stage in STAGES:
        site.run(stages=stage)
        story.states.append(contents(site.lake))
    return story


@pytest.fixture(scope="session")
def stories(tmp_path_factory):
    """A first run; and a later one, in which a file is replaced, and another adds a year and repeats some ads."""
    folder = tmp_path_factory.mktemp("stories")
    site = Workshop(folder / "site")
    site.write("project.toml", PROJECT)
    deliver(site, "a", 2022, 0, 40)
    deliver(site, "b", 2023, 0, 40)
    with without_spark():
        first = told(site, folder / "first")
        deliver(site, "b", 2023, 20, 70)
        deliver(site, "c", 2023, 60, 80)
        deliver(site, "d", 2024, 0, 40)
        return {"first": first, "later": told(site, folder / "later")}


@pytest.fixture(scope="session")
def victims():
    """Start runs at once, each as (project, the moment at which it is killed), and wait for them."""
    line = [sys.executable, Path(__file__).with_name("victim.py")]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as server:

        def start(*runs):
            print(json.dumps([(str(project), moment) for project, moment in runs]), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        yield start
