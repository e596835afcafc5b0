"""The race on flows made from a known cost, to show that it finds the truth. Only margins are needed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skillshift.mobility.distances import HIERARCHY
from skillshift.mobility.fitting import Observed, fit_costs
from skillshift.mobility.race import best_kl, grid_table
from skillshift.mobility.transport import Matrix, Vector, transport_plan


@dataclass(frozen=True)
class Truth:
    name: str
    weights: Vector | None
    """Each destination's weight on the hierarchy; None for flows that ignore distance."""
    by_quartile: bool = False


def truths(occupations: int, quartile: Vector | None) -> Iterator[Truth]:
    for weight in (0, 0.25, 0.5, 0.75, 1):
        yield Truth(f"mix {weight:.2f}", np.full(occupations, float(weight)))
    yield Truth("independence", None)
    if quartile is not None:
        yield Truth("mix by gating", np.nan_to_num((quartile - 1) / 3, nan=0.5), by_quartile=True)


def simulate(
    truth: Truth,
    pair: dict[str, Matrix],
    origins: Vector,
    destinations: Vector,
    quartile: Vector | None,
    epsilons: Vector,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The race over the grid, and what fitting recovers. `pair` is another distance, and then the hierarchy.

    The flows have the cost (1 - w) other + w hierarchy, at epsilon 1.
    """
    other, hierarchy = pair.values()
    cost = np.zeros(other.shape) if truth.weights is None else (1 - truth.weights) * other + truth.weights * hierarchy
    flows = transport_plan(cost, origins, destinations, 1)
    parts = {"all": np.ones(len(flows), bool)}
    if truth.by_quartile:
        parts |= {
            f"all, gating quartile {number}": (quartile == number) & (destinations > 0) for number in (1, 2, 3, 4)
        }
    grids, recovered = [], []
    for sample, kept in parts.items():
        if kept.sum() < 2:
            continue
        observed, labels = Observed(flows * kept, movers=False), {"truth": truth.name, "sample": sample}
        grids.append(grid_table(observed, pair, epsilons).assign(**labels))
        theta = fit_costs(observed, [other, hierarchy]).coefficients
        total = theta.sum() if theta.sum() > 1e-6 else np.nan
        alone = {name: best_kl(fit_costs(observed, [each]), observed) for name, each in pair.items()}
        one_weight = truth.weights is not None and not np.ptp(truth.weights[kept])
        recovered.append(labels | {
            "true_weight": truth.weights[kept][0] if truth.weights is not None and one_weight else np.nan,
            "fitted_weight": theta[list(pair).index(HIERARCHY)] / total,
            "fitted_epsilon": 1 / total,
            "winner": min(alone, key=alone.__getitem__) if np.isfinite(total) else None,
        })  # fmt: skip
    return pd.concat(grids), pd.DataFrame(recovered)
