"""The columns that an input has, and a publisher's way of laying them out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["id", "code", "text", "prose", "date", "number", "amount", "flag", "list"]
"""An amount is a number that is often in the thousands, so that `55.000` is no safer to read one way than the other.
Prose is long text, which is kept as it is."""


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    required: bool = False
    aliases: tuple[str, ...] = ()
    """Other names under which a file may have it, without a mapping."""
    bounds: tuple[float, float] = (0, math.inf)
    missing: tuple[str, ...] = ()
    """Placeholders that are particular to this column."""
    whole_row: bool = False
    """The column is optional, but where a file has it, a row is of no use without it."""

    @property
    def vital(self) -> bool:
        """Whether an unreadable value costs the whole row. An optional number is only left empty."""
        return self.required or self.whole_row or self.kind not in ("number", "amount")


@dataclass(frozen=True)
class Layout:
    """Defaults for a section's settings. A column that a delivery lacks is simply left empty."""

    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    missing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    recode: Mapping[str, Mapping[str, str | int | float]] = field(default_factory=dict)
    widths: Mapping[str, int] = field(default_factory=dict)
    quoted: bool = True
