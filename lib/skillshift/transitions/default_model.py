"""The default model: a gravity model, updated by the counts, and then corrected.

The correction learns how far to trust each kind of evidence. The training moves are split again and again: the
evidence comes from one part, and it must predict the other.
"""

from itertools import islice

import numpy as np
from numpy.typing import NDArray

from skillshift.measures.flows import Flows
from skillshift.transitions.evidence import Evidence, kernels, weigh
from skillshift.transitions.gravity import affinity, in_survey, shares_of, target_sizes
from skillshift.transitions.smoothing import basis_for
from skillshift.transitions.stacking import learn_correction
from skillshift.transitions.traits import Traits
from skillshift.transitions.weights import typical_weights

SPLITS = 10
_HIDDEN = 0.03
"""The share of occupations whose moves are hidden in each split, to learn what to expect of one that has none."""
_PLENTY = 200
_ROWS_A_SPLIT = 25_000
_FEWEST_MOVERS = 300
"""With fewer, the correction would have nothing to learn from."""


def predict_shares(traits: Traits, flows: Flows, seed: int) -> NDArray[np.float64]:
    """Sources x targets: the share of each source's movers, in the population that the weights stand for."""
    counts, random = flows.matrix(flows.count), np.random.default_rng(seed)
    movers = flows.movers
    pull = affinity(traits, movers.matrix(movers.count), target_sizes(counts, traits.size))
    near, basis = kernels(traits, pull), basis_for(traits)
    evidence = weigh(counts, traits, pull, near, basis)
    shares = evidence.shares
    if movers.count.sum() >= _FEWEST_MOVERS:
        parts = []
        for known, held in islice(flows.folds(SPLITS, random), SPLITS if flows.occupations <= 1200 else 2):
            shown = random.random(flows.occupations) >= _HIDDEN
            rest = known.matrix(known.count)
            partial = weigh(rest * shown * shown[:, None], traits, pull, near, basis)
            parts.append(_lessons(partial, held.movers, in_survey(rest), traits, random))
        features, seen, weights, offsets = map(np.concatenate, zip(*parts, strict=True))
        correction = learn_correction(features, seen, weights, offsets, seed)
        blocks = np.array_split(np.arange(shares.size), shares.size // 100_000 + 1)
        shares = shares * np.concatenate([correction(_features(evidence, traits, each)) for each in blocks]).reshape(
            shares.shape
        )
        # Where a pair has very many movers, they have the last word.
        moved = movers.matrix(movers.count)
        shares = shares_of(shares)
        shares *= (moved + _PLENTY) / (shares * in_survey(counts) * moved.sum(axis=1, keepdims=True) + _PLENTY)
    return shares_of(shares * typical_weights(movers))


def _features(evidence: Evidence, traits: Traits, cells: NDArray[np.int64]) -> NDArray[np.float32]:
    source, target = np.divmod(cells, len(evidence.shares))
    pairs = (*evidence.pairs.values(), *traits.closeness.values(), *traits.directed.values())
    columns = [matrix[source, target] for matrix in pairs]
    for values in (*evidence.own.values(), *traits.own.values()):
        columns += [values[source], values[target], values[target] - values[source]]
    return np.stack(columns, axis=1)


def _lessons(
    evidence: Evidence, held: Flows, surveyed: NDArray[np.bool_], traits: Traits, random: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Features, held-out counts, weights and expected log counts, for the pairs that moved and a sample of the rest."""
    seen = held.matrix(held.count) * surveyed * surveyed[:, None]
    # Nobody can be seen to enter an occupation outside the survey, and that must not be learned as a lack of movers.
    expected, seen = (
        (shares_of(evidence.shares * surveyed) * surveyed * seen.sum(axis=1, keepdims=True)).ravel(),
        seen.ravel(),
    )
    chance = np.where(seen > 0, 1, np.minimum(4 * expected**0.85, 1))
    chance *= min(1, _ROWS_A_SPLIT / max(chance.sum(), 1))
    cells = np.flatnonzero(random.random(len(chance)) < chance)
    return _features(evidence, traits, cells), seen[cells], 1 / chance[cells], np.log(expected[cells])
