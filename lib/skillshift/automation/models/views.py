"""What the default model sees of a text or an occupation."""

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import numpy as np
import scipy.sparse as sp
from scipy.special import softmax

from skillshift.automation.catalogue import Catalogue
from skillshift.automation.models.process import View
from skillshift.automation.scorer import Job
from skillshift.measures.skill_sets import as_shares
from skillshift.text.encoders import Vectors

Made = TypeVar("Made")
_NEIGHBOURS = 50
_SHARPNESS = 20
_SAME_TEXT = 0.995


def once(catalogue: Catalogue, key: object, make: Callable[[], Made]) -> Made:
    if key not in catalogue.memory:
        catalogue.memory[key] = make()
    return cast(Made, catalogue.memory[key])


def nearest(vectors: Vectors, entries: Vectors) -> sp.csr_array:
    """Texts x entries: weights on each text's nearest entries, leaving out itself."""
    count, blocks = min(_NEIGHBOURS, len(entries)), []
    for start in range(0, len(vectors), 1024):
        cosines = vectors[start : start + 1024] @ entries.T
        cosines[cosines > _SAME_TEXT] = -1
        best = np.argpartition(cosines, -count, axis=1)[:, -count:]
        weights = softmax(_SHARPNESS * np.take_along_axis(cosines, best, axis=1), axis=1)
        blocks.append(sp.csr_array((weights.ravel(), best.ravel(), np.arange(len(best) + 1) * count), cosines.shape))
    return sp.csr_array(sp.vstack(blocks))


def _pick(positions: np.ndarray, size: int) -> sp.csr_array:
    """A row for each position, with a 1 there; an empty row for -1."""
    rows = np.flatnonzero(positions >= 0)
    return sp.csr_array((np.ones(len(rows), np.float32), (rows, positions[rows])), (len(positions), size))


def _surroundings(job: Job) -> list[Vectors]:
    """For each entry of the catalogue: its embedding, its occupations' ratings and, for a task, its activities'.

    Tasks are compared with tasks. Skills are short, and are compared with activities if there are any.
    """
    catalogue = job.catalogue
    ratings = as_shares(catalogue.statement_occupations) @ catalogue.ratings
    if not len(catalogue.activities):
        return [catalogue.vectors(list(catalogue.statements), job.encoder, keep=True), ratings]
    activities = catalogue.vectors(list(catalogue.activities), job.encoder, keep=True)
    if job.subject == "skills":
        return [activities, as_shares(catalogue.statement_activities.T) @ ratings]
    statements = catalogue.vectors(list(catalogue.statements), job.encoder, keep=True)
    return [statements, ratings, as_shares(catalogue.statement_activities) @ activities]


def _cases(texts: Sequence[str], catalogue: Catalogue) -> sp.csr_array:
    """Texts x tasks: a known task is itself, and a known activity is the tasks that are cases of it."""
    tasks = _pick(catalogue.find(texts, "statements"), len(catalogue.statements))
    activities = _pick(catalogue.find(texts, "activities"), len(catalogue.activities))
    return as_shares(tasks + activities @ catalogue.statement_activities.T)


def text_views(texts: Sequence[str], job: Job, *, training: bool) -> list[View]:
    """A text's own embedding, and the mean surroundings of the work that it stands for or, if it is new, is near to."""
    catalogue = job.catalogue
    own = catalogue.vectors(texts, job.encoder, keep=training)
    if catalogue.tasks.empty:
        return [View(own)]
    around = once(catalogue, ("surroundings", job.subject, job.encoder), lambda: _surroundings(job))
    by_likeness = job.subject == "skills" or (job.typed and not training)
    weights = sp.csr_array((len(texts), len(around[0])), dtype=np.float32) if by_likeness else _cases(texts, catalogue)
    if len(new := np.flatnonzero(np.diff(weights.indptr) == 0)):
        weights = weights + _pick(new, len(texts)).T @ nearest(own[new], around[0])
    return [View(own), *(View(weights @ each) for each in around if each.shape[1])]


def occupation_texts(job: Job) -> Vectors:
    """Occupations x the mean embedding of their tasks."""
    catalogue = job.catalogue
    means: Vectors = once(
        catalogue,
        ("occupation texts", job.encoder),
        lambda: (
            as_shares(catalogue.statement_occupations.T) @ catalogue.vectors(list(catalogue.statements), job.encoder)
        ),
    )
    return means


def occupation_views(items: Sequence[str], job: Job) -> list[View]:
    """Ratings say more than task texts do, and are used alone where there are any."""
    ratings = job.catalogue.ratings
    return [View(job.catalogue.mix(items) @ (ratings if ratings.shape[1] else occupation_texts(job)), curved=False)]
