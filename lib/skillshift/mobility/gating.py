"""How narrowly occupations recruit from fields of study."""

import numpy as np
import pandas as pd
from scipy.special import rel_entr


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
