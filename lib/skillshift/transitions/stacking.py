"""Learning how far to trust each kind of evidence: a ridge Poisson regression, and boosted trees on what it leaves."""

from collections.abc import Callable

import numpy as np
import xgboost as xgb
from numpy.typing import NDArray

Features = NDArray[np.float32]
_RIDGE = 500
_ROUNDS = 80
_TREES = {
    "objective": "count:poisson",
    "eta": 0.08,
    "max_depth": 4,
    "min_child_weight": 150,
    "colsample_bynode": 0.3,
    "reg_lambda": 300,
    "max_delta_step": 0.1,
    "max_bin": 32,
    "nthread": 1,
}


def learn_correction(
    features: Features,
    counts: NDArray[np.float64],
    weights: NDArray[np.float64],
    offsets: NDArray[np.float64],
    seed: int,
) -> Callable[[Features], NDArray[np.float64]]:
    """A function that gives the factor by which a pair's expected count, exp(offset), is to be multiplied."""
    known = np.isfinite(features)
    filled, stated = np.where(known, features, 0), np.maximum(known.sum(axis=0), 1).astype(np.float32)
    centre = filled.sum(axis=0) / stated
    spread = np.sqrt((np.square(filled - centre) * known).sum(axis=0) / stated) + np.float32(1e-4)

    def design(rows: Features) -> Features:
        return np.column_stack(
            [np.clip(np.nan_to_num((rows - centre) / spread), -5, 5), np.ones(len(rows), np.float32)]
        )

    terms = design(features)
    slopes = np.zeros(terms.shape[1], np.float32)
    for _ in range(20):
        fitted = np.exp(offsets + terms @ slopes)
        curvature = (terms.T * (weights * fitted).astype(np.float32)) @ terms
        penalty = _RIDGE + 1e-5 * np.trace(curvature) / len(slopes)
        slope = terms.T @ (weights * (counts - fitted)).astype(np.float32) - penalty * slopes
        step = np.linalg.solve(curvature + penalty * np.eye(len(slopes)), slope).astype(np.float32)
        change = float(np.abs(terms @ step).max())
        slopes += step / max(1, change / 2)
        if change < 0.01:
            break
    left = xgb.DMatrix(features, counts, weight=weights, base_margin=offsets + terms @ slopes, nthread=1)
    trees = xgb.train(_TREES | {"seed": seed}, left, _ROUNDS)
    return lambda rows: np.asarray(trees.inplace_predict(rows, base_margin=design(rows) @ slopes), float)
