"""Finding what the user typed among the lake's names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Generic, TypeVar

from skillshift.errors import SkillshiftError
from skillshift.messages import listed
from skillshift.names import name_key, suggestion

Thing = TypeVar("Thing", bound=Hashable)


def _loose_key(name: str) -> str:
    """Also ignores accents, a bracketed gloss, plurals, and punctuation other than that of C++ and C#."""
    text = unicodedata.normalize("NFKD", re.sub(r"\s\([^)]*\)", "", name_key(name)).replace("&", " and "))
    words = re.findall(r"[\w+#]+", "".join(letter for letter in text if not unicodedata.combining(letter)))
    return "".join(word.removesuffix("s") if len(word) > 4 else word for word in words)


class Names(Generic[Thing]):
    """Things by name. A name is forgiven its form, but never its spelling: a near miss is only ever suggested."""

    def __init__(self, named: Iterable[tuple[str, Thing]]) -> None:
        self._named = list(named)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(name for name, _ in self._named))

    def _index(self, key: Callable[[str], str]) -> dict[str, list[Thing]]:
        index: dict[str, dict[Thing, None]] = defaultdict(dict)
        for name, thing in self._named:
            index[key(name)][thing] = None
        return {name: list(things) for name, things in index.items() if name}

    @cached_property
    def _exact(self) -> dict[str, list[Thing]]:
        return self._index(name_key)

    @cached_property
    def _loose(self) -> dict[str, list[Thing]]:
        return self._index(_loose_key)

    def exactly(self, typed: str) -> list[Thing]:
        return self._exact.get(name_key(typed), [])

    def find(self, typed: str) -> list[Thing]:
        return self.exactly(typed) or self._loose.get(_loose_key(typed), [])

    def one(
        self, typed: str, kind: str, label: Callable[[Thing], object], offers: Callable[[], Iterable[str]] | None = None
    ) -> Thing:
        """The one thing meant, or an error with the choices."""
        found = self.find(typed)
        if len(found) > 1:
            raise SkillshiftError(f"{typed!r} could be {listed((repr(label(each)) for each in found), 8)}. Say which.")
        if not found:
            raise SkillshiftError(f"There is no {kind} {typed!r}.{suggestion(typed, offers() if offers else self)}")
        return found[0]

    def containing(self, typed: str) -> list[Thing]:
        """The things whose name has all of the typed words."""
        words = set(map(_loose_key, typed.split()))
        return list(dict.fromkeys(thing for name, thing in self._named if words <= set(map(_loose_key, name.split()))))


def typed_list(names: str | Iterable[str]) -> list[str]:
    """Names given one by one, or in one text with `;` between them."""
    return [name.strip() for name in (names.split(";") if isinstance(names, str) else names) if name.strip()]
