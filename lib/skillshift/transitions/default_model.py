"""The default model: a gravity model, updated by the counts, and corrected by boosted trees.

The trees learn how far to trust each kind of evidence. For that, the training moves are split again and again: the
evidence comes from one part, and the trees must predict the other.
"""

from dataclasses import replace

import numpy as np
import xgboost as xgb
from numpy.typing import NDArray

from skillshift.measures.flows import Flows
from skillshift.transitions.evidence import Evidence, kernels, weigh
from skillshift.transitions.gravity import affinity, shares_of, target_sizes
from skillshift.transitions.traits import Traits

SPLITS = 8
ROUNDS = 150
TREES = {
    "objective": "count:poisson",
    "eta": 0.06,
    "max_depth": 5,
    "min_child_weight": 60,
    "colsample_bynode": 0.3,
    "reg_lambda": 100,
    "max_delta_step": 0.1,
    "max_bin": 64,
    "nthread": 1,
}
_ROWS_A_SPLIT = 25_000
_FEWEST_MOVERS = 300
"""With fewer, the trees would have nothing to learn from."""


def predict_shares(traits: Traits, flows: Flows, seed: int) -> NDArray[np.float64]:
    """Sources x targets: the share of each source's movers, in the population that the weights stand for."""
    counts, random = flows.matrix(flows.count), np.random.default_rng(seed)
    movers = flows.movers
    pull = affinity(traits, movers.matrix(movers.count), target_sizes(counts, traits.size))
    near = kernels(traits, pull)
    evidence = weigh(counts, traits, pull, near)
    shares = evidence.shares
    if movers.count.sum() >= _FEWEST_MOVERS:
        parts = []
        for number, (known, held) in enumerate(flows.folds(SPLITS, random)):
            if number < 2 or flows.occupations <= 1200:
                parts.append(
                    _lessons(weigh(known.matrix(known.count), traits, pull, near), held.movers, traits, random)
                )
        features, labels, weights, margins = map(np.concatenate, zip(*parts, strict=True))
        lessons = xgb.DMatrix(features, labels, weight=weights, base_margin=margins, nthread=1)
        trees = xgb.train(TREES | {"seed": seed}, lessons, ROUNDS)
        cells = np.arange(shares.size)
        blocks = np.array_split(cells, len(cells) // 200_000 + 1)
        factors = [
            trees.inplace_predict(_features(evidence, traits, each), base_margin=np.zeros(len(each))) for each in blocks
        ]
        shares = shares * np.concatenate(factors).reshape(shares.shape)
    return shares_of(shares * _typical_weights(movers))


def _features(evidence: Evidence, traits: Traits, cells: NDArray[np.int64]) -> NDArray[np.float32]:
    source, target = np.divmod(cells, len(evidence.shares))
    pairs = (*evidence.pairs.values(), *traits.closeness.values(), *traits.directed.values())
    columns = [matrix[source, target] for matrix in pairs]
    for values in (*evidence.own.values(), *traits.own.values()):
        columns += [values[source], values[target], values[target] - values[source]]
    return np.stack(columns, axis=1)


def _lessons(evidence: Evidence, held: Flows, traits: Traits, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Features, held-out counts, weights and expected log counts, for the pairs that moved and a sample of the rest."""
    seen = held.matrix(held.count)
    expected, seen = (evidence.shares * seen.sum(axis=1, keepdims=True)).ravel(), seen.ravel()
    chance = np.where(seen > 0, 1, np.minimum(4 * expected**0.85, 1))
    chance *= min(1, _ROWS_A_SPLIT / max(chance.sum(), 1))
    cells = np.flatnonzero(random.random(len(chance)) < chance)
    return _features(evidence, traits, cells), seen[cells], 1 / chance[cells], np.log(expected[cells])


def _typical_weights(movers: Flows) -> NDArray[np.float64]:
    """Each pair's survey weight per respondent: its own if it has many, else that of its target, else that of all.

    Modelling respondents and their weights apart keeps one heavy respondent from making a rare move look common.
    """
    counts, weights = movers.matrix(movers.count), movers.matrix(movers.weight)

    def shrunk(
        weight: NDArray[np.float64], count: NDArray[np.float64], usual: NDArray[np.float64], doubt: float
    ) -> NDArray[np.float64]:
        own = np.where(count > 0, weight / np.maximum(count, 1e-12), usual)
        return np.asarray(usual * (own / usual) ** (count / (count + doubt)))

    overall = np.full(len(counts), weights.sum() / counts.sum() if counts.any() else 1)
    by_source = shrunk(weights.sum(axis=1), counts.sum(axis=1), overall, 10)
    by_target = shrunk(weights.sum(axis=0), by_source @ counts / overall, overall, 10)
    return shrunk(weights, counts, by_source[:, None] * by_target / overall, 5)


def with_respondents(flows: Flows) -> Flows:
    """A table of weighted totals says nothing of respondents, so its median cell of movers is taken for one."""
    movers = flows.movers
    cells = len(np.unique(np.stack([movers.source, movers.target, np.nan_to_num(movers.year)]), axis=1).T)
    totals = np.bincount(flows.unit, flows.weight, len(flows.heads))
    if flows.by_person or flows.heads.max() > 1 or cells < len(np.unique(movers.unit)) or not np.ptp(totals):
        return flows
    heads = np.maximum(np.rint(totals / np.median(totals[np.unique(movers.unit)])), 1).astype(np.int64)
    return replace(flows, count=flows.count * heads[flows.unit], heads=heads)
