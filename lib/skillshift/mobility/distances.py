"""The contestants of the race, on one scale."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from skillshift.errors import SkillshiftError
from skillshift.measures.distances import shared_prefix
from skillshift.messages import listed
from skillshift.mobility.transport import Matrix

SKILL, ADS, HIERARCHY, STAY_OR_MOVE = "skill", "ads", "hierarchy", "stay_or_move"


def prefix_distance(codes: Sequence[str]) -> Matrix:
    """The number of levels below the prefix that two codes share. Two occupations with one code are still 1 apart.

    A level is a letter or digit, except in SOC, whose groups end after two, three, five and six digits.
    """
    shared = shared_prefix(codes)
    if 2 * sum(bool(re.match(r"\d\d-\w{4}", code)) for code in codes) > len(codes):
        shared = np.searchsorted([2, 3, 5, 6, 8], shared, "right").astype(np.int8)
    return np.asarray(np.maximum(shared.max() - shared, 1 - np.eye(len(codes))), float)


def noc_distance(codes: Sequence[str]) -> Matrix:
    """0, 1 or 2 if five, four or three digits agree; 3 + the TEER gap within a broad category; else 9."""
    if odd := [code for code in codes if not (len(code) == 5 and code.isdigit())]:
        raise SkillshiftError(f'hierarchy = "noc" needs five-digit NOC 2021 codes, unlike {listed(odd)}.')
    shared, teer = shared_prefix(codes), np.array([int(code[1]) for code in codes])
    return np.asarray(np.select([shared >= 3, shared >= 1], [5 - shared, 3 + np.abs(teer - teer[:, None])], 9), float)


def ad_distance(similarity: Matrix) -> Matrix:
    """Minus the log of the similarity relative to the two occupations' own, so that it is 0 on the diagonal."""
    own = np.sqrt(np.maximum(np.diag(similarity), 1e-300))
    distance = -np.log((np.minimum(similarity / own / own[:, None], 1) + 1e-3) / (1 + 1e-3))
    np.fill_diagonal(distance, 0)
    return np.asarray(distance)


def anchors(hierarchy: Matrix, distances: Mapping[str, Matrix]) -> tuple[float, dict[str, float]]:
    """What each distance is divided by, and the share of pairs at which that is read off.

    The hierarchy's anchor is the median of its off-diagonal values below the maximum. Every other's is its quantile at
    that median's percentile. If the codes have no hierarchy, it is the median.
    """
    apart = ~np.eye(len(hierarchy), dtype=bool)
    levels = hierarchy[apart]
    related = levels[levels < levels.max()]
    middle = float(np.median(related)) if len(related) else float(levels.max())
    share = float((levels <= middle).mean()) if len(related) else 0.5

    def anchor(name: str, values: Matrix) -> float:
        found = middle if name == HIERARCHY else float(np.quantile(values, share))
        return found if found > 0 else float(values[values > 0].min(initial=np.inf)) if values.any() else 1.0

    return share, {name: anchor(name, each[apart]) for name, each in distances.items()}
