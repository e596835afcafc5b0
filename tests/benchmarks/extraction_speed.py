"""The dictionary matcher beside spaCy's PhraseMatcher, with the same spellings, on one core.

usage: python tests/benchmarks/extraction_speed.py POSTS.jsonl.gz TERMS [LAYOUT]

It needs spaCy, which the project does not. The posts have their text in the field `html`.
"""

import sys
import time

import pandas as pd
import pyarrow as pa
import spacy
from extraction import loader
from spacy.matcher import PhraseMatcher

from skillshift.ingest.extraction.dictionary import build_dictionary
from skillshift.ingest.extraction.matcher import skills_in
from skillshift.ingest.extraction.terms import read_terms
from skillshift.settings.raw_ads import Extract
from skillshift.text.markup import plain_text


def report(name, work, posts):
    """The better of two passes, so that both programs' caches are warm."""
    seconds = []
    for _ in range(2):
        start = time.perf_counter()
        found = work()
        seconds.append(time.perf_counter() - start)
    print(f"{name}: {posts / min(seconds):,.0f} posts a second, {found / posts:.1f} skills a post", flush=True)


def main(posts, path, layout=None):
    pa.set_cpu_count(1)
    html = pa.array(pd.read_json(posts, lines=True)["html"])
    texts = plain_text(html)
    terms = read_terms(Extract(path=path, layout=layout), loader()).query("not vague")
    ours = build_dictionary(terms)
    nlp = spacy.blank("en")
    theirs = PhraseMatcher(nlp.vocab, attr="LOWER")
    for skill, spellings in terms.groupby("skill")["spelling"]:
        theirs.add(skill, list(nlp.tokenizer.pipe(spellings)))

    print(f"{len(texts):,} posts, {len(terms):,} spellings")
    report("skillshift, from HTML", lambda: len(skills_in(html, ours).values), len(texts))
    report("skillshift, from plain text", lambda: len(ours.find(texts)[0]), len(texts))
    report(
        "spaCy, from plain text",
        lambda: sum(len({match[0] for match in theirs(doc)}) for doc in nlp.tokenizer.pipe(texts)),
        len(texts),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
