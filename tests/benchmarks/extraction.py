"""Both skill matchers on the ad sentences that Decorte et al. labelled with ESCO skills.

usage: python tests/benchmarks/extraction.py ESCO_ZIP ANNOTATIONS.csv ...
"""

import sys
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa

from skillshift.ingest.extraction.matcher import prepare_matcher, skills_in
from skillshift.ingest.reference.loading import Loader
from skillshift.names import tidy
from skillshift.project import Project
from skillshift.settings.raw_ads import Extract
from skillshift.text.embeddings import embeddings
from skillshift.text.markup import plain_text

SENTINELS = {"LABEL NOT PRESENT", "UNDERSPECIFIED"}


def loader():
    """One that reads files without a lake to record them in."""
    return Loader(Project(), mock.Mock(run_id=0))


def rp_at_5(scores, skills, truths):
    """Over the sentences that have a label: the labels among the best five, over as many as there could be."""
    best = np.array(skills)[np.argsort(-scores, axis=1, kind="stable")[:, :5]]
    return np.mean([len(truth.intersection(row)) / min(5, len(truth)) for row, truth in zip(best, truths, strict=True) if truth])  # fmt: skip


def precision_and_recall(found, truths):
    """Over all sentences, also those whose skills ESCO lacks."""
    right = sum(len(truth.intersection(each)) for each, truth in zip(found, truths, strict=True))
    return f"precision {right / sum(map(len, found)):.3f}, recall {right / sum(map(len, truths)):.3f}"


def main(esco, *files):
    semantic = prepare_matcher(Extract(path=esco, layout="esco", matcher="semantic"), loader())
    names = embeddings(semantic.skills, semantic.model)
    for file in files:
        labels = pd.read_csv(file, keep_default_na=False).groupby("sentence", sort=False)["label"]
        truths = labels.agg(lambda each: set(map(tidy, each)) - SENTINELS)
        sentences = pa.array(truths.index)
        ours = rp_at_5(np.vstack(list(semantic.scores(plain_text(sentences)))), semantic.skills, truths)
        plain = rp_at_5(embeddings(list(truths.index), semantic.model) @ names.T, semantic.skills, truths)
        print(f"{file}: {len(truths)} sentences, {sum(map(bool, truths))} with a label")
        print(f"  RP@5 {ours:.3f}; of the plain encoder's nearest names {plain:.3f}")
        for name, matcher in (("dictionary", semantic.dictionary), ("semantic", semantic)):
            print(f"  {name}: {precision_and_recall(skills_in(sentences, matcher).to_pylist(), truths)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
