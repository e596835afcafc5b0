"""From raw files of synthetic ads to the finished tables of `ingest` and `space`.

usage: python tests/benchmarks/space.py [FOLDER] [--ads N] [--part PART ...] [--engine ENGINE ...]

peers    beside the two programs in peers/
month    adding one month to a lake that has the rest
shapes   the same ads in one year, with 30 of 35,000 skills each, and as Lightcast's CSV
tenfold  ten times the ads
"""

import argparse
import shutil
import statistics
import sys
from functools import cache
from pathlib import Path

import scale
from agreement import largest_differences
from measure import measure

import skillshift
from skillshift.messages import quietly

PEERS = Path(__file__).parent / "peers"
PRODUCT = (sys.executable, "-m", "skillshift")
SESSION = (
    "from skillshift.lake.engine.tasks import Engine; Engine({!r}, None, {{}}, delta=False).session.range(1).collect()"
)


def report(name, result):
    print(f"{name:44} {result.seconds:7.1f} s {result.peak_gb:5.1f} GB", end="")
    print(
        f", driver {result.driver_gb:.1f} GB, scratch {result.watched_gb:.1f} GB" if result.watched_gb else "",
        flush=True,
    )
    return result


def update(folder, engine):
    line = (*PRODUCT, "run", folder / "project.toml", "ingest", "space", "--engine", engine)
    return measure(*line, watch=folder / "lake/_scratch")


@cache
def product(folder, engine):
    shutil.rmtree(folder / "lake", ignore_errors=True)
    return report(f"skillshift on {engine}, {folder.name}", update(folder, engine))


def peers(folder, engines):
    for engine in engines:
        peer = {"spark": "textbook_spark", "sail": "single_machine"}[engine]
        theirs = report(peer, measure(sys.executable, PEERS / f"{peer}.py", folder / "ads", folder / peer))
        print(f"  {theirs.seconds / product(folder, engine).seconds:.2f}x as fast")
    lake = folder / "lake"
    if "sail" in engines:
        print("largest relative difference from single_machine:", largest_differences(lake, folder / "single_machine"))
    skills = list(skillshift.sql("SELECT skill FROM skills ORDER BY skill_id LIMIT 3", lake=lake)["skill"])
    questions = {
        "sql": ["sql", "SELECT year, count(*), avg(similarity) FROM skill_pairs GROUP BY year"],
        "similar, a skill": ["similar", skills[0]],
        "similar, an occupation": ["similar", "100811"],
        "similar, a list": ["similar", *skills],
    }
    for name, arguments in questions.items():
        print(
            f"{name:44} {statistics.median(measure(*PRODUCT, *arguments, '--lake', lake).seconds for _ in range(3)):7.2f} s"
        )


def month(folder, engines):
    early = scale.without_last_month(folder)
    for engine in engines:
        (early / "ads/month.parquet").unlink(missing_ok=True)
        whole = product(early, engine).seconds
        shutil.copy(early / "month.parquet", early / "ads")
        added = report("  adding the month", update(early, engine)).seconds
        start = report("  starting a session", measure(sys.executable, "-c", SESSION.format(engine))).seconds
        # So small an update starts no session, so only the full run has one to leave aside.
        print(f"  {added / whole:.3f} of a full run; {added / (whole - start):.3f} of one less its session's start")


def shapes(folder, engines):
    for make in (scale.one_year, scale.wide, scale.lightcast):
        for engine in engines:
            product(make(folder), engine)


def tenfold(folder, engines):
    large = scale.plain(folder.parent, 10 * int(folder.name))
    for engine in engines:
        small, big = product(folder, engine), product(large, engine)
        print(f"  {big.seconds / small.seconds:.1f}x the time, {big.peak_gb / small.peak_gb:.2f}x the memory")


def main():
    parts = {each.__name__: each for each in (peers, month, shapes, tenfold)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("benchmark"))
    parser.add_argument("--ads", type=int, default=8_002_780)
    parser.add_argument("--part", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--engine", nargs="+", choices=["spark", "sail"], default=["spark", "sail"])
    given = parser.parse_args()
    folder, warm_up = (scale.plain(given.folder, ads) for ads in (given.ads, 5000))
    shutil.rmtree(warm_up / "lake", ignore_errors=True)
    update(warm_up, "sail")  # Numba compiles once per installation.
    for name in given.part:
        parts[name](folder, given.engine)


if __name__ == "__main__":
    with quietly():
        main()
