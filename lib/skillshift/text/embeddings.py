"""Embeddings that are computed once."""

from collections.abc import Sequence

import numpy as np

from skillshift.text import encoders, pretrained
from skillshift.text.memo import remembered


def embeddings(texts: Sequence[str], model: str) -> encoders.Vectors:
    """As `encoders.embed`. When every text is known, neither the model nor torch is loaded."""
    if not len(texts):
        return encoders.embed(texts, model)
    rows = remembered(
        f"embedding {pretrained.identity(model)}",
        texts,
        lambda new: [row.tobytes() for row in encoders.embed(new, model)],
        saved_every=4096,
    )
    return np.frombuffer(bytearray().join(rows), np.float32).reshape(len(texts), -1)
