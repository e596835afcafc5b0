"""How far people with a new credential travel."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from skillshift.errors import SkillshiftError
from skillshift.messages import listed, log
from skillshift.mobility.transport import Matrix, Vector
from skillshift.names import cut_code, name_key
from skillshift.occupations.facts import Facts


def credential_regression(
    facts: Facts, distances: Mapping[str, Matrix], gating: Vector, specificity: "pd.Series[float]", limit: float
) -> pd.DataFrame:
    """Among people with a new credential, distance travelled on specificity and gating."""
    moves = facts.moves
    rows = moves[moves["new_credential"].isin([True]) & moves["field"].notna()]
    if rows.empty:
        return pd.DataFrame()
    specificity, rows = specificity.rename(index=name_key), rows.assign(field_key=rows["field"].map(name_key))
    terms: dict[str, Any] = {
        "specificity": rows["field_key"].map(specificity),
        "gating": gating[rows["target"]],
    }
    rows = rows.assign(**terms)
    unknown = rows[~rows["field_key"].isin(specificity.index)]
    if (share := unknown["weight"].sum() / rows["weight"].sum()) > 0:
        said = (
            f"{share:.0%} of new credentials are in fields that [education] lacks, such as "
            f"{listed(unknown['field'].value_counts().index)}."
        )
        if share > limit:
            raise SkillshiftError(f"{said} Use `recode` to give them one spelling, or leave `field` out of [moves].")
        log.warning(said)
    rows = rows.dropna(subset=list(terms))
    if len(rows) < 3:
        return pd.DataFrame()
    origin = np.array([cut_code(code, 2) for code in facts.hierarchy_codes])[rows["source"]]
    clusters = {
        "destination": rows["target"].to_numpy(),
        "field": rows["field_key"].to_numpy(),
        "origin": origin,
    }
    found = [
        regress(
            matrix[rows["source"], rows["target"]],
            rows[list(terms)].to_numpy(),
            rows["weight"].to_numpy(),
            origin,
            cluster,
        ).assign(distance=name, term=list(terms), clustered_by=by)
        for name, matrix in distances.items()
        for by, cluster in clusters.items()
    ]
    respondents = facts.flows.where(moves.index.isin(rows.index)).respondents
    return pd.concat(found).assign(respondents=respondents)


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
