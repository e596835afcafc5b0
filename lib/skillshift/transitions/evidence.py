"""What observed moves say about a pair: its own, those in the other direction, and those of similar occupations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skillshift.transitions.gravity import in_survey, shares_of, target_sizes
from skillshift.transitions.smoothing import smooth_lift
from skillshift.transitions.traits import Matrix, Traits

_KERNELS = {"profile_detail": 8, "profile": 25, "ads": 10, "listed_near": 6}
"""The traits by which occupations borrow one another's moves, and from about how many neighbours."""


@dataclass(frozen=True)
class Evidence:
    shares: NDArray[np.float64]
    """The gravity model, updated by the counts."""
    pairs: dict[str, Matrix]
    own: dict[str, Matrix]


def neighbours(closeness: Matrix, width: float) -> Matrix:
    """Weights that fall off with each other occupation's rank in closeness."""
    known = np.where(np.isfinite(closeness) & ~np.eye(len(closeness), dtype=bool), closeness, -np.inf)
    ranks = np.argsort(np.argsort(-known, axis=1, kind="stable"), axis=1)
    return np.asarray(np.exp(-np.minimum(ranks / width, 30)) * np.isfinite(known), np.float32)


def kernels(traits: Traits, affinity: Matrix) -> dict[str, Matrix]:
    chosen = {
        name: neighbours(traits.closeness[name], width) for name, width in _KERNELS.items() if name in traits.closeness
    }
    return chosen | {"affinity": neighbours(affinity + affinity.T, 5)}


def weigh(
    counts: NDArray[np.float64], traits: Traits, affinity: Matrix, near: dict[str, Matrix], basis: Matrix
) -> Evidence:
    """`counts` is respondents, with stayers on the diagonal."""
    moved = (counts - np.diag(np.diag(counts))).astype(np.float32)
    leavers, arrivals, sizes = moved.sum(axis=1), moved.sum(axis=0), target_sizes(counts, traits.size)
    prior = shares_of(sizes * np.exp(affinity))
    # A target with many close sources would get too many arrivals, so its pull is corrected towards its size.
    surveyed = in_survey(counts)

    def expectation() -> Matrix:
        return np.asarray(shares_of(prior * surveyed) * leavers[:, None], np.float32) * surveyed

    for _ in range(2):
        wanted = sizes * surveyed * leavers.sum() / (sizes[surveyed].sum() or 1)
        prior = shares_of(prior * (wanted + 3) / (expectation().sum(axis=0) + 3))
    expected = expectation()
    both, both_expected = moved + moved.T, expected + expected.T

    def lift(seen: Matrix, usual: Matrix) -> Matrix:
        return np.asarray(np.log((seen + 1) / (usual + 1)))

    surprise = np.sqrt(both + 0.5 * both_expected) - np.sqrt(0.7 * both_expected)
    roots = surprise / (np.linalg.norm(surprise, axis=1, keepdims=True) + 1e-6)
    pairs = {"affinity": affinity, "prior": np.log(prior + 1e-12).astype(np.float32), "alike_in_flows": roots @ roots.T}
    for name, kernel in (near | {"flows": neighbours(pairs["alike_in_flows"], 8)}).items():
        seen, usual = kernel @ both, kernel @ both_expected
        pairs[f"{name}_sources"] = lift(seen, usual)
        pairs[f"{name}_targets"] = pairs[f"{name}_sources"].T
        pairs[f"{name}_both"] = lift(seen @ kernel.T, usual @ kernel.T)
    through = 1 / (leavers + arrivals + 5)
    pairs["two_steps"] = lift(10 * (both * through) @ both, 10 * (both_expected * through) @ both_expected)
    pairs |= {"forward": moved, "backward": moved.T, "expected": expected, "expected_backward": expected.T}
    pairs |= {"forward_lift": lift(moved, expected), "backward_lift": lift(moved.T, expected.T)}

    pairs["smooth"] = smooth_lift(both, both_expected, basis)
    lifted = np.exp(pairs["smooth"])
    # Gamma-Poisson updates: first by the moves in both directions, then by what sets this one apart.
    lifted *= (both + 6) / (both_expected * lifted + 6)
    pairs["pooled"] = np.log(lifted)
    shares = shares_of(prior * lifted * (moved + 25) / (expected * lifted + 25))
    pairs["updated"] = np.log(shares + 1e-12).astype(np.float32)
    stayers = np.diag(counts)
    own = {"leavers": leavers, "size": np.log(sizes), "turnover": np.log((leavers + arrivals + 1) / (stayers + 10))}
    own["turnover"] = np.where(surveyed, own["turnover"], np.nan)
    own["surveyed"] = surveyed
    own["net_inflow"] = np.log((arrivals + 5) / (leavers + 5))
    return Evidence(shares, pairs, {name: each.astype(np.float32) for name, each in own.items()})
