"""Finding many phrases at once: a trie of tokens, held as one hash table of all its paths."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skillshift.compiled import compiled
from skillshift.ingest.extraction.tokens import MARGIN, PRIME, Hashes, Places, Tokens

_ROOT = np.uint64(1)


@dataclass(frozen=True)
class Phrases:
    paths: Hashes
    """0 marks a free slot."""
    entries: NDArray[np.int32]
    """The phrase that ends with each path, or -1."""

    def find(self, tokens: Tokens) -> tuple[Places, Places, Places]:
        """Where phrases start and end, and which they are. One that lies within a longer one does not count."""
        found = _longest(tokens.hashes, tokens.stems, self.paths, self.entries)
        return found[0], found[1], found[2]


def index_phrases(tokens: Tokens) -> tuple[Phrases, Places]:
    """A trie of some texts, and for each the first of them that has the same tokens. That one is what is found."""
    size = 1 << (2 * int(tokens.starts[-1] - MARGIN * len(tokens.starts)) + 4096).bit_length()
    phrases = Phrases(np.zeros(size, np.uint64), np.full(size, -1, np.int32))
    return phrases, _insert(tokens.hashes, tokens.starts, phrases.paths, phrases.entries)


@compiled
def _step(path: np.uint64, token: np.uint64, paths: Hashes) -> tuple[np.uint64, int]:
    """A path with one more token, and the slot that holds it or would."""
    path = ((path ^ (path >> np.uint64(29))) * PRIME + token) * PRIME | _ROOT
    slot = int(path >> np.uint64(36)) & (len(paths) - 1)
    while paths[slot] and paths[slot] != path:
        slot = (slot + 1) & (len(paths) - 1)
    return path, slot


@compiled
def _insert(hashes: Hashes, starts: Places, paths: Hashes, entries: NDArray[np.int32]) -> Places:
    firsts = np.arange(len(starts) - 1)
    for phrase in range(len(firsts)):
        path, end = _ROOT, starts[phrase + 1] - MARGIN
        for at in range(starts[phrase], end):
            path, slot = _step(path, hashes[at], paths)
            paths[slot] = path
            if at == end - 1:
                if entries[slot] < 0:
                    entries[slot] = phrase
                firsts[phrase] = entries[slot]
    return firsts


@compiled
def _longest(hashes: Hashes, stems: Hashes, paths: Hashes, entries: NDArray[np.int32]) -> Places:
    found, count, reach = np.empty((3, len(hashes)), np.int64), 0, 0
    for start in range(len(hashes)):
        path, end, entry = _ROOT, 0, -1
        for at in range(start, len(hashes)):
            longer, slot = _step(path, hashes[at], paths)
            if not paths[slot] and stems[at] != hashes[at]:
                longer, slot = _step(path, stems[at], paths)
            if not paths[slot]:
                break
            path = longer
            if entries[slot] >= 0:
                end, entry = at + 1, entries[slot]
        if end > reach:
            found[0, count], found[1, count], found[2, count] = start, end, entry
            count, reach = count + 1, end
    return found[:, :count]
