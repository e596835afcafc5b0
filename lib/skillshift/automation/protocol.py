"""The one way in which every model is trained and judged."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.metrics import precision_recall_fscore_support

from skillshift.automation.augmentation import augmented
from skillshift.automation.examples import Examples
from skillshift.automation.scorer import Job, Verdicts, Weights, model_for
from skillshift.errors import SkillshiftError
from skillshift.measures.ranking import area_under_roc

TRAINING_SHARES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
_BINS = 5


def train(examples: Examples, job: Job) -> Weights:
    """Paraphrases are added here, after any split."""
    if len(set(examples.labels)) < 2 or examples.groups.max() < 2:
        raise SkillshiftError(
            f"The labels of {job.subject} for {job.score} are too few to learn from and hold out: {len(examples)} were "
            "left to train on. Give several groups for each class."
        )
    return model_for(job).fit(augmented(examples, job), job)


def measure(held: Examples, verdicts: Verdicts) -> dict[str, float]:
    """Macro averages are over the classes that occur or are predicted; `f1` is of the higher of two classes."""
    truth, risk = held.labels, verdicts.risk
    precision, recall, macro, _ = precision_recall_fscore_support(
        truth, verdicts.labels, average="macro", zero_division=0
    )
    found = {"macro_f1": macro, "precision": precision, "recall": recall, "accuracy": np.mean(truth == verdicts.labels)}
    found["brier"] = np.square(verdicts.probabilities - np.eye(len(held.classes))[truth]).sum(axis=1).mean()
    if len(held.classes) == 2 and len(set(truth)) == 2:
        found["f1"] = 2 * np.sum(truth & verdicts.labels) / (truth.sum() + verdicts.labels.sum())
        found["auc"] = area_under_roc(risk[truth == 1], risk[truth == 0])
    if (ratings := held.ratings) is not None and min(np.ptp(ratings), np.ptp(risk)) > 1e-12:
        found["spearman"] = spearmanr(ratings, risk).statistic
    return {name: float(value) for name, value in found.items()}


def calibration_error(truth: np.ndarray, probabilities: np.ndarray) -> float:
    """The gap between a class's probability and its share, over fifths of that probability and over the classes."""
    gaps = probabilities - np.eye(probabilities.shape[1])[truth]
    bins = np.minimum(probabilities * _BINS, _BINS - 1).astype(int) + _BINS * np.arange(probabilities.shape[1])
    return float(np.abs(np.bincount(bins.ravel(), gaps.ravel())).sum() / gaps.size)


def _splits(examples: Examples, folds: int, rounds: int, seed: int) -> Iterator[tuple[int, Examples, Examples]]:
    for each in range(rounds):
        yield from ((each, *parts) for parts in examples.folds(folds, seed + each))


def _summary(results: list[dict[str, float]]) -> pd.DataFrame:
    return pd.DataFrame(results).agg(["mean", "std"]).T.rename(columns={"mean": "value"}).rename_axis("metric")


def cross_validate(examples: Examples, job: Job, folds: int, rounds: int = 1, share: float = 1) -> pd.DataFrame:
    """By metric, its mean `value` and `std` over the folds, training on a `share` of each training part."""
    model, results = model_for(job), []
    pooled: dict[int, list[tuple[np.ndarray, np.ndarray]]] = {}
    for each, taught, held in _splits(examples, folds, rounds, job.seed):
        weights = train(taught.take(taught.sample(max(round(share * len(taught)), 10), job.seed)), job)
        verdicts = model.predict(weights, held.items, job)
        results.append(measure(held, verdicts))
        pooled.setdefault(each, []).append((held.labels, verdicts.probabilities))
        if job.recipe.model == "default" and job.subject == "tasks" and share == 1:
            typed = model.predict(weights, held.items, replace(job, typed=True))
            results[-1]["typed_macro_f1"] = measure(held, typed)["macro_f1"]
    for parts in pooled.values():
        results.append({"calibration_error": calibration_error(*map(np.concatenate, zip(*parts, strict=True)))})
    return _summary(results)


def learning_curve(examples: Examples, job: Job, folds: int) -> dict[float, pd.DataFrame]:
    """By the share of all labels that is trained on. The held-out parts stay the same."""
    most = 1 - 1 / folds
    shares = [share for share in TRAINING_SHARES if share <= most + 1e-9]
    return {share: cross_validate(examples, job, folds, share=min(share / most, 1)) for share in shares}


def check(weights: Weights, held: Examples, job: Job) -> pd.DataFrame:
    return _summary([measure(held, model_for(job).predict(weights, held.items, job))])
