"""When two spellings are the same name."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

FORMULA = r"^[=+\-@\t\r]"
"""How text starts that a spreadsheet would run."""
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\ufeff]")


def tidy(text: str) -> str:
    """The spelling to show: composed accents, single spaces, nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def name_key(text: str) -> str:
    """What all spellings of one name share. Punctuation counts: C, C++ and C# differ."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


@lru_cache(1 << 14)
def header_key(text: str) -> str:
    """What all spellings of one column name share: `Posted Date` is `posted_date`."""
    return re.sub(r"[\s_-]+", "_", name_key(text))


def cut_code(code: str, depth: int) -> str:
    """A code's first letters and digits: `15-2051.00` at depth 4 is `15-20`. A shorter code stays whole."""
    prefix = re.match(rf"(?:\W*\w){{{depth}}}", code)
    return prefix[0] if prefix else code


def suggestion(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choices, with a leading space; empty when none is close."""
    from rapidfuzz import fuzz, process

    def score(typed: str, choice: str, **_: object) -> float:
        # A very short choice is part of nearly everything, so it must resemble the whole of what was typed.
        return fuzz.ratio(typed, choice) if len(choice) < 4 else fuzz.WRatio(typed, choice)

    close = process.extract(name, list(choices), scorer=score, processor=name_key, score_cutoff=70, limit=5)
    close = [match for match in close if match[1] >= close[0][1] - 8]
    return f" Did you mean {' or '.join(repr(choice) for choice, _, _ in close)}?" if close else ""
