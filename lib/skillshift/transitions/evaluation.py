"""Judging a model by where it ranks the destinations of movers that it has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from skillshift.measures.flows import Flows
from skillshift.transitions.gravity import shares_of

BANDS = np.array([0, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1])


@dataclass(frozen=True)
class Split:
    dataset: str
    training: Flows
    held: Flows
    year: float | None = None
    """The last year whose statistics may be used."""
    hidden: NDArray[np.bool_] | bool = False
    """The occupations that are held out whole."""


def splits(flows: Flows, folds: int, seed: int) -> Iterator[Split]:
    """Folds of people, the last fifth of the moves in time, and folds of whole occupations."""
    random = np.random.default_rng(seed)
    found = [
        Split("held-out people" if flows.by_person else "held-out movers", training, held.movers)
        for training, held in flows.folds(folds, random)
    ]
    movers = flows.movers
    years = np.unique(movers.year[np.isfinite(movers.year)])
    if len(years) > 1:
        cut = max(years[1], np.nanquantile(movers.year, 0.8, method="inverted_cdf", weights=movers.count))
        earlier, later = flows.where(flows.year < cut), movers.where(movers.year >= cut)
        if flows.by_person:  # Someone's own past moves give their next away, so a third of the people are set aside.
            aside = random.random(len(flows.heads)) < 1 / 3
            earlier, later = earlier.where(~aside[earlier.unit]), later.where(aside[later.unit])
        found.append(Split("later years", earlier, later, cut - 1))
    fold = random.permutation(flows.occupations) % folds
    for number in range(folds):
        training = flows.where((fold[flows.source] != number) & (fold[flows.target] != number))
        found.append(
            Split("held-out occupations", training, movers.where(fold[movers.source] == number), None, fold == number)
        )
    return (split for split in found if len(split.held) and len(split.training.movers))


def baselines(training: Flows) -> dict[str, NDArray[np.float64]]:
    """The commonest destinations, and each source's own past moves with its ties broken by those."""
    moved = training.movers.matrix(training.movers.count)
    popularity = shares_of(np.tile(moved.sum(axis=0) + 0.5, (len(moved), 1)))
    return {"popularity": popularity, "past counts": shares_of(moved + popularity)}


def ranking_metrics(scores: NDArray[np.float64], held: Flows) -> dict[str, float]:
    """Means over held-out respondents. Tied targets count as if put in random order, and NaN comes last."""
    ordered = np.where(np.isnan(scores), np.inf, -scores)
    np.fill_diagonal(ordered, np.nan)
    best, worst = (
        rankdata(ordered, way, axis=1, nan_policy="omit")[held.source, held.target].astype(int)
        for way in ("min", "max")
    )
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, len(scores) + 1))])
    tied = worst - best + 1
    values = {f"recall@{top}": np.clip(top - best + 1, 0, tied) / tied for top in (1, 5, 10)}
    values["mrr"] = (harmonic[worst] - harmonic[best - 1]) / tied
    return {name: float(np.average(each, weights=held.count)) for name, each in values.items()}


def share_metrics(shares: NDArray[np.float64], held: Flows) -> dict[str, float]:
    """Survey-weighted: the log loss, and the share of movers sent to the wrong band of probability."""
    predicted, observed = calibration(shares, held)
    return {
        "log_loss": float(np.average(-np.log(shares[held.source, held.target]), weights=held.weight)),
        "calibration_error": float(np.abs(predicted - observed).sum() / 2 / observed.sum()),
    }


def calibration(shares: NDArray[np.float64], held: Flows) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The predicted and the observed weight of movers in each of `BANDS`."""
    observed, band = held.matrix(held.weight), np.digitize(shares, BANDS[1:-1]).ravel()
    predicted = shares * observed.sum(axis=1, keepdims=True)
    first, second = (np.bincount(band, each.ravel(), len(BANDS) - 1).astype(float) for each in (predicted, observed))
    return first, second
