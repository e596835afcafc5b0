"""Word and document vectors, trained on the catalogue's own text with gensim."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from skillshift.automation.models.views import once
from skillshift.automation.scorer import Job
from skillshift.errors import SkillshiftError
from skillshift.text.encoders import Vectors
from skillshift.text.pretrained import require_extra


def words(text: str) -> list[str]:
    return re.findall(r"\w[\w+#]*", text.casefold())


def _published(path: str) -> Any:
    """Vectors in word2vec's or fastText's text format, or in GloVe's, which lacks the first line of sizes."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_any

    try:
        with open_any(path, "rb") as file:
            headless = len(file.readline().split()) > 2
        return KeyedVectors.load_word2vec_format(path, no_header=headless)
    except (OSError, ValueError, EOFError) as error:
        raise SkillshiftError(f"Cannot read the word vectors {path}: {error}") from error


def _options(job: Job, size: int) -> dict[str, int]:
    """One worker, so that a seed gives the same vectors."""
    return {"vector_size": size, "min_count": 1, "epochs": 10, "seed": job.seed, "workers": 1}


def _start_from(model: Any, vectors: Any) -> None:
    shared = [word for word in model.wv.index_to_key if word in vectors]
    if shared:
        model.wv.vectors[[model.wv.key_to_index[word] for word in shared]] = vectors[shared]


def summed(vectors: Any, texts: Sequence[str]) -> Vectors:
    rows = np.zeros((len(texts), vectors.vector_size), np.float32)
    for row, text in zip(rows, texts, strict=True):
        row += sum(vectors[word] for word in words(text) if word in vectors)
    return rows


def subword_vectors(job: Job, taught: Sequence[str]) -> Any:
    """The project's `word_vectors`, or else fastText trained on the tasks or, if there are none, the labelled texts."""
    require_extra("Word vectors")
    from gensim.models import FastText

    corpus, path = tuple(job.catalogue.statements) or tuple(taught), job.recipe.word_vectors

    def make() -> Any:
        options = _options(job, job.recipe.vector_size)
        return _published(path) if path else FastText(list(map(words, corpus)), sg=1, bucket=100_000, **options).wv

    return once(job.catalogue, ("subwords", path, job.recipe.vector_size, corpus), make)


def node_vectors(job: Job, documents: Sequence[str], skills: Sequence[str]) -> tuple[Vectors, Vectors]:
    """Doc2Vec for each occupation's tasks, started from Word2Vec; and for each skill, its words' vectors summed."""
    require_extra("Word vectors")
    from gensim.models import Doc2Vec, Word2Vec
    from gensim.models.doc2vec import TaggedDocument

    start = _published(job.recipe.word_vectors) if job.recipe.word_vectors else None
    options = _options(job, job.recipe.vector_size if start is None else start.vector_size)
    sentences = list(map(words, [*job.catalogue.statements, *skills]))
    word_model = Word2Vec(**options)
    word_model.build_vocab(sentences)
    if start is not None:
        _start_from(word_model, start)
    word_model.train(sentences, total_examples=len(sentences), epochs=word_model.epochs)

    tagged = [TaggedDocument(words(text), [number]) for number, text in enumerate(documents)]
    document_model = Doc2Vec(**options)
    document_model.build_vocab(tagged)
    _start_from(document_model, word_model.wv)
    document_model.train(tagged, total_examples=len(tagged), epochs=document_model.epochs)
    return document_model.dv.vectors, summed(word_model.wv, skills)
