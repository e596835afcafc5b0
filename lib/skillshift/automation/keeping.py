"""Scorers' weights and embeddings, as the lake holds them."""

import io

import numpy as np
import pyarrow as pa

from skillshift.automation.catalogue import Catalogue
from skillshift.automation.scorer import Weights
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.automation import AUTOMATION_MODELS, TEXT_EMBEDDINGS

_PART = 1 << 25


def packed(scorer: str, weights: Weights) -> pa.Table:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **weights)
    content = file.getbuffer()
    parts = [bytes(content[start : start + _PART]) for start in range(0, len(content), _PART)]
    return pa.table({"scorer": [scorer] * len(parts), "part": range(len(parts)), "content": parts})


def unpacked(snapshot: Snapshot, scorer: str) -> Weights:
    parts = snapshot.read(AUTOMATION_MODELS, scorer=scorer).sort_by("part")["content"].to_pylist()
    return dict(np.load(io.BytesIO(b"".join(parts)), allow_pickle=False))


def embedding_rows(catalogue: Catalogue) -> pa.Table:
    rows = [
        {"encoder": encoder, "text": text, "vector": vector.astype("<f4").tobytes()}
        for encoder, vectors in catalogue.kept.items()
        for text, vector in vectors.items()
    ]
    return pa.Table.from_pylist(rows, TEXT_EMBEDDINGS.schema)
