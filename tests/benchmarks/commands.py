"""Every stage and command, each in a process of its own.

usage: python tests/benchmarks/commands.py PROJECT ... [--downloads DIR] [--engine ENGINE] [--folder DIR]

A PROJECT is a project file, `demo`, or `big`: eight million synthetic ads with 100,000 synthetic moves.
Each gets a new lake and no cached embeddings. A stage's time is its own, without the start of its process.
"""

import argparse
import os
import shutil
import statistics
import sys
from pathlib import Path

import scale
from measure import measure

import skillshift
from skillshift.lake.cache import cache_folder
from skillshift.messages import quietly

PRODUCT = (sys.executable, "-m", "skillshift")


def questions(lake):
    """The commands that a lake can answer, asked about its largest skill and occupations."""
    sizes = skillshift.tables(lake=lake).set_index("table")["rows"]

    def first(query):
        return list(skillshift.sql(query, lake=lake).iloc[:2, 0])

    yield "tables", ["tables"]
    yield "sql", ["sql", f"SELECT count(*), max(COLUMNS(*)) FROM {sizes.idxmax()}"]
    if sizes.get("skill_demand"):
        yield "similar", ["similar", first("SELECT skill FROM skill_demand JOIN skills USING (skill_id) ORDER BY effective_ads DESC")[0]]  # fmt: skip
    if sizes.get("occupation_map"):
        codes = first("SELECT occupation FROM occupation_map ORDER BY thin, occupation")
        yield "recommend", ["recommend", codes[0]]
        yield "gap", ["gap", *codes]
    if sizes.get("automation_scorers"):
        yield "score", ["score", "Reconcile the invoices of {} suppliers"]


def time_project(name, given):
    lake = (given.folder / "lakes" / Path(name).stem).absolute()
    shutil.rmtree(lake, ignore_errors=True)
    shutil.rmtree(cache_folder("texts"), ignore_errors=True)
    project = scale.with_moves(scale.plain(given.folder, 8_002_780)) / "project.toml" if name == "big" else name
    line = ["demo"] if name == "demo" else ["run", project, *(["--downloads", given.downloads] if given.downloads else [])]  # fmt: skip

    def report(what, *arguments, times=1):
        results = [
            measure(*PRODUCT, *(str(each).replace("{}", str(number)) for each in arguments), "--lake", lake)
            for number in range(times)
        ]
        seconds = statistics.median(each.seconds for each in results)
        print(f"{name:24} {what:16} {seconds:7.1f} s {results[0].peak_gb:5.1f} GB", flush=True)

    report(line[0], *line, "--engine", given.engine)
    for stage, seconds in skillshift.sql("SELECT stage, seconds FROM runs ORDER BY run_id", lake=lake).to_numpy():
        print(f"{name:24}   {stage:14} {seconds:7.1f} s")
    report("again", *line)
    for what, arguments in questions(lake):
        report(what, *arguments, times=3)
    report("explore", "explore", "--out", lake / "explorer.html")
    report("export", "export", "--out", lake / "_export")
    shutil.rmtree(lake / "_export")
    report("compact", "compact")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", metavar="PROJECT")
    parser.add_argument("--downloads")
    parser.add_argument("--engine", choices=["spark", "sail"], default="spark")
    parser.add_argument("--folder", type=Path, default=Path("benchmark"))
    given = parser.parse_args()
    os.environ["SKILLSHIFT_CACHE"] = str((given.folder / "cache").absolute())
    print(f"--help {statistics.median(measure(*PRODUCT, '--help').seconds for _ in range(3)):.2f} s")
    for name in given.projects:
        time_project(name, given)


if __name__ == "__main__":
    with quietly():
        main()
