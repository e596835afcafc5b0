"""Title coding beside character TF-IDF and the plain encoder, on ad titles that are labelled with ESCO occupations.

usage: python tests/benchmarks/titles.py ESCO_ZIP TITLES.csv [held-out|tuning|all]

The halves are fixed by a hash of the title. The coders' weights were chosen on the tuning half.
"""

import hashlib
import sys
import time
import zipfile

import numpy as np
import pandas as pd
from extraction import loader
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import safe_sparse_dot

from skillshift.ingest.coding.classification import read_classification
from skillshift.ingest.coding.coder import code_titles
from skillshift.names import name_key
from skillshift.settings.raw_ads import Coding
from skillshift.text.embeddings import embeddings
from skillshift.text.pretrained import MINILM

SHARES = (1, 0.75, 0.5, 0.25, 0.1)


def nearest(titles, names, owners):
    """The occupation with the nearest name, and its cosine. A name that several have goes to one whose title it is."""
    best = []
    for start in range(0, titles.shape[0], 500):
        cosines = safe_sparse_dot(titles[start : start + 500], names.T, dense_output=True)
        best.append(np.c_[owners[cosines.argmax(axis=1)], cosines.max(axis=1)])
    best = np.vstack(best)
    return best[:, 0].astype(int), best[:, 1]


def main(esco, file, half="held-out"):
    settings = Coding(path=esco, layout="esco")
    occupations = read_classification(settings, loader())
    with zipfile.ZipFile(esco) as archive:
        codes = pd.read_csv(archive.open("occupations_en.csv"), dtype=str).set_index("conceptUri")["code"]
    rows = pd.read_csv(file, keep_default_na=False)
    rows = rows.assign(code=rows["conceptUri"].map(codes)).dropna(subset="code")
    held_out = rows["vacancyTitle"].map(lambda title: hashlib.sha256(name_key(title).encode()).digest()[0] % 2 == 1)
    rows = {"held-out": rows[held_out], "tuning": rows[~held_out], "all": rows}[half]
    titles, truth = list(rows["vacancyTitle"]), rows["code"].to_numpy(str)

    pairs = sorted((at > 0, owner, name) for owner, own in enumerate(occupations.names) for at, name in enumerate(own))
    names, owners = [pair[2] for pair in pairs], np.array([pair[1] for pair in pairs])
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True, dtype=np.float32)
    coders = {
        "character TF-IDF": lambda: nearest(letters.fit(names).transform(titles), letters.transform(names), owners),
        "plain encoder": lambda: nearest(embeddings(titles, MINILM), embeddings(names, MINILM), owners),
        "lexical": lambda: code_titles(titles, occupations, None),
        "semantic": lambda: code_titles(titles, occupations, MINILM),
    }
    same = rows.groupby(rows["vacancyTitle"].map(name_key))["code"]
    repeated = same.transform("size") - 1
    agreeing = same.transform(lambda own: own.map(own.value_counts())).astype(int) - 1
    print(f"An ad and another with the same title have the same label in {(agreeing / repeated).mean():.1%} of cases.")
    print(f"{len(titles):,} titles. Accuracy by ESCO occupation / ISCO group, on the surest of {SHARES}:")
    for name, coder in coders.items():
        start = time.process_time()
        best, confidence = coder()
        guesses, surest = np.array(occupations.codes)[best], np.argsort(-confidence, kind="stable")
        right = np.c_[guesses == truth, guesses.astype("U4") == truth.astype("U4")]
        cells = ["{:.3f} / {:.3f}".format(*right[surest[: round(share * len(titles))]].mean(0)) for share in SHARES]
        print(f"{name:17}", *cells, f"{time.process_time() - start:.0f} s", sep=" | ")
        if name in ("lexical", "semantic"):
            coded = confidence >= settings.min_confidence
            print(f"  by default {coded.mean():.1%} are coded, with", "{:.3f} / {:.3f}".format(*right[coded].mean(0)))


if __name__ == "__main__":
    main(*sys.argv[1:])
