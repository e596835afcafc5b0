"""Survey weights, modelled apart from respondents so that one heavy respondent cannot make a rare move common."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from skillshift.measures.flows import Flows


def typical_weights(movers: Flows) -> NDArray[np.float64]:
    """Each pair's weight per respondent: its own as far as that is more than noise, else its target's and source's."""
    counts, weights = movers.matrix(movers.count), movers.matrix(movers.weight)
    overall = np.full(len(counts), weights.sum() / counts.sum())
    single = (counts > 0.5) & (counts < 1.5)
    noise = float(np.var(weights[single] / counts[single] / overall[0])) if single.sum() >= 30 else 0.5
    by_source = _shrunk(weights.sum(axis=1), counts.sum(axis=1), overall, noise)
    by_target = _shrunk(
        weights.sum(axis=0) / np.maximum(by_source @ counts, 1e-300) * counts.sum(axis=0),
        counts.sum(axis=0),
        overall / overall,
        noise,
    )
    return _shrunk(weights, counts, by_source[:, None] * by_target, noise)


def _shrunk(
    weight: NDArray[np.float64], count: NDArray[np.float64], usual: NDArray[np.float64], noise: float
) -> NDArray[np.float64]:
    """Empirical Bayes: `noise` is the variance of one respondent's relative weight, and what exceeds it is signal."""
    seen = count > 0
    ratio = np.where(seen, weight / np.maximum(count, 1e-300) / usual, 1)
    sizes = count[seen]
    signal = np.average(np.square(ratio[seen] - 1) - noise / np.maximum(sizes, 1), weights=np.square(sizes))
    return np.asarray(usual * ratio ** (count / (count + (noise + 1e-9) / max(signal, 0.005))))


def with_respondents(flows: Flows) -> Flows:
    """A table of weighted totals says nothing of respondents, so its median cell of movers is taken for one."""
    movers = flows.movers
    cells = len(np.unique(np.stack([movers.source, movers.target, np.nan_to_num(movers.year)]), axis=1).T)
    totals = np.bincount(flows.unit, flows.weight, len(flows.heads))
    if flows.by_person or flows.heads.max() > 1 or cells < len(np.unique(movers.unit)) or not np.ptp(totals):
        return flows
    heads = np.maximum(np.rint(totals / np.median(totals[np.unique(movers.unit)])), 1).astype(np.int64)
    return replace(flows, count=flows.count * heads[flows.unit], heads=heads)
