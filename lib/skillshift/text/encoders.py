"""Texts as vectors."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skillshift.text import pretrained

Vectors = NDArray[np.float32]
MAX_TOKENS = 128
"""Longer texts are cut."""


def batches(tokenizer: Any, texts: Sequence[str], limit: int = MAX_TOKENS) -> Iterator[tuple[list[int], Any]]:
    """The positions of some texts, and their tokens on the device. Like lengths go together, to save padding."""
    budget = 2048 if pretrained.device() == "cpu" else 32768
    for start in range(0, len(texts), 50_000):
        ids = tokenizer(list(texts[start : start + 50_000]), truncation=True, max_length=limit)["input_ids"]
        order = sorted(range(len(ids)), key=lambda at: -len(ids[at]))
        done = 0
        while done < len(order):
            chosen = order[done : done + max(budget // max(len(ids[order[done]]), 1), 1)]
            done += len(chosen)
            padded = tokenizer.pad({"input_ids": [ids[at] for at in chosen]}, return_tensors="pt")
            yield [start + at for at in chosen], padded.to(pretrained.device())


def mean_of_tokens(states: Any, mask: Any) -> Any:
    """(texts, tokens, width) to (texts, width), leaving out the padding."""
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


@lru_cache(3)
def _encoder(model: str) -> tuple[Any, Any]:
    return pretrained.load("AutoTokenizer", model), pretrained.load("AutoModel", model).eval()


def embed(texts: Sequence[str], model: str) -> Vectors:
    """A row of length 1 for each text: the mean of the encoder's last layer."""
    tokenizer, encoder = _encoder(model)
    import torch

    vectors = np.empty((len(texts), encoder.config.hidden_size), np.float32)
    with torch.inference_mode():
        for rows, tokens in batches(tokenizer, texts):
            means = mean_of_tokens(encoder(**tokens).last_hidden_state.float(), tokens["attention_mask"])
            vectors[rows] = torch.nn.functional.normalize(means).cpu().numpy()
    return vectors
