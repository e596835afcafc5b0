"""The dictionary matcher: the skills that a text names."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.ingest.extraction.context import Doubt, Mask, believable, in_boilerplate
from skillshift.ingest.extraction.english import words
from skillshift.ingest.extraction.phrases import Phrases, index_phrases
from skillshift.ingest.extraction.tokens import Places, tokenise
from skillshift.lake.engine.tasks import batched
from skillshift.text.markup import normal

REMARK = r"(?<=\S) \([^()]+\)$"
"""What ends a name such as `Java (computer programming)`."""
_NO_SKILL, _BOILERPLATE = -1, -2
_CHARACTERS = 1 << 20
"""Matched at a time, which bounds the memory."""


@dataclass(frozen=True)
class Dictionary:
    skills: list[str]
    phrases: Phrases
    meanings: NDArray[np.int32]
    """Each phrase's position in `skills`, or a negative number."""
    doubts: NDArray[np.uint8]
    doubtful: Places
    """The skills whose own name could be an ordinary word or letter."""
    shared: list[str]
    """Spellings that several skills claim, and that count for none."""

    def find(self, texts: Sequence[str]) -> tuple[Places, Places]:
        """Each pair of a plain text and a skill that it names, once, as positions."""
        pairs = [np.empty(0, np.int64)]
        for chunk in batched(range(len(texts)), lambda at: len(texts[at]) + 1, _CHARACTERS):
            tokens = tokenise(texts[chunk[0] : chunk[-1] + 1])
            starts, ends, phrases = self.phrases.find(tokens)
            meanings = self.meanings[phrases]
            cues = meanings == _BOILERPLATE
            kept = (meanings >= 0) & ~in_boilerplate(tokens, starts[cues], ends[cues], starts)
            kept[kept] = believable(tokens, starts[kept], ends[kept], self.doubts[phrases[kept]])
            owners = chunk[0] + np.searchsorted(tokens.starts, starts[kept], "right") - 1
            pairs.append(np.unique(owners * len(self.skills) + meanings[kept]))
        return np.divmod(np.concatenate(pairs), len(self.skills))

    def is_boilerplate(self, sentences: Sequence[str]) -> Mask:
        tokens = tokenise(sentences)
        starts, _, phrases = self.phrases.find(tokens)
        cues = starts[self.meanings[phrases] == _BOILERPLATE]
        return np.isin(np.arange(len(sentences)), np.searchsorted(tokens.starts, cues, "right") - 1)


def build_dictionary(
    terms: pd.DataFrame,
    ambiguous: Collection[str] = (),
    ignore: Collection[str] = (),
    boilerplate: Collection[str] = (),
) -> Dictionary:
    """`terms` has `skill`, `spelling` and `rank`. Of the skills that claim a spelling, the lowest rank has it."""
    numbers, skills = pd.factorize(terms["skill"])
    kinds = dict.fromkeys(words("ordinary"), Doubt.ORDINARY) | dict.fromkeys(words("grammar"), Doubt.NAME)
    kinds |= dict.fromkeys((*words("names"), *(normal(each).lower() for each in ambiguous)), Doubt.NAME)
    last = int(terms["rank"].max()) + 1
    rows = [(-1, each, _NO_SKILL, Doubt.NONE) for each in map(normal, ignore)]
    rows += [(-1, each, _BOILERPLATE, Doubt.NONE) for each in map(normal, boilerplate)]
    rows += [(last, each, _BOILERPLATE, Doubt.NONE) for each in words("boilerplate")]
    for number, spelling, rank in zip(numbers.tolist(), map(normal, terms["spelling"]), terms["rank"], strict=True):
        doubt = _doubt(spelling, kinds)
        rows.append((rank, spelling, number, doubt))
        rows += [(last + 1 + rank, each, number, _doubt(each, kinds)) for each in _variants(spelling, doubt)]
    rows.sort(key=lambda row: row[0])
    ranks, meanings, doubts = (np.array([row[at] for row in rows], np.int32) for at in (0, 2, 3))
    phrases, firsts = index_phrases(tokenise([row[1] for row in rows]))
    # Of two names that differ only in a hyphen, the first stands for both.
    rivals = np.unique(firsts[(ranks == ranks[firsts]) & (meanings != meanings[firsts]) & (meanings[firsts] >= 0)])
    shared = [at for at in rivals if rows[at][1] != skills[meanings[at]]]
    meanings[shared] = _NO_SKILL
    doubtful = np.flatnonzero([_doubt(re.sub(REMARK, "", name), kinds) > Doubt.SHORT for name in skills])
    spellings = [rows[at][1] for at in shared if ranks[at] < last]
    return Dictionary(list(skills), phrases, meanings, doubts.astype(np.uint8), doubtful, spellings)


def _doubt(spelling: str, kinds: dict[str, Doubt]) -> Doubt:
    if len(spelling) == 1 and spelling.isascii():
        return Doubt.LETTER
    if kind := kinds.get(spelling.lower()):
        return Doubt.ACRONYM if spelling.isupper() else kind
    short = len(spelling) <= 2 or (len(spelling) == 3 and spelling.isupper() and re.search("[AEIOUY]", spelling))
    return Doubt.SHORT if short and spelling.isascii() and spelling.isalpha() else Doubt.NONE


def _variants(spelling: str, doubt: Doubt) -> Iterator[str]:
    """Other ways to write a term: `NodeJS` for `Node.js`, and the plural or singular of a phrase or abbreviation."""
    if spelling.lower().endswith(".js"):
        yield from (spelling[:-3] + "js", spelling[:-3] + " js")
    head, _, word = spelling.rpartition(" ")
    if len(word) > 2 and word.isalpha() and doubt <= Doubt.SHORT:
        if word[-1] not in "sS" and (head or word.isupper() or word.islower()):
            yield spelling + "s"
        elif head and re.search("[^siu]s$", word):
            yield spelling[:-1]
