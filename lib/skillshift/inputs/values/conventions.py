"""Choices that one value cannot settle but a file can: is 6/2/2024 in June, and is 55.000 a large number?"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from skillshift.errors import SkillshiftError


@dataclass
class Convention:
    """What the reading of one file has shown about one setting."""

    setting: str
    choices: tuple[str, str]
    fixed: str | None = None
    seen: dict[str, str] = field(default_factory=dict)
    """Each choice that some value proves, with that value."""
    assumed: str | None = None
    """The choice by which ambiguous values were read, if there were any."""
    doubt: str | None = None
    """An ambiguous value that has no safe default."""

    def saw(self, choice: str, value: str) -> None:
        self.seen.setdefault(choice, value)

    def assume(self, value: str, default: str, *, safe: bool) -> str:
        if self.fixed:
            return self.fixed
        if not safe:
            self.doubt = self.doubt or value
        self.assumed = self.assumed or next(iter(self.seen), default)
        return self.assumed


def settle(parts: list[Convention], elsewhere: Iterable[str], file: str, section: str) -> str | None:
    """The choice to read a file again with, or None if its first reading stands.

    The file's own values decide. If they prove nothing, the section's other files do, provided that they agree.
    """
    assumed = {part.assumed for part in parts} - {None}
    if not assumed:
        return None
    seen = {choice: value for part in parts for choice, value in part.seen.items()}
    first = parts[0]
    cure = (
        f"Set {first.setting} = {' or '.join(f'{chr(34)}{each}{chr(34)}' for each in first.choices)} under [{section}]."
    )
    if len(seen) > 1:
        raise SkillshiftError(f"{file} has both {' and '.join(map(repr, seen.values()))}, which disagree. {cure}")
    evidence = set(seen) or set(elsewhere)
    if len(evidence) == 1:
        return None if assumed == evidence else evidence.pop()
    if doubt := next((part.doubt for part in parts if part.doubt), None):
        raise SkillshiftError(f"In {file}, {doubt!r} can be read in two ways, and no other value says which. {cure}")
    return None
