"""From scored tasks and skills to occupations and industries."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from skillshift.automation.scorer import Verdicts
from skillshift.lake.tables.space import GROUP_SUMMARY
from skillshift.measures.ranking import count_below
from skillshift.measures.skill_sets import as_shares
from skillshift.occupations.ad_side import importance_of
from skillshift.occupations.facts import Facts

MAJORITY = 0.5
"""An occupation is at risk when more than this share of its tasks are in the highest class."""
LIKELY = 0.69
"""The same, for an occupation's own probability."""
_SWING = 0.1
_DECLINES = 30


def over(values: "pd.Series[float]", limit: float) -> "pd.Series[bool]":
    """Strictly: five weights of a tenth are not over a half, however they round."""
    return values > limit + 1e-9


def percentiles(risk: "pd.Series[float]", among: "pd.Series[float]") -> np.ndarray:
    """The share of `among` below each risk, ties counting a half."""
    return count_below(risk.to_numpy().round(9), among.to_numpy().round(9)) / len(among)


def ranked(rows: pd.DataFrame) -> pd.DataFrame:
    solid = rows.loc[~rows["thin"], "risk"] if "thin" in rows and not rows["thin"].all() else rows["risk"]
    return rows.assign(percentile=percentiles(rows["risk"], solid))


def verdict_table(verdicts: Verdicts, classes: tuple[str, ...]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "label": np.array(classes, object)[verdicts.labels],
            "risk": verdicts.risk,
            "confidence": verdicts.confidence,
            "probability_high": verdicts.probabilities[:, -1],
            "probability_low": verdicts.probabilities[:, 0],
        }
    )


def weighted(weights: sp.csr_array, codes: pd.Index, scored: pd.DataFrame, classes: tuple[str, ...]) -> pd.DataFrame:
    """By code: its items' mean risk, and their shares in the end classes. `weights` is codes x `scored`'s rows."""
    values = np.column_stack([scored["risk"], scored["label"] == classes[-1], scored["label"] == classes[0]])
    means = pd.DataFrame(as_shares(weights) @ values, codes, ["risk", "share_high", "share_low"])
    means = means.iloc[np.flatnonzero(np.diff(weights.indptr))]
    return means.assign(at_risk=over(means["share_high"], MAJORITY))


def by_tasks(tasks: pd.DataFrame, scored: pd.DataFrame, classes: tuple[str, ...]) -> pd.DataFrame:
    rows, codes = pd.factorize(tasks["occupation"])
    cells = (rows, pd.Index(scored["task_id"]).get_indexer(pd.Index(tasks["task_id"])))
    weights = sp.csr_array((tasks["weight"].to_numpy(), cells), (len(codes), len(scored)))
    return ranked(weighted(weights, pd.Index(codes), scored, classes).assign(thin=False))


def by_ads(facts: Facts, scored: pd.DataFrame, classes: tuple[str, ...]) -> tuple[list[pd.DataFrame], ...]:
    """Occupations' and industries' exposure in each year: their ads' skills, weighted by importance."""
    scored = scored.dropna(subset="skill_id")
    ids, occupations, industries = scored["skill_id"].to_numpy(int), [], []
    for year in facts.ads.years if len(ids) else ():
        rows = weighted(facts.ads.importance(year, facts.codes)[:, ids], facts.codes, scored, classes)
        thin = pd.Series(~facts.well_advertised(year), facts.codes).reindex(rows.index)
        occupations += [ranked(rows.assign(year=year, thin=thin))] if len(rows) else []
    groups = facts.snapshot.frame(GROUP_SUMMARY, ["year", "dimension", "code", "thin", "ads_with_skills"])
    groups = groups[groups["dimension"].str.fullmatch(r"industry(_\d+)?") & (groups["ads_with_skills"] > 0)]
    for _, own in groups.groupby(["year", "dimension"]) if len(ids) else ():
        codes, importance = importance_of(facts.snapshot, int(own["year"].iloc[0]), own["dimension"].iloc[0])
        risk = weighted(importance[:, ids], codes, scored, classes)[["risk"]]
        industries.append(ranked(own.join(risk, "code", "inner")).rename(columns={"code": "industry"}))
    return occupations, industries


def by_staffing(staffing: pd.DataFrame, occupations: pd.DataFrame) -> pd.DataFrame:
    rows = staffing.join(occupations[["risk", "at_risk"]], "occupation", "inner")
    workers = rows["employment"]
    sums = rows[["risk", "at_risk"]].mul(workers, axis=0).assign(workers=workers).groupby(rows["industry"]).sum()
    whole = staffing.groupby("industry").agg(title=("title", "first"), employment=("employment", "sum")).loc[sums.index]
    coverage = sums["workers"] / whole["employment"]
    means = {"risk": sums["risk"] / sums["workers"], "share_at_risk": sums["at_risk"] / sums["workers"]}
    table = whole.assign(**means, coverage=coverage, thin=coverage < 0.5, dimension="industry")
    return ranked(table).reset_index()


def shares_at_risk(high: "pd.Series[float]", low: "pd.Series[float]", limit: float) -> dict[str, float]:
    swings = {"share_at_risk": 0, "share_from": _SWING, "share_to": -_SWING}
    shares = {name: float(over(high, limit + swing).mean()) for name, swing in swings.items()}
    return shares | {"share_safe": float(over(low, limit).mean())}


def declining(facts: Facts, occupations: pd.DataFrame) -> pd.DataFrame:
    official = facts.official()
    jobs = (official["employment"] * official["projected_change"]).reindex(occupations.index)
    losers = jobs[jobs < 0].nsmallest(_DECLINES)
    return occupations.loc[losers.index, ["risk", "percentile"]].assign(projected_jobs=losers)
