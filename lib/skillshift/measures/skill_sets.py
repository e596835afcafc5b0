"""Similarity between sets of skills (Dawson, Williams and Rizoiu 2021, equation 4)."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray


@dataclass(frozen=True)
class SkillSimilarity:
    """theta, by skill id: each pair once, and the diagonal."""

    pairs: sp.coo_array
    used_effectively: NDArray[np.bool_]

    def reach(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        """A set's similarity to each single skill: theta w, for weights w that sum to 1.

        `shares` has a row per skill and, for several sets at once, a column per set. The similarity of two sets is
        then one's weights times the other's reach.
        """
        own = (shares.T * self.used_effectively).T
        return np.asarray(self.pairs @ shares + self.pairs.T @ shares + own)


def as_shares(importance: sp.csr_array) -> sp.csr_array:
    """Groups x skills, each row scaled to sum to 1."""
    totals = importance.sum(axis=1)
    return sp.csr_array(sp.diags_array(1 / np.where(totals > 0, totals, 1)) @ importance)
