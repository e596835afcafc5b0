"""The default model: a Gaussian process on an item's embedding and surroundings, calibrated on left-out groups."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from skillshift.automation.examples import Examples
from skillshift.automation.models import calibration, process
from skillshift.automation.models.process import Matrix, Scale, View
from skillshift.automation.models.views import occupation_views, text_views
from skillshift.automation.scorer import Job, Verdicts, Weights
from skillshift.errors import SkillshiftError

MOST_EXAMPLES = 25_000
_TO_WEIGH = 800
_TO_CALIBRATE = 3000


def _views(items: Sequence[str], job: Job, *, training: bool = False) -> list[View]:
    return occupation_views(items, job) if job.subject == "occupations" else text_views(items, job, training=training)


def _taught(items: Sequence[str], job: Job) -> tuple[list[Scale], list[View]]:
    """The labelled items' views, standardised, and how. The latest of each scorer are remembered."""
    key, memory = ("taught", job.subject, job.score), job.catalogue.memory
    if memory.get(key, [None])[0] != (job.encoder, items):
        views = _views(items, job, training=True)
        scales = [view.scale() for view in views]
        memory[key] = (
            (job.encoder, items),
            scales,
            [view.scaled(*each) for view, each in zip(views, scales, strict=True)],
        )
    return memory[key][1], memory[key][2]


def fit(examples: Examples, job: Job) -> Weights:
    """Learns the ratings if there are any, since they say more than the classes cut from them."""
    if len(examples) > MOST_EXAMPLES:
        raise SkillshiftError(
            f"The default model takes {MOST_EXAMPLES:,} labelled texts, not {len(examples):,}. Use a `transformer`."
        )
    views = _taught(examples.items, job)[1]
    ratings, labels = examples.ratings, examples.labels
    targets = np.eye(len(examples.classes))[labels] if ratings is None else ratings[:, None]
    targets = targets[:, 1:] if targets.shape[1] == 2 else targets
    targets = (targets - targets.mean(axis=0)) / np.sqrt(targets.var(axis=0).mean())

    some = examples.sample(_TO_WEIGH, job.seed)
    mix = process.learn_weights([view.take(some) for view in views], targets[some])
    some = examples.sample(_TO_CALIBRATE, job.seed)
    unseen = process.left_out([view.take(some) for view in views], mix, targets[some], examples.groups[some])
    link = calibration.fit_link(unseen, labels[some], len(examples.classes))
    activities = job.subject == "tasks" and np.mean(job.catalogue.find(examples.items, "activities") >= 0) > 0.5
    return {
        "items": np.frombuffer("\n".join(examples.items).encode(), np.uint8),
        "mix": mix,
        "coefficients": process.solve(views, mix, targets),
        "link": link,
        "leaning": calibration.fit_leaning(calibration.linked(unseen, link), labels[some]),
        "of_activities": np.array(activities),
    }


def _scaled(weights: Weights, items: Sequence[str], job: Job) -> tuple[list[View], list[View]]:
    """The items' views, and the labelled ones'."""
    scales, taught = _taught(bytes(weights["items"]).decode().split("\n"), job)
    return [view.scaled(*scale) for view, scale in zip(_views(items, job), scales, strict=True)], taught


def predict(weights: Weights, items: Sequence[str], job: Job) -> Verdicts:
    """If the labels were of activities, a known task gets the mean probabilities of its activities."""
    by_activity = bool(weights["of_activities"]) and not job.typed
    known = job.catalogue.activities_of(items) if by_activity else [()] * len(items)
    parts = pd.Series([each or (item,) for each, item in zip(known, items, strict=True)]).explode()
    positions, distinct = pd.factorize(parts)
    outputs = process.predict(*_scaled(weights, list(distinct), job), weights["mix"], weights["coefficients"])
    probabilities = pd.DataFrame(calibration.linked(outputs, weights["link"])[positions], parts.index)
    return Verdicts.of(probabilities.groupby(level=0).mean().to_numpy(), weights["leaning"])


def portrait(weights: Weights, items: Sequence[str], job: Job) -> tuple[Matrix, Matrix]:
    """Occupations' inputs, and what the model makes of them: each labelled occupation's part in their score."""
    new, taught = _scaled(weights, items, job)
    return new[0].features, process.covariance(new, taught, weights["mix"]) * weights["coefficients"][:, -1]
