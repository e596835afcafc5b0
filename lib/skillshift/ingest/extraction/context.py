"""Telling from its surroundings whether a match is a skill: `Go` from "go", `C` from "vitamin C"."""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from skillshift.ingest.extraction.english import words
from skillshift.ingest.extraction.tokens import (
    BREAK,
    CAPITAL,
    GLUED,
    HYPHENED,
    NEW_LINE,
    SINGLE,
    UPPER,
    WORD,
    Hashes,
    Places,
    Tokens,
    tokenise,
)

Mask = NDArray[np.bool_]

_LOOK_BACK, _LOOK_ON = 10, 80
"""The most tokens that boilerplate takes before and after its phrase, in case a text has no punctuation."""


class Doubt(IntEnum):
    """Why a spelling alone does not prove the skill."""

    NONE = 0
    SHORT = 1
    """An abbreviation, such as AWS."""
    ACRONYM = 2
    """An abbreviation that is also a word, such as REST."""
    ORDINARY = 3
    NAME = 4
    LETTER = 5


@cache
def _hashes(group: str) -> Hashes:
    """The last token of each of some marks, or of the words in a list."""
    marks = {
        "commas": [*",/&+()[]*\u2022\u00b7\u3001", "a+"],
        "stops": [*".!?|\u3002"],
        "pauses": [*":;-\u2013\u2014"],
        "domains": ["com", "org", "io", "co", "ai"],
    }
    tokens = tokenise(marks.get(group) or (words(group) if group.isalpha() else [group]))
    return np.array([tokens.hashes[tokens.of_text(each)][-1] for each in range(len(tokens.starts) - 1)])


class _Around:
    """The tokens near some matches. Step -1 is the one before a match, 0 its first, and 1 the one after it."""

    def __init__(self, tokens: Tokens, starts: Places, ends: Places) -> None:
        self._tokens, self._starts, self._ends = tokens, starts, ends

    def place(self, step: int) -> Places:
        return self._starts + step if step <= 0 else self._ends + step - 1

    def has(self, step: int, flags: int) -> Mask:
        return np.asarray(self._tokens.flags[self.place(step)] & flags > 0)

    def among(self, step: int, *groups: str) -> Mask:
        return np.isin(self._tokens.hashes[self.place(step)], np.concatenate(list(map(_hashes, groups))))

    def inner_dot(self, step: int) -> Mask:
        """Whether a token is a dot with a word on either side."""
        return self.has(step, GLUED) & np.isin(self._tokens.hashes[self.place(step)], _leading_dot())


@cache
def _leading_dot() -> np.uint64:
    tokens = tokenise([".a"])
    return np.uint64(tokens.hashes[tokens.starts[0]])


def in_boilerplate(tokens: Tokens, cue_starts: Places, cue_ends: Places, places: Places) -> Mask:
    """Which places lie between the start of a cue's clause and the end of its sentence."""
    back = tokens.flags.take(cue_starts[:, None] - np.arange(_LOOK_BACK + 1), mode="clip")
    opens = (back[:, 1:] & WORD == 0) | (back[:, :-1] & NEW_LINE > 0)
    after = cue_ends[:, None] + np.arange(_LOOK_ON)
    flags = tokens.flags.take(after, mode="clip")
    closes = (flags == BREAK) | (flags & (NEW_LINE | CAPITAL) == NEW_LINE | CAPITAL)
    closes |= np.isin(tokens.hashes.take(after, mode="clip"), _hashes("stops"))
    opens[:, -1] = closes[:, -1] = True
    begun = np.searchsorted(np.sort(cue_starts - opens.argmax(axis=1)), places, "right")
    return begun > np.searchsorted(np.sort(cue_ends + closes.argmax(axis=1)), places, "right")


def believable(tokens: Tokens, starts: Places, ends: Places, doubts: NDArray[np.uint8]) -> Mask:
    """Which matches, in order of place, are the skill that they spell."""
    near = _Around(tokens, starts, ends)
    matched = np.zeros(len(tokens.flags), bool)
    matched[starts] = matched[ends - 1] = True
    is_domain = near.inner_dot(1) & near.among(2, "domains")
    is_domain |= near.inner_dot(0) & ~matched[starts - 1] & (tokens.flags[ends - 1] & UPPER == 0)
    sure = (doubts == Doubt.NONE) | (np.isin(doubts, (Doubt.SHORT, Doubt.ACRONYM)) & near.has(0, UPPER))
    possible: Mask = ~is_domain & (sure | ~_ruled_out(near, matched, doubts))
    starts, ends, doubts = starts[possible], ends[possible], doubts[possible]
    possible[possible] = sure[possible] | _vouched_for(_Around(tokens, starts, ends), starts, ends, doubts)
    return possible


def _ruled_out(near: _Around, matched: Mask, doubts: NDArray[np.uint8]) -> Mask:
    def other(step: int) -> Mask:
        return np.asarray(~matched[near.place(step)])

    def other_letter(side: int) -> Mask:
        """As in `R & D`, `A/C` and `A, B or C`."""
        lone = near.has(2 * side, SINGLE) & (near.has(2 * side, UPPER) == near.has(0, UPPER)) & other(2 * side)
        is_word = near.among(2 * side, "grammar") & ~near.has(2 * side, GLUED) & (side > 0)
        return np.asarray(lone & near.among(side, "commas", "joiners") & ~is_word)

    compound = near.has(0, HYPHENED) & other(-1)
    compound |= near.has(1, HYPHENED) & other(1) & ~near.among(1, "technical")
    compound |= near.inner_dot(-1) | (near.has(0, GLUED) & near.among(-1, "'", "@", "#"))
    glued_and = (near.among(1, "&", "'") & near.has(1, GLUED)) | (near.among(-1, "&") & near.has(0, GLUED))
    numbering = (near.has(0, NEW_LINE) | near.among(-1, "(", "stops")) & near.among(1, ")")
    numbering |= near.has(0, NEW_LINE) & near.among(1, ".") & ~near.has(2, BREAK)
    label = near.among(-1, "labels") | glued_and | numbering | other_letter(-1) | other_letter(1)
    return np.asarray(compound | near.among(0, "grammar") | ((doubts == Doubt.LETTER) & label))


def _vouched_for(near: _Around, starts: Places, ends: Places, doubts: NDArray[np.uint8]) -> Mask:
    def joins(step: int) -> Mask:
        return near.among(step, "commas", "joiners", "pauses") | near.has(step, BREAK)

    # A match keeps company with the next if nothing but commas and the like stands between them.
    between = np.append(starts[1:], np.iinfo(np.int64).max)[: len(starts)] - ends
    with_next = (between <= 0) | (joins(1) & ((between == 1) | ((between == 2) & joins(2))))
    with_last = np.roll(with_next, 1)
    first = near.has(0, NEW_LINE) | near.among(-1, "stops") | (near.has(-1, NEW_LINE) & ~near.has(-1, WORD))
    free_left = first | joins(-1) | with_last
    free_right = joins(1) | near.among(1, "stops") | near.has(1, NEW_LINE)
    led = near.among(-1, "leads", "users")
    asked_for = (led & near.among(-2, "abilities")) | near.among(-1, "users")
    ordinary, technical = doubts == Doubt.ORDINARY, near.among(1, "technical")

    listed = (with_last & (free_right | with_next)) | (
        with_next & free_right & (free_left | led | near.among(1, "/", ","))
    )
    small = listed | (asked_for & free_right) | ((doubts == Doubt.SHORT) & (led | technical)) | (ordinary & technical)
    named = small | technical | ((with_last | with_next) & ~first) | (asked_for & ~near.has(1, CAPITAL))
    ends_well = free_right | near.among(1, "abilities") | (~first & ~near.has(1, CAPITAL))
    named |= ordinary & near.has(1, CAPITAL) & near.among(2, "technical")
    starts_well = (
        free_left | led | near.among(1, "abilities") | (ordinary & (~near.has(-1, CAPITAL) | near.has(-1, NEW_LINE)))
    )
    capitalised = np.where(doubts >= Doubt.ORDINARY, named, small)
    capitalised |= np.isin(doubts, (Doubt.ORDINARY, Doubt.LETTER)) & starts_well & ends_well
    return np.asarray(np.where(near.has(0, CAPITAL), capitalised, small))
