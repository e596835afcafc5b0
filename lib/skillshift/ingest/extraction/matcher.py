"""From a project's settings to something that any task can find skills with."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa

from skillshift.ingest.extraction.dictionary import build_dictionary
from skillshift.ingest.extraction.terms import SECTION, read_terms
from skillshift.ingest.extraction.tokens import Places
from skillshift.ingest.reference.loading import Loader
from skillshift.inputs.values.lists import gather
from skillshift.messages import listed, log
from skillshift.settings.raw_ads import Extract
from skillshift.text.markup import plain_text
from skillshift.text.pretrained import MINILM

_TEXTS = 4096
"""Cleaned at a time."""


class Matcher(Protocol):
    @property
    def skills(self) -> list[str]: ...

    def find(self, texts: Sequence[str]) -> tuple[Places, Places]:
        """Each pair of a plain text and a skill that it asks for, once, as positions."""


def prepare_matcher(settings: Extract, loader: Loader) -> Matcher:
    terms = read_terms(settings, loader)
    dictionary = build_dictionary(terms[~terms["vague"]], settings.ambiguous, settings.ignore, settings.boilerplate)
    if dictionary.shared and not any(each.layout for each in settings.lists):
        log.warning(f"In [{SECTION}], these are aliases of several skills, and so of none: {listed(dictionary.shared)}")
    if settings.matcher == "dictionary":
        return dictionary
    from skillshift.ingest.extraction.semantic import build_semantic

    log.info(f"ingest: embedding {len(terms):,} spellings of skills, unless that was done before")
    return build_semantic(terms, dictionary, settings.model or MINILM, settings.min_score)


def skills_in(texts: pa.Array, matcher: Matcher) -> pa.ListArray:
    """The skills of each plain or HTML text, as a dictionary of names."""
    owners, skills = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for start in range(0, len(texts), _TEXTS):
        found = matcher.find(plain_text(texts.slice(start, _TEXTS)))
        owners.append(start + found[0])
        skills.append(found[1])
    names = pa.DictionaryArray.from_arrays(np.concatenate(skills).astype(np.int32), pa.array(matcher.skills))
    return gather(np.concatenate(owners), names, len(texts))
