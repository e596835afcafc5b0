"""A Gaussian process over pairs: if two occupations exchange more workers than expected, so do those like them."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from skillshift.transitions.traits import Matrix, Traits

_RANK = 120
_BOTH_ALIKE, _ONE_ALIKE = 0.45, 0.3
"""Prior standard deviations of the log lift shared by pairs with both ends alike, and with one end the same."""


def basis_for(traits: Traits) -> Matrix:
    """Occupations x features whose inner products say how alike two occupations are, in every known way."""
    closeness = traits.closeness
    parts = [
        closeness["prefix"] / closeness["prefix"].max() * (closeness["prefix"] >= 2),
        np.exp(closeness["listed_near"]) / 2,
    ]
    if "profile" in closeness:
        parts.append(np.exp(-np.square(closeness["profile"] / (0.65 * np.nanmedian(closeness["profile"]) - 1e-6))))
        parts.append(np.exp(3 * (closeness["profile_detail"] - 1)))
    parts += [np.minimum(np.exp(closeness["ads"] / 2), 1)] if "ads" in closeness else []
    parts += [0.7 * closeness["title"]] if "title" in closeness else []
    values, vectors = np.linalg.eigh(np.nansum(parts, axis=0))
    basis = vectors[:, -_RANK:] * np.sqrt(np.maximum(values[-_RANK:], 0))
    return np.asarray(basis / np.sqrt(np.square(basis).sum(axis=1).mean()), np.float32)


def smooth_lift(seen: Matrix, expected: Matrix, basis: Matrix) -> Matrix:
    """The most probable symmetric log lift L = sym((basis B + U) basis'), given seen ~ Poisson(expected exp(L))."""
    rank, squares, half = basis.shape[1], np.square(basis), np.float32(np.sqrt(0.5))

    def lift(point: NDArray[np.float32]) -> Matrix:
        both, one = point[:rank], point[rank:]
        term = (_BOTH_ALIKE * basis @ both + _ONE_ALIKE * one) @ basis.T
        return np.asarray(np.minimum((term + term.T) * half, 8))

    along = expected @ squares
    scale = 1 / np.sqrt(1 + np.vstack([_BOTH_ALIKE**2 * squares.T @ along, _ONE_ALIKE**2 * along]))

    def loss(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        point = scaled.reshape(scale.shape).astype(np.float32) * scale
        logs = lift(point)
        fitted = expected * np.exp(logs)
        pull = (fitted - seen) @ basis * half
        slope = np.vstack([_BOTH_ALIKE * basis.T @ pull, _ONE_ALIKE * pull]) + point
        value = (fitted - expected - seen * logs).sum(dtype=float) / 2 + np.square(point).sum(dtype=float) / 2
        return float(value), (slope * scale).ravel().astype(float)

    found = minimize(loss, np.zeros(scale.size), jac=True, method="L-BFGS-B", options={"maxiter": 12, "maxcor": 4})
    return lift(found.x.reshape(scale.shape).astype(np.float32) * scale)
