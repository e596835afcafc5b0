"""The papers' classical baselines, and the simple ones that the default must beat."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, normalize
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from skillshift.automation.examples import Examples
from skillshift.automation.models.graph import graph_for
from skillshift.automation.models.views import occupation_texts, once
from skillshift.automation.models.word_vectors import subword_vectors, summed
from skillshift.automation.scorer import Job, Verdicts, Weights
from skillshift.errors import SkillshiftError


def _features(examples: Examples, job: Job) -> Any:
    name, catalogue = job.recipe.model, job.catalogue
    if job.subject == "occupations":
        if name == "ratings_logistic":
            table: Any = catalogue.ratings
        elif name == "encoder_logistic":
            table = normalize(occupation_texts(job)) if len(catalogue.tasks) else np.empty((0, 0))
        else:
            table = once(catalogue, ("padded", job.recipe.vector_size, job.recipe.word_vectors), graph_for(job).padded)
        if not table.size:
            raise SkillshiftError(f"The model {name} needs [{'profiles' if 'ratings' in name else 'tasks'}].")
        return FunctionTransformer(lambda items: catalogue.mix(items) @ table)
    if name == "encoder_logistic":
        return FunctionTransformer(lambda texts: catalogue.vectors(texts, job.encoder))
    if name == "word_svm":
        vectors = subword_vectors(job, examples.items)
        return FunctionTransformer(lambda texts: normalize(summed(vectors, texts)))
    return TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)


def _classifier(name: str, seed: int) -> Any:
    match name:
        case "svm":
            return LinearSVC(class_weight="balanced", random_state=seed)
        case "word_svm":
            return SVC(class_weight="balanced")
        case "random_forest":
            return RandomForestClassifier(class_weight="balanced", random_state=seed, n_jobs=-1)
        case "decision_tree":
            return DecisionTreeClassifier(random_state=seed)
        case "adaboost":
            return AdaBoostClassifier(random_state=seed)
        case "lightgbm":
            from lightgbm import LGBMClassifier

            return LGBMClassifier(min_child_samples=5, random_state=seed, verbose=-1, n_jobs=1)
        case _:
            return LogisticRegression(class_weight="balanced", max_iter=1000)


def fit(examples: Examples, job: Job) -> Weights:
    pipeline = make_pipeline(_features(examples, job), _classifier(job.recipe.model, job.seed))
    return {"pipeline": pipeline.fit(examples.items, examples.labels)}


def predict(weights: Weights, items: Sequence[str], job: Job) -> Verdicts:
    """An SVM has no probabilities; the softmax of its margins stands in for them."""
    pipeline, probabilities = weights["pipeline"], np.zeros((len(items), len(job.classes)))
    if hasattr(pipeline, "predict_proba"):
        probabilities[:, pipeline.classes_] = pipeline.predict_proba(items)
    else:
        margins = pipeline.decision_function(items)
        probabilities[:, pipeline.classes_] = softmax(
            np.c_[-margins, margins] if margins.ndim == 1 else margins, axis=1
        )
    return Verdicts.of(probabilities)
