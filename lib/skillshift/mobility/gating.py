"""How narrowly occupations recruit from fields of study, and how far people with a new credential travel."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import rel_entr

from skillshift.mobility.transport import Matrix, Vector


def concentration(workers: pd.DataFrame) -> pd.DataFrame:
    """For each row: the KL of its spread over the columns from everyone's, and log KL less its fit on log size.

    With occupations as rows that residual is destination gating; with fields as rows, a programme's specificity.
    """
    workers = workers[workers.sum(axis=1) > 0]
    size = workers.sum(axis=1).to_numpy()
    kl = rel_entr(workers.to_numpy() / size[:, None], workers.sum().to_numpy() / size.sum()).sum(axis=1)
    known, residual = kl > 1e-12, np.full(len(kl), np.nan)
    design = np.column_stack([np.ones(known.sum()), np.log(size[known])])
    if known.any():
        residual[known] = np.log(kl[known]) - design @ np.linalg.lstsq(design, np.log(kl[known]))[0]
    return pd.DataFrame({"workers": size, "kl": np.maximum(kl, 0), "residual": residual}, workers.index)


def quartiles(values: "pd.Series[float]") -> "pd.Series[float]":
    """1 for the lowest quarter of the known values, up to 4."""
    return (values.rank(method="first") - 1) * 4 // values.count() + 1


def regress(outcome: Vector, terms: Matrix, weight: Vector, absorbed: np.ndarray, cluster: np.ndarray) -> pd.DataFrame:
    """Weighted least squares with one set of fixed effects, and errors clustered one way (CRV1), a row per term."""
    effects, clusters = pd.factorize(absorbed)[0], pd.factorize(cluster)[0]
    columns = np.column_stack([outcome, terms]).T
    within = np.array(
        [each - (np.bincount(effects, each * weight) / np.bincount(effects, weight))[effects] for each in columns]
    )
    y, x = within[0], within[1:]
    moments = (x * weight) @ x.T
    if np.linalg.matrix_rank(moments, 1e-10 * weight.sum()) < len(x):
        return pd.DataFrame(np.nan, range(len(x)), ["coefficient", "std_error", "p_value", "clusters"])
    bread = np.linalg.inv(moments)
    coefficients = bread @ (x * weight) @ y
    scores = np.array([np.bincount(clusters, each) for each in x * weight * (y - coefficients @ x)])
    count, groups = len(y), scores.shape[1]
    # Effects that lie within the clusters use up no degrees of freedom.
    nested = len(set(zip(effects, clusters, strict=True))) == effects.max() + 1
    free = count - len(x) - (1 if nested else effects.max() + 1)
    correction = groups / (groups - 1) * (count - 1) / free if groups > 1 and free > 0 else np.nan
    errors = np.sqrt(np.diag(bread @ scores @ scores.T @ bread) * correction)
    p_values = 2 * stats.t.sf(np.abs(coefficients) / np.where(errors > 0, errors, np.nan), groups - 1)
    return pd.DataFrame({"coefficient": coefficients, "std_error": errors, "p_value": p_values, "clusters": groups})
