"""What is known of occupations, and of pairs of them, before any move is seen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.measures.distances import shared_prefix, z_scores

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Traits:
    size: NDArray[np.float64]
    """Employment, or else postings; NaN where unknown."""
    own: dict[str, Matrix]
    """Per occupation."""
    closeness: dict[str, Matrix]
    """Per pair: symmetric, and higher for the more alike."""
    directed: dict[str, Matrix]
    """Per pair, from source to target."""


def describe(
    statistics: pd.DataFrame,
    titles: Sequence[str | None],
    hierarchy_codes: Sequence[str],
    ratings: pd.DataFrame,
    components: NDArray[np.float64] | None,
    distance: NDArray[np.float64] | None,
    ad_similarity: NDArray[np.float64] | None,
) -> Traits:
    """Whatever is absent is left out, and whatever is unknown for one occupation is NaN."""
    own = {name: np.log1p(statistics[name].to_numpy()) for name in ("employment", "ads", "salary")}
    own |= {name: statistics[name].to_numpy() for name in ("education_years", "experience_years", "projected_change")}
    place = np.argsort(np.argsort(hierarchy_codes))
    closeness = {"prefix": shared_prefix(hierarchy_codes), "listed_near": -np.log1p(np.abs(place[:, None] - place))}
    directed = {}
    if any(titles):
        closeness["title"] = _title_similarity(titles)
    if ad_similarity is not None:
        scale = np.sqrt(np.diag(ad_similarity)) + 1e-9
        closeness["ads"] = np.log(ad_similarity / scale / scale[:, None] + 1e-3)
        directed["ads_raw"] = np.log(ad_similarity + 1e-6)
    if components is not None and distance is not None:
        own |= {f"component_{number}": column for number, column in enumerate(components.T[:4])}
        z = pd.DataFrame(z_scores(ratings.to_numpy()), ratings.index).reindex(statistics.index).to_numpy()
        closeness |= {
            "profile": -distance,
            "profile_shape": _cosine(z),
            "profile_peaks": _cosine(np.maximum(z - 0.5, 0)),
        }
        # With every component at equal weight, what sets a specialism apart is no longer drowned by the general level.
        rated = np.isfinite(z[:, 0])
        whitened = np.full((len(z), min(40, *ratings.shape)), np.nan)
        whitened[rated] = np.linalg.svd(z[rated], full_matrices=False)[0][:, : whitened.shape[1]]
        closeness["profile_detail"] = _cosine(whitened)
        directed["shortfall"] = np.stack([np.maximum(z - row, 0).mean(axis=1) for row in z])
    size = statistics["employment" if statistics["employment"].notna().any() else "ads"].to_numpy()

    def usable(values: dict[str, np.ndarray]) -> dict[str, Matrix]:
        return {name: each.astype(np.float32) for name, each in values.items() if np.isfinite(each).any()}

    return Traits(size, usable(own), usable(closeness), usable(directed))


def _cosine(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    unit = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
    return np.asarray(unit @ unit.T)


def _title_similarity(titles: Sequence[str | None]) -> NDArray[np.float64]:
    """Cosine of the titles' word stems, rare ones weighing more. What follows `except` is what a job is not."""
    stems = [{word[:5] for word in re.findall(r"\w{3,}", (title or "").lower().split("except")[0])} for title in titles]
    owners = np.repeat(np.arange(len(stems)), [len(each) for each in stems])
    words, vocabulary = pd.factorize(pd.Series([word for each in stems for word in sorted(each)], dtype=object))
    rarity = np.log(len(stems) / np.bincount(words))[words]
    vectors = sp.csr_array((rarity, (owners, words)), (len(stems), len(vocabulary)))
    return _cosine(vectors.toarray())
