"""Texts as words and marks, each known by a hash of its lower-case form.

`C++` and `C#` are one word each. A hyphen between words counts as a space, and a single line break too.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from skillshift.compiled import compiled

Hashes = NDArray[np.uint64]
Places = NDArray[np.int64]

WORD, CAPITAL, UPPER, SINGLE, GLUED, HYPHENED, NEW_LINE, BREAK = (1 << bit for bit in range(8))
"""A token's flags. CAPITAL: it starts with one. UPPER: it has no small letter. SINGLE: it is one letter. GLUED,
HYPHENED and NEW_LINE say what stands before it. BREAK is the end of a block or of a text."""
MARGIN = 3
"""Breaks around each text, so that a rule can look this far to either side."""

_SMALL, _LARGE, _DIGIT, _UNSEEN, _SPACE, _LINE, _HYPHEN, _MARK, _IDEOGRAPH = range(9)
_DOT, _PLUS, _SHARP = map(ord, ".+#")
_SEED, PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Tokens:
    hashes: Hashes
    stems: Hashes
    """The hash without a version number: `python3` has that of `python`."""
    flags: NDArray[np.uint8]
    starts: Places
    """Each text's first token, and then the number of tokens."""

    def of_text(self, number: int) -> slice:
        return slice(self.starts[number], self.starts[number + 1] - MARGIN)


def tokenise(texts: Sequence[str]) -> Tokens:
    points = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
    return Tokens(*_scan(points, np.cumsum([0, *map(len, texts)]), *_alphabet()))


@cache
def _alphabet() -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """The kind and the lower-case form of each character up to U+FFFF. The last stands for all the later ones."""
    by_category = {"Lu": _LARGE, "Lt": _LARGE, "Nd": _DIGIT, "Cf": _UNSEEN, "Zs": _SPACE, "Cc": _SPACE}
    characters = list(map(chr, range(1 << 16)))
    categories = map(unicodedata.category, characters)
    kinds = np.array([by_category.get(each, _SMALL if each[0] in "LM" else _MARK) for each in categories], np.uint8)
    small = np.array([ord(each.lower()[0]) for each in characters], np.uint32)
    kinds[0x3040:0xA000] = _IDEOGRAPH  # Chinese and Japanese have no spaces, so each sign is a word.
    kinds[list(map(ord, "\n\u2028\u2029"))] = _LINE
    kinds[list(map(ord, "-_\u2010\u2011"))] = _HYPHEN
    small[0x2019] = ord("'")
    return kinds, small


@compiled
def _scan(
    points: NDArray[np.uint32], offsets: Places, kinds: NDArray[np.uint8], small: NDArray[np.uint32]
) -> tuple[Hashes, Hashes, NDArray[np.uint8], Places]:
    most = len(points) + MARGIN * len(offsets)
    hashes, stems, flags = np.zeros(most, np.uint64), np.zeros(most, np.uint64), np.full(most, BREAK, np.uint8)
    starts, count = np.empty(len(offsets), np.int64), MARGIN
    for text in range(len(offsets) - 1):
        starts[text] = count
        at, end, gap = offsets[text], offsets[text + 1], NEW_LINE
        while at < end:
            point = min(points[at], 0xFFFF)
            kind = kinds[point]
            before_word = at + 1 < end and kinds[min(points[at + 1], 0xFFFF)] <= _DIGIT
            value = stem = (_SEED ^ np.uint64(small[point])) * PRIME
            at += 1
            if kind in (_SPACE, _UNSEEN):
                gap &= NEW_LINE
                continue
            if kind == _LINE:
                count += gap == NEW_LINE and flags[count - 1] != BREAK
                gap = NEW_LINE
                continue
            if kind == _HYPHEN and gap == GLUED and before_word and flags[count - 1] & WORD:
                gap = HYPHENED
                continue
            if kind <= _DIGIT:
                length, lower = 1, kind == _SMALL
                while at < end:
                    inner = kinds[min(points[at], 0xFFFF)]
                    if inner > _UNSEEN:
                        break
                    if inner != _UNSEEN:
                        value = (value ^ np.uint64(small[points[at]])) * PRIME
                        length, lower = length + 1, lower or inner == _SMALL
                        stem = stem if inner == _DIGIT and length > 3 else value
                    at += 1
                plus = at + 1 < end and points[at] == _PLUS and points[at + 1] == _PLUS
                if plus or (length == 1 and at < end and points[at] == _SHARP):
                    value = stem = (value ^ np.uint64(points[at])) * PRIME
                    at, length = at + 1 + plus, length + 1
                gap |= WORD | CAPITAL * (kind == _LARGE) | UPPER * (not lower)
                gap |= SINGLE * (length == 1 and kind != _DIGIT)
            elif kind == _IDEOGRAPH:
                gap |= WORD
            elif (point == _DOT and before_word) or (point == _PLUS and gap == GLUED):
                value = stem = value * PRIME  # The dot of `.NET` is no full stop, and the plus of `A+` no "and".
            hashes[count], stems[count], flags[count] = value, stem, gap
            count, gap = count + 1, GLUED
        count += MARGIN
    starts[-1] = count
    return hashes[:count], stems[:count], flags[:count], starts
