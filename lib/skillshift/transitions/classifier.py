"""The Skills Space paper's classifier: XGBoost tells each real move from one to a random other target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost as xgb
from numpy.typing import NDArray

from skillshift.measures.flows import Flows

STATISTICS = ("ads", "salary", "education_years", "experience_years", "employment", "hours_worked")
SIMILARITIES = ("similarity", "profile_distance")
_MOST_MOVES = 30_000
Settings = dict[str, float]
Features = Callable[[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]], pd.DataFrame]
"""From sources, targets and years to a row of features each."""


def pair_features(
    source: NDArray[np.int32],
    target: NDArray[np.int32],
    statistics: pd.DataFrame,
    matrices: dict[str, NDArray[np.float64]],
) -> pd.DataFrame:
    """The similarity, and the source's value, the target's and their difference for each statistic."""
    columns = {name: matrix[source, target] for name, matrix in matrices.items()}
    for name in STATISTICS:
        values = statistics[name].to_numpy()
        columns |= {f"source_{name}": values[source], f"target_{name}": values[target]}
        columns[f"{name}_difference"] = values[target] - values[source]
    return pd.DataFrame(columns, dtype=np.float32)


def respondents(flows: Flows, random: np.random.Generator, most: int = _MOST_MOVES) -> NDArray[np.int64]:
    """A row of `flows` for each respondent; past `most`, for an even sample of them."""
    ends = np.cumsum(flows.count)
    spacing = max(1, ends[-1] / most)
    return np.searchsorted(ends, np.arange(random.random() * spacing, ends[-1], spacing))


def random_targets(
    source: NDArray[np.int32],
    target: NDArray[np.int32],
    among: NDArray[np.int32],
    random: np.random.Generator,
    *,
    movers: bool,
) -> NDArray[np.int32]:
    """For each move another target, evenly from `among` (three or more); for `movers`, not the source either."""
    drawn, again = target.copy(), np.ones(len(target), bool)
    while again.any():
        drawn[again] = random.choice(among, again.sum())
        again = (drawn == target) | (movers & (drawn == source))
    return drawn


@dataclass(frozen=True)
class Examples:
    features: pd.DataFrame
    real: NDArray[np.bool_]
    group: NDArray[np.int64]
    """What must stay on one side of a split: a person, or else a move and its random twin."""

    def take(self, chosen: NDArray[np.bool_]) -> "Examples":
        return Examples(self.features[chosen], self.real[chosen], self.group[chosen])

    def only(self, columns: Sequence[str]) -> "Examples":
        return Examples(self.features[list(columns)], self.real, self.group)

    def fifths(self, random: np.random.Generator) -> NDArray[np.int64]:
        groups, each = np.unique(self.group, return_inverse=True)
        return np.asarray(random.permutation(len(groups))[each] % 5)


def examples(
    flows: Flows, among: NDArray[np.int32], features: Features, random: np.random.Generator, most: int = _MOST_MOVES
) -> Examples:
    rows = respondents(flows, random, most)
    source, target, year = flows.source[rows], flows.target[rows], flows.year[rows]
    twins = random_targets(source, target, among, random, movers=bool((source != target).all()))
    table = features(np.tile(source, 2), np.concatenate([target, twins]), np.tile(year, 2))
    group = flows.unit[rows] if flows.by_person else np.arange(len(rows))
    return Examples(table, np.repeat([True, False], len(rows)), np.tile(group, 2))


def fit(training: Examples, settings: Settings) -> xgb.Booster:
    given = {name: value for name, value in settings.items() if name != "rounds"}
    data = xgb.DMatrix(training.features.to_numpy(), training.real, nthread=1)
    return xgb.train(given | {"objective": "binary:logistic", "nthread": 1}, data, int(settings["rounds"]))


def scores(model: xgb.Booster, features: pd.DataFrame) -> NDArray[np.float64]:
    return np.asarray(model.inplace_predict(features.to_numpy()), float)


def accuracy(model: xgb.Booster, held: Examples) -> float:
    return float(((scores(model, held.features) >= 0.5) == held.real).mean())


def _candidate(random: np.random.Generator, *, full: bool) -> Settings:
    """The pruned search tries only fast learners, which rank the other settings much as slow ones do."""
    rate = float(np.exp(random.uniform(np.log(0.01 if full else 0.15), np.log(0.35))))
    return {
        "eta": rate,
        "rounds": int(random.integers(50, 600) if full else random.uniform(10, 18) / rate),
        "max_depth": int(random.integers(2, 11) if full else random.integers(4, 9)),
        "min_child_weight": float(np.exp(random.uniform(0, np.log(30)))),
        "subsample": float(random.uniform(0.6, 1)) if full else 1,
        "colsample_bytree": float(random.uniform(0.6, 1)),
        "gamma": float(random.uniform(0, 2)),
    }


def tune(training: Examples, random: np.random.Generator, *, full: bool, candidates: int | None = None) -> Settings:
    """Random search by five-fold validation within the training part.

    In full, as published, 2,500 candidates meet all five folds. Pruned, a candidate meets the next fold only if it is
    among the best third so far, and the winner then takes steps a third as long.
    """
    running = [_candidate(random, full=full) for _ in range(candidates or (2500 if full else 6))]
    fold, totals = training.fifths(random), np.zeros(len(running))
    for number in range(5):
        rest, held = training.take(fold != number), training.take(fold == number)
        if len(running) == 1 or not len(held.real) or not len(rest.real):
            break
        totals += [accuracy(fit(rest, settings), held) for settings in running]
        best = np.argsort(-totals, kind="stable")[: len(running) if full else max(1, len(running) // 3)]
        running, totals = [running[index] for index in best], totals[best]
    winner = running[0]
    return winner if full else winner | {"eta": winner["eta"] / 3, "rounds": winner["rounds"] * 3, "subsample": 0.8}


def transitions_map(model: xgb.Booster, features: Features, occupations: int, year: float) -> NDArray[np.float64]:
    """The classifier's score for every source and target."""
    cells = np.arange(occupations**2, dtype=np.int32)
    blocks = [np.divmod(block, occupations) for block in np.array_split(cells, len(cells) // 500_000 + 1)]
    parts = [scores(model, features(source, target, np.full(len(source), year))) for source, target in blocks]
    return np.concatenate(parts).reshape(occupations, occupations)
