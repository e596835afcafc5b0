"""The skill paper's voting ensemble: four heads on slices of a fine-tuned encoder's layers, of which three vote."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from sklearn.metrics import roc_auc_score, roc_curve

from skillshift.automation.examples import Examples
from skillshift.automation.models import descent, transformer
from skillshift.automation.models.calibration import Matrix
from skillshift.automation.scorer import Job, Verdicts, Weights
from skillshift.errors import SkillshiftError
from skillshift.text.encoders import batches, mean_of_tokens
from skillshift.text.pretrained import device

_HEADS = 4
_VOTERS = 3
_VALIDATION_FOLDS = 5


def layer_slices(layers: int) -> list[list[int]]:
    """For each head: the embeddings, which all share, and three layers in a row. Head four ends at the last."""
    starts = np.linspace(1, max(layers - 2, 1), _HEADS).round().astype(int)
    return [[0, *(min(int(start) + step, layers) for step in range(3))] for start in starts]


def _inputs(model: Any, texts: Sequence[str], job: Job) -> Any:
    """Heads x texts x features: the mean over tokens of each layer in the head's slice."""
    layers, width = model.config.num_hidden_layers, model.config.hidden_size
    inputs = torch.empty(_HEADS, len(texts), 4 * width, device=device())
    with torch.no_grad():
        for rows, tokens in batches(transformer.tokenizer_for(job), texts):
            states = model(**tokens, output_hidden_states=True).hidden_states
            means = [mean_of_tokens(each, tokens["attention_mask"]) for each in states]
            inputs[:, rows] = torch.stack([torch.cat([means[at] for at in own], 1) for own in layer_slices(layers)])
    return inputs


def _heads(width: int) -> Any:
    nn = torch.nn
    return nn.ModuleList(nn.Sequential(nn.Linear(width, 64), nn.SELU(), nn.Linear(64, 1)) for _ in range(_HEADS)).to(
        device()
    )


def _logits(heads: Any, inputs: Any) -> Any:
    return torch.cat([head(own) for head, own in zip(heads, inputs, strict=True)], 1)


def choose_voters(chances: Matrix, labels: Matrix) -> tuple[Matrix, Matrix]:
    """The best heads by AUC, and each one's threshold: where true less false positive rate is greatest."""
    if len(set(labels)) < 2:
        return np.arange(_VOTERS), np.full(_VOTERS, 0.5)
    best = np.argsort([-roc_auc_score(labels, each) for each in chances.T], kind="stable")[:_VOTERS]
    curves = [roc_curve(labels, chances[:, head]) for head in best]
    return best, np.array([cuts[1:][np.argmax((true - false)[1:])] for false, true, cuts in curves])


def vote(chances: Matrix, thresholds: Matrix) -> Verdicts:
    """The majority decides, and its size is the confidence."""
    share, mean = (chances >= thresholds).mean(axis=1), chances.mean(axis=1).astype(float)
    return Verdicts(np.c_[1 - mean, mean], (share > 0.5).astype(np.int64), np.maximum(share, 1 - share))


def fit(examples: Examples, job: Job) -> Weights:
    if len(examples.classes) != 2:
        raise SkillshiftError("The ensemble takes labels of two classes.")
    taught, validation = next(examples.folds(_VALIDATION_FOLDS, job.seed))
    model = transformer.fine_tuned(taught, job)
    inputs = _inputs(model, taught.items, job)
    heads, labels = _heads(inputs.shape[2]), torch.as_tensor(taught.labels[:, None].repeat(_HEADS, 1)).to(inputs)

    def loss(rows: Matrix) -> Any:
        return torch.nn.functional.binary_cross_entropy_with_logits(_logits(heads, inputs[:, rows]), labels[rows])

    descent.descend(heads, loss, len(taught), descent.steps_in(5, len(taught)), 3e-4, job.seed)
    chances = _logits(heads, _inputs(model, validation.items, job)).sigmoid().detach().cpu().numpy()
    voters, thresholds = choose_voters(chances, validation.labels)
    own = {f"heads.{name}": values for name, values in descent.arrays_of(heads).items()}
    return descent.arrays_of(model) | own | {"voters": voters, "thresholds": thresholds}


def predict(weights: Weights, items: Sequence[str], job: Job) -> Verdicts:
    model = transformer.restored(weights, job)
    own = {name.removeprefix("heads."): values for name, values in weights.items() if name.startswith("heads.")}
    heads = descent.restored(_heads(4 * model.config.hidden_size), own)
    parts = [_logits(heads, _inputs(model, items[at : at + 4096], job)).detach() for at in range(0, len(items), 4096)]
    return vote(torch.cat(parts).sigmoid().cpu().numpy()[:, weights["voters"]], weights["thresholds"])
