"""The Sinkhorn solver beside POT's plain one, to the same margin error.

usage: python tests/benchmarks/transport.py LAKE

LAKE is that of conf/canada.toml, whose distances and employment make the problems.
"""

import sys
import time
import tracemalloc
import warnings

import numpy as np
import ot
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

import skillshift
from skillshift.mobility.fitting import Observed
from skillshift.mobility.transport import transport_plan

GRID = 2 ** (np.arange(-10, 11) / 10)


def fastest(function, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def main(lake):
    rows = skillshift.sql("FROM occupation_distances WHERE distance IN ('skill', 'hierarchy')", lake=lake)
    frames = {
        name: own.pivot(index="source", columns="target", values="value") for name, own in rows.groupby("distance")
    }
    employment = skillshift.sql("FROM occupations WHERE region IS NULL AND year IN (2025, 2035)", lake=lake)
    margins = employment.pivot(index="occupation", columns="year", values="employment").reindex(frames["skill"].index)
    kept = (margins > 0).all(axis=1).to_numpy()  # POT's plain solver cannot take a zero margin.
    origins, destinations = (np.ascontiguousarray(each / each.sum()) for each in margins[kept].to_numpy().T)
    costs = {name: np.ascontiguousarray(frame.to_numpy()[np.ix_(kept, kept)]) for name, frame in frames.items()}
    print(f"{kept.sum()} occupations")

    def pot(cost, epsilon):
        return ot.sinkhorn(origins, destinations, cost, epsilon, stopThr=1e-9, numItermax=10**6)

    def error(plan):
        return np.abs(plan.sum(axis=0) - destinations).sum() + np.abs(plan.sum(axis=1) - origins).sum()

    flows = transport_plan((costs["skill"] + costs["hierarchy"]) / 2, origins, destinations, 1)

    def race():
        observed = Observed(flows, movers=False)
        return np.concatenate([observed.race(cost, GRID) for cost in costs.values()])

    ours, kls = fastest(race, 9)
    theirs, _ = fastest(lambda: [pot(cost, epsilon).shape for cost in costs.values() for epsilon in GRID], 9)
    gap = np.abs(kls - [rel_entr(flows, pot(cost, epsilon)).sum() for cost in costs.values() for epsilon in GRID]).max()
    print(
        f"42-fit race: {ours:.3f} s with its KLs, POT {theirs:.3f} s without, {theirs / ours:.1f}x; KLs differ by {gap:.0e}"
    )

    for name, cost in costs.items():
        for epsilon in (1, 0.02, 0.001):
            ours, plan = fastest(lambda: transport_plan(cost, origins, destinations, epsilon), 3)  # noqa: B023
            with warnings.catch_warnings(action="ignore"):
                theirs, other = fastest(lambda: pot(cost, epsilon), 3 if epsilon == 1 else 1)  # noqa: B023
            print(
                f"{name}, epsilon {epsilon}: {ours:.4f} s, margin error {error(plan):.0e}; POT {theirs:.4f} s, "
                f"{error(other):.0e}; {theirs / ours:.1f}x; plans differ by {np.abs(plan - other).max():.0e}; "
                f"cost {np.vdot(plan, cost) - ot.emd2(origins, destinations, cost):.1e} above the exact optimum"
            )

    random = np.random.default_rng(0)
    points, first = random.normal(size=(3000, 12)), random.lognormal(0, 1.3, 3000)
    cost, second = cdist(points, points) / 3.5, first * random.lognormal(0, 0.2, 3000)
    for epsilon in (1, 0.02):
        tracemalloc.start()
        seconds, _ = fastest(lambda: transport_plan(cost, first / first.sum(), second / second.sum(), epsilon), 1)  # noqa: B023
        print(
            f"3,000 synthetic occupations, epsilon {epsilon}: {seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
        )
        tracemalloc.stop()


if __name__ == "__main__":
    main(sys.argv[1])
