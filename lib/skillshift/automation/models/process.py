"""Gaussian-process regression over several views of the same items.

The kernel is 1 + sum of w_v k_v. The weights w and the noise maximise the marginal likelihood of the training labels
(Rasmussen and Williams 2006, chapter 5), so nothing is tuned on held-out ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve, inv
from scipy.optimize import minimize

Matrix = NDArray[Any]
Scale = tuple[Matrix, float]
_BLOCK = 512
_NEGLIGIBLE = 0.01


@dataclass(frozen=True)
class View:
    """Items x features, compared by their dot product or, if `curved`, by a wide bell curve of their distance."""

    features: Any
    curved: bool = True

    def take(self, rows: Any) -> "View":
        return View(self.features[rows], self.curved)

    def scale(self) -> Scale:
        """The items' centre, and their root mean square distance from it."""
        return self.features.mean(axis=0), float(np.sqrt(self.features.var(axis=0).sum())) or 1

    def scaled(self, centre: Matrix, spread: float) -> "View":
        return View(((self.features - centre) / spread).astype(np.float32), self.curved)

    @cached_property
    def _lengths(self) -> Matrix:
        return np.asarray(np.einsum("ij,ij->i", self.features, self.features))

    def against(self, other: "View") -> Matrix:
        """Curved: 2 exp(-d^2 / 4)."""
        products = self.features @ other.features.T
        if self.curved:
            products -= self._lengths[:, None] / 2 - float(np.log(4))
            products -= other._lengths / 2
            products /= 2
            np.exp(products, out=products)
        return np.asarray(products)


def covariance(rows: Sequence[View], columns: Sequence[View], weights: Matrix) -> Matrix:
    """`weights` has one for each view, and may end in the noise."""
    matrix = np.ones((len(rows[0].features), len(columns[0].features)), np.float32)
    for left, right, weight in zip(rows, columns, weights, strict=False):
        if weight:
            matrix += float(weight) * left.against(right)
    return matrix


def _part(views: Sequence[View], start: int, stop: int) -> list[View]:
    return [view.take(slice(start, stop)) for view in views]


def learn_weights(views: Sequence[View], targets: Matrix) -> Matrix:
    """A weight for each view, then the noise. `targets` is items x outputs, standardised."""
    kernels = np.stack([*(view.against(view) for view in views), np.eye(len(targets))]).astype(float)

    def cost(logs: Matrix) -> tuple[float, Matrix]:
        weights = np.exp(logs)
        matrix = np.tensordot(weights, kernels, 1) + 1
        factor = cho_factor(matrix)
        inverse = cho_solve(factor, kernels[-1])
        pull = inverse @ targets
        slope = targets.shape[1] * inverse - pull @ pull.T
        value = np.sum(targets * pull) + targets.shape[1] * 2 * np.log(np.diag(factor[0])).sum()
        return float(value) / 2, weights * np.tensordot(kernels, slope, 2) / 2

    bounds = [(-7, 3)] * len(views) + [(-3.5, 1)]
    found = minimize(cost, np.full(len(kernels), -1.5), jac=True, bounds=bounds, options={"maxiter": 15})
    weights: Matrix = np.exp(found.x)
    weights[:-1][weights[:-1] < _NEGLIGIBLE * weights[:-1].max()] = 0
    return weights


def _noisy(views: Sequence[View], weights: Matrix) -> Matrix:
    """The items' covariance with one another; only its upper triangle is filled."""
    size = len(views[0].features)
    matrix = np.zeros((size, size), np.float32, order="F")
    for start in range(0, size, _BLOCK):
        stop = start + _BLOCK
        matrix[:stop, start:stop] = covariance(_part(views, start, stop), _part(views, 0, stop), weights).T
    matrix[np.diag_indices_from(matrix)] += weights[-1]
    return matrix


def solve(views: Sequence[View], weights: Matrix, targets: Matrix) -> Matrix:
    """The coefficients that a new item's covariances are multiplied by."""
    factor = cho_factor(_noisy(views, weights), overwrite_a=True, check_finite=False)
    return np.asarray(cho_solve(factor, targets.astype(np.float32), check_finite=False))


def left_out(views: Sequence[View], weights: Matrix, targets: Matrix, groups: Matrix) -> Matrix:
    """What each item would be predicted as, had its whole group been left out. Exact, from one inverse."""
    inverse = inv(_noisy(views, weights).astype(float), assume_a="pos", lower=False)
    pull, predicted = inverse @ targets, targets.astype(float)
    for group in np.unique(groups):
        at = np.flatnonzero(groups == group)
        predicted[at] -= np.linalg.solve(inverse[np.ix_(at, at)], pull[at])
    return predicted


def predict(rows: Sequence[View], columns: Sequence[View], weights: Matrix, coefficients: Matrix) -> Matrix:
    blocks = (_part(rows, start, start + _BLOCK) for start in range(0, len(rows[0].features), _BLOCK))
    return np.vstack([covariance(block, columns, weights).astype(float) @ coefficients for block in blocks])
