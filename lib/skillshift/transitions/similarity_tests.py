"""The paper's paired t-tests: are real targets more similar to their source than random ones?"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from skillshift.measures.flows import Flows
from skillshift.measures.ranking import area_under_roc
from skillshift.transitions.classifier import random_targets, respondents

DRAWS = 100


def paired_tests(
    flows: Flows, similarity: Callable[[float], NDArray[np.float64]], usable: NDArray[np.bool_], seed: int
) -> pd.DataFrame:
    """Test the moves between `usable` occupations, each by the similarity of its year, with and without stayers."""
    random, rows = np.random.default_rng(seed), []
    flows = flows.where(usable[flows.source] & usable[flows.target])
    among = np.union1d(flows.source, flows.target)
    for sample, chosen in (("all", flows), ("movers", flows.movers)):
        if len(among) < 3 or chosen.count.sum() < 3:
            continue
        picked = respondents(chosen, random)
        source, target = chosen.source[picked], chosen.target[picked]
        targets = np.stack(
            [target, *(random_targets(source, target, among, random, movers=sample == "movers") for _ in range(DRAWS))]
        )
        values = np.empty(targets.shape)
        years, each = np.unique(chosen.year[picked], return_inverse=True)
        for number, year in enumerate(years):
            values[:, each == number] = similarity(year)[source[each == number], targets[:, each == number]]
        tested = np.zeros(len(chosen), bool)
        tested[picked[np.isfinite(values[0])]] = True
        labels = {"sample": sample, "respondents": chosen.where(tested).respondents}
        for draw, twins in enumerate(values[1:], 1):
            known = np.isfinite(values[0]) & np.isfinite(twins)
            if known.sum() > 2:
                rows.append(labels | {"draw": draw} | paired_test(values[0][known], twins[known]))
    return pd.DataFrame(rows)


def paired_test(real: NDArray[np.float64], twins: NDArray[np.float64]) -> dict[str, float]:
    gap, pooled = real - twins, np.sqrt((real.var(ddof=1) + twins.var(ddof=1)) / 2)
    t = gap.mean() / (gap.std(ddof=1) or np.nan) * np.sqrt(len(gap))
    return {
        "moves": len(gap),
        "t_statistic": t,
        "p_value": 2 * stats.t.sf(abs(t), len(gap) - 1),
        "cohens_d": gap.mean() / (pooled or np.nan),
        "auc": area_under_roc(np.sort(real), twins),
    }
