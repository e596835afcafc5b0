"""What every model is: a module under `models` with `fit` and `predict`."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from skillshift.automation.catalogue import Catalogue
from skillshift.automation.examples import Examples, Positions
from skillshift.automation.needs import encoder_of
from skillshift.settings.automation import LanguageModel, Recipe
from skillshift.text import pretrained

Weights = dict[str, Any]
"""All that a model learned. In a model that the lake can keep, every value is an array."""

_OWN_MODULE = {"transformer", "ensemble", "heuristic", "gcn"}
_NETWORKS = {"bilstm", "gru", "conv1d"}


@dataclass(frozen=True)
class Job:
    """What a model is to do, and all that it may draw on besides labels."""

    recipe: Recipe
    subject: str
    score: str
    classes: tuple[str, ...]
    catalogue: Catalogue
    language_model: LanguageModel
    seed: int = 0
    typed: bool = False
    """Treat every text as new, even if it is one of the catalogue's."""
    domain_texts: Sequence[str] = ()

    @property
    def encoder(self) -> str:
        return encoder_of(self.recipe, self.subject)


@dataclass(frozen=True)
class Verdicts:
    probabilities: NDArray[np.float64]
    """Items x classes."""
    labels: Positions
    confidence: NDArray[np.float64]

    @classmethod
    def of(cls, probabilities: NDArray[np.float64], leaning: NDArray[np.float64] | float = 1) -> "Verdicts":
        """Each item gets its likeliest class, after multiplying by `leaning`."""
        labels = (probabilities * leaning).argmax(axis=1).astype(np.int64)
        return cls(probabilities, labels, probabilities[np.arange(len(labels)), labels])

    @property
    def risk(self) -> NDArray[np.float64]:
        return np.asarray(self.probabilities @ np.linspace(0, 1, self.probabilities.shape[1]), float)


class Model(Protocol):
    def fit(self, examples: Examples, job: Job) -> Weights: ...

    def predict(self, weights: Weights, items: Sequence[str], job: Job) -> Verdicts: ...


def model_for(job: Job) -> Model:
    name = job.recipe.model
    if name in (*_OWN_MODULE, *_NETWORKS):
        pretrained.require_extra(f"The model {name}")
    module = name if name in ("default", *_OWN_MODULE) else "networks" if name in _NETWORKS else "baselines"
    return cast(Model, import_module(f"skillshift.automation.models.{module}"))
