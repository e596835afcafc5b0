"""The paper's own validation: repeated 80/20 splits, feature sets, ablation, gain and ROC."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.measures.flows import Flows
from skillshift.measures.ranking import area_under_roc
from skillshift.transitions import classifier
from skillshift.transitions.classifier import SIMILARITIES, Examples, Features

_PRUNED_ABLATIONS = 3
_MOST_WITH_STAYERS = 5000


@dataclass(frozen=True)
class Repeat:
    sample: str
    real: NDArray[np.bool_]
    scores: NDArray[np.float64]
    accuracies: dict[str, float]
    """By feature set."""
    gain: dict[str, float]
    without: dict[str, float]


def repeat(
    flows: Flows, among: NDArray[np.int32], features: Features, sample: str, number: int, seed: int, *, full: bool
) -> Repeat:
    """One split, with fresh random targets and its own tuning. `sample` is `movers`, or `all` to keep stayers."""
    random = np.random.default_rng([seed, number])
    if sample == "movers":
        found = classifier.examples(flows.movers, among, features, random)
    else:
        found = classifier.examples(flows, among, features, random, _MOST_WITH_STAYERS)
    fifth = found.fifths(random)
    training, held = found.take(fifth > 0), found.take(fifth == 0)
    settings = classifier.tune(training, random, full=full)
    model, names = classifier.fit(training, settings), list(found.features.columns)

    def accuracy_with(columns: Sequence[str], *, own_tuning: bool = False) -> float:
        rest: Examples = training.only(columns)
        chosen = classifier.tune(rest, random, full=True) if own_tuning else settings
        return classifier.accuracy(classifier.fit(rest, chosen), held.only(columns))

    sets = {
        "similarity only": [name for name in names if name in SIMILARITIES],
        "demand and supply": [name for name in names if name not in SIMILARITIES],
    }
    accuracies = {"all features": classifier.accuracy(model, held)}
    accuracies |= {name: accuracy_with(columns, own_tuning=full) for name, columns in sets.items() if columns}
    ablate = sample == "movers" and len(names) > 1 and (full or number < _PRUNED_ABLATIONS)
    without = {name: accuracy_with([other for other in names if other != name]) for name in names if ablate}
    gains = model.get_score(importance_type="gain")
    gain = pd.Series([gains.get(f"f{index}", 0) for index in range(len(names))], names, float)
    return Repeat(
        sample,
        held.real,
        classifier.scores(model, held.features),
        accuracies,
        dict(zip(names, gain / (gain.sum() or 1), strict=True)),
        without,
    )


def score_rows(repeats: Sequence[Repeat]) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for each in repeats:
        dataset = f"real against random, {'movers' if each.sample == 'movers' else 'stayers included'}"
        found = [(name, "accuracy", value) for name, value in each.accuracies.items()]
        found.append(("all features", "auc", area_under_roc(each.scores[each.real], each.scores[~each.real])))
        rows += [
            {"model": f"paper, {name}", "dataset": dataset, "metric": metric, "value": value}
            for name, metric, value in found
        ]
    return rows


def feature_table(repeats: Sequence[Repeat]) -> pd.DataFrame:
    movers = [each for each in repeats if each.sample == "movers"]
    gain = pd.DataFrame([each.gain for each in movers]).mean()
    without = pd.DataFrame([each.without for each in movers], columns=gain.index, dtype=float)
    table = pd.DataFrame({"gain": gain, "accuracy_without": without.mean(), "std": without.std()})
    return table.rename_axis("feature").reset_index()


def roc_table(repeats: Sequence[Repeat]) -> pd.DataFrame:
    tables, thresholds = [], np.arange(101) / 100
    for sample in dict.fromkeys(each.sample for each in repeats):
        own = [each for each in repeats if each.sample == sample]
        real, scores = np.concatenate([each.real for each in own]), np.concatenate([each.scores for each in own])
        missed, refused = (np.searchsorted(np.sort(scores[side]), thresholds) for side in (real, ~real))
        hits, alarms = real.sum() - missed, (~real).sum() - refused
        rates = {"true_positive_rate": hits / real.sum(), "false_positive_rate": alarms / (~real).sum()}
        counts = {
            "true_positives": hits,
            "false_negatives": missed,
            "false_positives": alarms,
            "true_negatives": refused,
        }
        tables.append(pd.DataFrame({"sample": sample, "threshold": thresholds} | rates | counts))
    return pd.concat(tables, ignore_index=True)
