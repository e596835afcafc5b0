"""The pruned search of the paper's classifier beside an unpruned one, on the same splits of movers.

usage: python tests/benchmarks/search.py LAKE [CANDIDATES] [SPLITS]
"""

import sys
import time

import numpy as np

from skillshift.lake.snapshot import Snapshot
from skillshift.occupations.facts import Facts
from skillshift.transitions import classifier


def main(lake, candidates=25, splits=2):
    facts = Facts(Snapshot(lake))
    flows, matrices = facts.flows.movers, {"profile_distance": facts.profile_distance}

    def features(source, target, _):
        return classifier.pair_features(source, target, facts.statistics(), matrices)

    for seed in range(int(splits)):
        random = np.random.default_rng(seed)
        found = classifier.examples(flows, np.union1d(facts.flows.source, facts.flows.target), features, random)
        fifth = found.fifths(random)
        training, held = found.take(fifth > 0), found.take(fifth == 0)
        for name, count in (("pruned", None), (f"{candidates} candidates x 5 folds", int(candidates))):
            start = time.perf_counter()
            settings = classifier.tune(training, random, full=count is not None, candidates=count)
            accuracy = classifier.accuracy(classifier.fit(training, settings), held)
            print(f"split {seed}, {name}: accuracy {accuracy:.4f} in {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
