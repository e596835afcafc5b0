"""Gaussian-process regression over several views of the same items.

The kernel is 1 + sum of w_v k_v. The weights w and the noise maximise the marginal likelihood of the training labels
(Rasmussen and Williams 2006, chapter 5), so nothing is tuned on held-out ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve, inv
from scipy.optimize import minimize

Matrix = NDArray[Any]
_BLOCK = 1024
_NEGLIGIBLE = 0.01


@dataclass(frozen=True)
class View:
    """Items x features, compared by their dot product or, if `curved`, by a wide bell curve of their distance."""

    features: Any
    curved: bool = True

    def take(self, rows: Any) -> "View":
        return View(self.features[rows], self.curved)

    def scaled_as(self, training: "View") -> "View":
        """Centred on the training items, with their mean squared length as the unit. Sparse rows stay as they are."""
        if sp.issparse(self.features):
            return self
        centre = training.features.mean(axis=0)
        spread = np.sqrt(training.features.var(axis=0).sum()) or 1
        return View(((self.features - centre) / spread).astype(np.float32), self.curved)

    def against(self, other: "View") -> Matrix:
        products = self.features @ other.features.T
        if not self.curved:
            return np.asarray(products.toarray() if sp.issparse(products) else products)
        products -= np.square(self.features).sum(axis=1)[:, None] / 2
        products -= np.square(other.features).sum(axis=1) / 2
        products /= 2
        return np.asarray(2 * np.exp(products, out=products))


def covariance(rows: Sequence[View], columns: Sequence[View], weights: Matrix) -> Matrix:
    """`weights` has one for each view, and may end in the noise."""
    matrix = np.ones((rows[0].features.shape[0], columns[0].features.shape[0]), np.float32)
    for start in range(0, len(matrix), _BLOCK):
        block = slice(start, start + _BLOCK)
        for left, right, weight in zip(rows, columns, weights, strict=False):
            if weight:
                matrix[block] += float(weight) * left.take(block).against(right)
    return matrix


def learn_weights(views: Sequence[View], targets: Matrix) -> Matrix:
    """A weight for each view, then the noise. `targets` is items x outputs, standardised."""
    kernels = np.stack([*(view.against(view) for view in views), np.eye(len(targets))]).astype(float)

    def cost(logs: Matrix) -> tuple[float, Matrix]:
        weights = np.exp(logs)
        matrix = np.tensordot(weights, kernels, 1) + 1
        inverse = inv(matrix, assume_a="pos")
        pull = inverse @ targets
        slope = targets.shape[1] * inverse - pull @ pull.T
        value = np.sum(targets * pull) + targets.shape[1] * np.linalg.slogdet(matrix)[1]
        return float(value) / 2, weights * np.tensordot(kernels, slope, 2) / 2

    bounds = [(-7, 3)] * len(views) + [(-3.5, 1)]
    found = minimize(cost, np.full(len(kernels), -1.5), jac=True, bounds=bounds, options={"maxiter": 15})
    weights: Matrix = np.exp(found.x)
    weights[:-1][weights[:-1] < _NEGLIGIBLE * weights[:-1].max()] = 0
    return weights


def _noisy(views: Sequence[View], weights: Matrix) -> Matrix:
    matrix = covariance(views, views, weights)
    matrix[np.diag_indices_from(matrix)] += weights[-1]
    return matrix


def solve(views: Sequence[View], weights: Matrix, targets: Matrix) -> Matrix:
    """The coefficients that a new item's covariances are multiplied by."""
    factor = cho_factor(_noisy(views, weights).T, overwrite_a=True, check_finite=False)
    return np.asarray(cho_solve(factor, targets.astype(np.float32), check_finite=False))


def left_out(views: Sequence[View], weights: Matrix, targets: Matrix, groups: Matrix) -> Matrix:
    """What each item would be predicted as, had its whole group been left out. Exact, from one inverse."""
    inverse = inv(_noisy(views, weights).astype(float), assume_a="pos")
    pull, predicted = inverse @ targets, targets.astype(float)
    for group in np.unique(groups):
        at = np.flatnonzero(groups == group)
        predicted[at] -= np.linalg.solve(inverse[np.ix_(at, at)], pull[at])
    return predicted


def predict(rows: Sequence[View], columns: Sequence[View], weights: Matrix, coefficients: Matrix) -> Matrix:
    starts = range(0, rows[0].features.shape[0], _BLOCK)
    blocks = ([view.take(slice(start, start + _BLOCK)) for view in rows] for start in starts)
    return np.vstack([covariance(block, columns, weights).astype(float) @ coefficients for block in blocks])
