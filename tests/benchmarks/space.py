"""From raw files of synthetic ads to finished tables, beside the two programs in peers/.

usage: python tests/benchmarks/space.py [FOLDER] [--ads N]
"""

import argparse
import shutil
import statistics
import sys
from pathlib import Path

from agreement import largest_differences
from measure import measure

import skillshift
from skillshift.messages import quietly

PEERS = Path(__file__).parent / "peers"
PRODUCT = (sys.executable, "-m", "skillshift")


def corpus(folder, ads):
    if not (folder / "project.toml").exists():
        measure(sys.executable, PEERS / "make_ads.py", folder / "ads", ads)
        (folder / "project.toml").write_text('synthetic = true\n[ads]\npath = "ads"\n')
    return folder


def product(folder, engine):
    shutil.rmtree(folder / "lake", ignore_errors=True)
    return measure(*PRODUCT, "run", folder / "project.toml", "ingest", "space", "--engine", engine)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("benchmark"))
    parser.add_argument("--ads", type=int, default=8_002_780)
    given = parser.parse_args()
    folder = corpus(given.folder / str(given.ads), given.ads)
    product(corpus(given.folder / "warm-up", 5000), "sail")  # Numba compiles once per installation.

    results = {}
    for peer in ("textbook_spark", "single_machine"):
        results[peer] = measure(sys.executable, PEERS / f"{peer}.py", folder / "ads", folder / peer)
    for engine in ("spark", "sail"):
        results[f"skillshift on {engine}"] = product(folder, engine)
    print(f"{given.ads:,} synthetic ads")
    for name, result in results.items():
        print(f"{name:22} {result.seconds:7.1f} s {result.peak_gb:6.1f} GB")
    for engine, peer in (("spark", "textbook_spark"), ("sail", "single_machine")):
        print(f"{engine}: {results[peer].seconds / results[f'skillshift on {engine}'].seconds:.2f}x as fast as {peer}")

    lake = folder / "lake"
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
            f"{name:22} {statistics.median(measure(*PRODUCT, *arguments, '--lake', lake).seconds for _ in range(5)):7.2f} s"
        )


if __name__ == "__main__":
    with quietly():
        main()
