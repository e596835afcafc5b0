"""The semi-supervised graph convolutional network for occupations (AOC-GCN)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy.special import softmax

from skillshift.automation.examples import Examples
from skillshift.automation.models.graph import graph_for
from skillshift.automation.models.process import Matrix
from skillshift.automation.scorer import Job, Verdicts, Weights
from skillshift.measures.distances import z_scores
from skillshift.text.pretrained import device


def _tensor(values: Any) -> Any:
    return torch.as_tensor(np.asarray(values, np.float32), device=device())


def fit(examples: Examples, job: Job) -> Weights:
    """Two layers, each of which combines a node's own state with its neighbours' (the paper's equation 7).

    The whole graph takes part, so the result is every occupation's state and logits.
    """
    graph, recipe, occupations = graph_for(job), job.recipe, len(job.catalogue.codes)
    features = np.vstack([z_scores(each.astype(float)) for each in (graph.occupations, graph.skills)])
    smoothing = graph.smoothing()
    first = _tensor(np.hstack([features, smoothing @ features]))
    mix = job.catalogue.mix(examples.items)
    labelled = _tensor(mix.toarray()), _tensor((mix @ smoothing[:occupations]).toarray())

    torch.manual_seed(job.seed)
    size = recipe.hidden_size
    shapes = [(first.shape[1], size), (2 * size, size), (size, len(examples.classes))]
    layers = torch.nn.ModuleList(torch.nn.Linear(*shape) for shape in shapes).to(device())
    optimiser = torch.optim.Adam(layers.parameters(), recipe.learning_rate or 1e-3, weight_decay=5e-3)
    labels = torch.as_tensor(examples.labels.copy(), device=device())

    def second(own: Any, around: Any) -> Any:
        return layers[1](torch.cat([own, around], 1)).relu()

    for _ in range(recipe.epochs or 40):
        hidden = torch.nn.functional.dropout(layers[0](first).relu(), 0.5)
        states = second(labelled[0] @ hidden[:occupations], labelled[1] @ hidden)
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(layers[2](states), labels).backward()
        optimiser.step()
    with torch.no_grad():
        hidden = layers[0](first).relu()
        states = second(hidden[:occupations], _tensor(smoothing[:occupations] @ hidden.cpu().numpy()))
        return {"states": states.cpu().numpy(), "logits": layers[2](states).cpu().numpy()}


def predict(weights: Weights, items: Sequence[str], job: Job) -> Verdicts:
    return Verdicts.of(softmax(job.catalogue.mix(items) @ weights["logits"].astype(float), axis=1))


def portrait(weights: Weights, items: Sequence[str], job: Job) -> tuple[Matrix, Matrix]:
    """Occupations' inputs, and their states in the last layer."""
    mix = job.catalogue.mix(items)
    return mix @ graph_for(job).occupations, mix @ weights["states"]
