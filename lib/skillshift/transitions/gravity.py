"""A conditional logit: a mover picks a target in proportion to its size and to exp(a weighted sum of pair traits)."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from skillshift.transitions.traits import Matrix, Traits

_MOST_CELLS = 400_000


def in_survey(counts: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The occupations with any respondent."""
    return np.asarray(counts.any(axis=0) | counts.any(axis=1))


def target_sizes(counts: NDArray[np.float64], size: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each occupation's expected share of arrivals: those seen, topped up from its size and its leavers."""
    moved = counts - np.diag(np.diag(counts))
    arrivals, leavers = moved.sum(axis=0), moved.sum(axis=1)
    known = size if np.nansum(size) > 0 else counts.sum(axis=0) + counts.sum(axis=1)
    known = np.where(np.isfinite(known), known, np.nanquantile(known, 0.25))
    known = (known + known.mean() / 100 + 1e-9) / (known + known.mean() / 100 + 1e-9).sum()
    surveyed = in_survey(counts)
    expected = known * (arrivals.sum() + 1) / (known[surveyed].sum() or 1)
    # How much more or less traffic it has than its size suggests; with few moves, close to 1.
    traffic = (arrivals + leavers + 4) / (2 * expected + 4)
    # An occupation with no respondent at all may lie outside the survey, so its lack of arrivals is no evidence.
    sizes = np.where(surveyed, (arrivals + 8) / (expected * traffic + 8) * expected * traffic, expected)
    return np.asarray(sizes / sizes.sum())


def affinity(traits: Traits, moved: NDArray[np.float64], sizes: NDArray[np.float64]) -> Matrix:
    """The fitted sum of traits for every pair, by penalised Newton steps. `moved` has an empty diagonal."""
    terms = [*traits.closeness.values(), *traits.directed.values()]
    for name in ("salary", "education_years"):
        if name in traits.own:
            step = traits.own[name] - traits.own[name][:, None]
            terms += [np.maximum(step, 0), np.maximum(-step, 0)]
    terms = [np.nan_to_num((term - np.nanmean(term)) / (np.nanstd(term) + 1e-9)) for term in terms]
    busiest = np.argsort(-moved.sum(axis=1), kind="stable")[: _MOST_CELLS // len(moved)]
    design, seen = np.stack([term[busiest] for term in terms], axis=-1).astype(float), moved[busiest]
    offset = np.where(busiest[:, None] == np.arange(len(moved)), -np.inf, np.log(sizes))
    offset = offset - 20 * ~in_survey(moved)
    leavers, observed = seen.sum(axis=1), np.tensordot(seen, design)
    penalty, slopes = 3.0, np.zeros(len(terms))
    for _ in range(30):
        shares = softmax(offset + design @ slopes, axis=1)
        means = np.einsum("ij,ijk->ik", shares, design)
        flat = design.reshape(-1, len(terms))
        curvature = (flat.T * (shares * leavers[:, None]).ravel()) @ flat - (means.T * leavers) @ means
        step = np.linalg.solve(curvature + penalty * np.eye(len(terms)), observed - leavers @ means - penalty * slopes)
        slopes += step / max(1, np.abs(flat @ step).max() / 4)
        if np.abs(step).max() < 2e-3:
            break
    return np.asarray(sum(np.float32(slope) * term for slope, term in zip(slopes, terms, strict=True)), np.float32)


def shares_of(scores: NDArray[np.floating]) -> NDArray[np.float64]:
    """Non-negative scores as shares of each source's movers: no diagonal, and rows that sum to 1."""
    shares = np.maximum(scores.astype(float), 1e-300)
    np.fill_diagonal(shares, 0)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
