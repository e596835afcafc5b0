"""Training one scorer, and judging it beside its rivals."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from skillshift.automation import protocol
from skillshift.automation.examples import PARTS
from skillshift.automation.lessons import Lesson
from skillshift.automation.scorer import Job, Weights, model_for
from skillshift.lake.declaration import Table
from skillshift.lake.tables.automation import AUTOMATION_CURVES, OCCUPATION_EMBEDDINGS
from skillshift.lake.tables.scores import MODEL_SCORES
from skillshift.messages import log
from skillshift.settings.automation import OccupationScoring, Recipe, Scoring

Results = dict[Table, list[pd.DataFrame]]
_SWEEP = {"vector_size": (50, 100, 150, 200, 250, 300), "hidden_size": (16, 32, 64, 128, 256, 512)}


def teach(lesson: Lesson, settings: Scoring, job_for: Callable[[Recipe], Job]) -> tuple[Weights, Results]:
    """The chosen model's weights, and the rows about it and its rivals."""
    results: Results = {MODEL_SCORES: [], AUTOMATION_CURVES: [], OCCUPATION_EMBEDDINGS: []}
    chosen = Weights()

    def report(recipe: Recipe, dataset: str, scores: pd.DataFrame) -> None:
        results[MODEL_SCORES].append(
            scores.reset_index().assign(stage="automation", model=recipe.name, dataset=dataset)
        )

    def curve(recipe: Recipe, varied: str, points: dict[float, pd.DataFrame]) -> None:
        rows = [(setting, *scores.loc["macro_f1"]) for setting, scores in points.items()]
        table = pd.DataFrame(rows, columns=["setting", "macro_f1", "std"])
        results[AUTOMATION_CURVES].append(table.assign(scorer=lesson.scorer, model=recipe.name, varied=varied))

    for recipe in {each.name: each for each in (*settings.compare, settings.model)}.values():
        job = job_for(recipe)
        if len(lesson.examples) > 2000 or recipe.model not in ("default", "logistic"):
            log.info(f"automation: {lesson.scorer}: testing {recipe.name} on {len(lesson.examples):,} labels")
        report(recipe, lesson.scorer, protocol.cross_validate(lesson.examples, job, settings.folds, settings.rounds))
        portrayed = lesson.subject == "occupations" and hasattr(model_for(job), "portrait")
        if recipe is settings.model or lesson.checks or portrayed:
            weights = protocol.train(lesson.examples, job)
            chosen = weights if recipe is settings.model else chosen
            for name, held in lesson.checks.items():
                report(recipe, f"{lesson.scorer}, on {name}", protocol.check(weights, held, job))
            results[OCCUPATION_EMBEDDINGS] += _portraits(lesson, weights, job) if portrayed else []
    if settings.learning_curve:
        points = protocol.learning_curve(lesson.examples, job_for(settings.model), settings.folds)
        curve(settings.model, "training share", points)
    if isinstance(settings, OccupationScoring) and settings.size_sweep:
        job = job_for(Recipe(model="gcn"))
        for varied, sizes in _SWEEP.items():
            jobs = {float(size): replace(job, recipe=job.recipe.model_copy(update={varied: size})) for size in sizes}
            points = {
                size: protocol.cross_validate(lesson.examples, each, settings.folds) for size, each in jobs.items()
            }
            curve(job.recipe, varied, points)
    return chosen, results


def scorable_occupations(job: Job) -> list[str]:
    """Those that the model knows anything of."""
    rated, with_tasks = list(job.catalogue.facts.ratings.index), list(job.catalogue.tasks["occupation"].unique())
    return with_tasks if job.recipe.model == "gcn" else rated or with_tasks


def _portraits(lesson: Lesson, weights: Weights, job: Job) -> list[pd.DataFrame]:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    model: Any = model_for(job)
    codes, examples, classes = scorable_occupations(job), lesson.examples, np.array(job.classes)
    inputs, learned = model.portrait(weights, codes, job)
    if min(inputs.shape) < 2:
        return []
    given = {
        code: classes[at]
        for item, at in zip(examples.items, examples.labels, strict=True)
        for code in item.split(PARTS)
    }
    clusters = KMeans(len(classes), n_init=5, random_state=job.seed).fit_predict(inputs)
    spread = TSNE(perplexity=min(30, len(codes) / 4), max_iter=500, random_state=job.seed).fit_transform(learned)
    pictures = {
        "t-SNE": (spread, classes[model.predict(weights, codes, job).labels]),
        "k-means": (PCA(2, random_state=job.seed).fit_transform(inputs), [f"cluster {each + 1}" for each in clusters]),
    }
    labels: dict[str, Any] = {
        "scorer": lesson.scorer,
        "model": job.recipe.name,
        "given_label": list(map(given.get, codes)),
    }
    return [
        pd.DataFrame(points, columns=["x", "y"]).assign(method=method, occupation=codes, group=groups, **labels)
        for method, (points, groups) in pictures.items()
    ]
