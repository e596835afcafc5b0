"""The task paper's neural baselines: BiLSTM, GRU and Conv1D, on word vectors learned from the labels alone."""

from collections.abc import Sequence
from typing import Any

import torch

from skillshift.automation.examples import Examples
from skillshift.automation.models.descent import classify
from skillshift.automation.models.word_vectors import words
from skillshift.automation.scorer import Job, Verdicts, Weights
from skillshift.text.encoders import MAX_TOKENS
from skillshift.text.pretrained import device

_WIDTH = 64
_UNKNOWN = 1


def _network(name: str, vocabulary: int, classes: int) -> Any:
    readers = {
        "bilstm": lambda: torch.nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True),
        "gru": lambda: torch.nn.GRU(_WIDTH, _WIDTH, batch_first=True),
        "conv1d": lambda: torch.nn.Conv1d(_WIDTH, _WIDTH, 3, padding=1),
    }
    embedding = torch.nn.Embedding(vocabulary, _WIDTH, padding_idx=0)
    embedding.weight.data *= 0.1
    head = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(_WIDTH, classes))
    return torch.nn.ModuleDict({"embedding": embedding, "reader": readers[name](), "head": head}).to(device())


def _logits(network: Any, vocabulary: dict[str, int], texts: Sequence[str]) -> Any:
    rnn = torch.nn.utils.rnn
    ids = [[vocabulary.get(word, _UNKNOWN) for word in words(text)[:MAX_TOKENS]] or [_UNKNOWN] for text in texts]
    padded = rnn.pad_sequence(list(map(torch.tensor, ids)), batch_first=True).to(device())
    vectors, reader = network["embedding"](padded), network["reader"]
    if isinstance(reader, torch.nn.Conv1d):
        states = reader(vectors.transpose(1, 2)).relu().transpose(1, 2)
    else:
        packed = rnn.pack_padded_sequence(vectors, list(map(len, ids)), batch_first=True, enforce_sorted=False)
        states = rnn.pad_packed_sequence(reader(packed)[0], batch_first=True)[0]
    return network["head"](states.masked_fill((padded == 0)[..., None], -torch.inf).amax(1))


def fit(examples: Examples, job: Job) -> Weights:
    texts = examples.items
    known = sorted({word for text in texts for word in words(text)})
    vocabulary = {word: number for number, word in enumerate(known, _UNKNOWN + 1)}
    torch.manual_seed(job.seed)
    network = _network(job.recipe.model, len(vocabulary) + 2, len(examples.classes))
    epochs, rate = job.recipe.epochs or 10, job.recipe.learning_rate or 5e-3
    classify(
        network, lambda rows: _logits(network, vocabulary, [texts[at] for at in rows]), examples, epochs, rate, job.seed
    )
    return {"network": network, "vocabulary": vocabulary}


def predict(weights: Weights, items: Sequence[str], job: Job) -> Verdicts:
    with torch.inference_mode():
        starts = range(0, len(items), 256)
        logits = torch.cat([_logits(weights["network"], weights["vocabulary"], items[at : at + 256]) for at in starts])
    return Verdicts.of(logits.softmax(1).cpu().numpy().astype(float))
