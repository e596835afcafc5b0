"""From a section's settings to a recipe that any task can follow: which columns to take, and how to read them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from skillshift.errors import SkillshiftError
from skillshift.inputs.fields import Field, Layout
from skillshift.inputs.filters import check_condition, kind_for
from skillshift.inputs.formats.raw import Need, Request
from skillshift.inputs.values.distinct import MISSING
from skillshift.names import name_key, suggestion, tidy
from skillshift.settings.section import Input

Choice = TypeVar("Choice")
RESERVED = ("file", "row", "place", "record")


@dataclass(frozen=True)
class Source:
    """Where one of our columns comes from."""

    field: Field
    names: tuple[str, ...]
    missing: frozenset[str]
    recode: Mapping[str, str]
    width: int | None
    pattern: re.Pattern[str] | None

    def clean(self, text: str) -> str | None:
        """A cell's text after recoding, or None if it stands for a missing value."""
        key = name_key(text)
        if key in self.recode:
            return self.recode[key] or None
        return None if key in self.missing else tidy(text)


@dataclass(frozen=True)
class Reading:
    settings: Input
    sources: Mapping[str, Source]
    request: Request


def choose_layout(section: str, settings: Input, layouts: Mapping[str, Choice]) -> Choice | None:
    if settings.layout is not None and settings.layout not in layouts:
        known = f"The layouts are {', '.join(layouts)}." if layouts else "It has no layouts."
        raise SkillshiftError(f"[{section}] has an unknown layout {settings.layout!r}. {known}")
    return layouts[settings.layout] if settings.layout else None


def plan_reading(section: str, settings: Input, fields: Sequence[Field], layout: Layout) -> Reading:
    ours = {field.name: field for field in fields}
    for name in settings.columns:
        if name not in ours:
            hint = suggestion(name, ours) or f" A column of your own goes under [{section}.extra]."
            raise SkillshiftError(f"[{section}.columns] maps {name!r}, which is not a column of {section}.{hint}")
    for name in settings.extra:
        if name in (*ours, *RESERVED) or not re.fullmatch("[a-z][a-z0-9_]*", name):
            raise SkillshiftError(
                f"{name!r} cannot name a column of your own: use lower-case letters, digits and _, and none of the "
                f'standard names. Under [{section}.extra], write your_name = "Their Name".'
            )
    ours |= {name: Field(name, "text") for name in settings.extra}
    mapped = {name: tuple(theirs) for name, theirs in (settings.columns | settings.extra).items()}
    for name, condition in (*settings.keep.items(), *settings.drop.items()):
        if name not in ours:
            ours[name] = Field(name, kind_for(condition), bounds=(-float("inf"), float("inf")))
            mapped[name] = (name,)
        check_condition(name, ours[name].kind, condition)
    for setting in ("missing", "recode", "code_width", "code_pattern"):
        for name in getattr(settings, setting):
            if name not in ours:
                raise SkillshiftError(f"[{section}] {setting} names {name!r}, not a column.{suggestion(name, ours)}")

    sources, needs = {}, []
    for name, field in ours.items():
        # What a layout knows about a publisher's column does not hold for one that the user maps in its place.
        preset = Layout() if name in mapped and mapped[name] != layout.columns.get(name) else layout
        names = mapped[name] if name in mapped else layout.columns.get(name, (name, *field.aliases))
        missing = MISSING.union(
            field.missing, map(name_key, (*preset.missing.get(name, ()), *settings.missing.get(name, ())))
        )
        recode = {**preset.recode.get(name, {}), **settings.recode.get(name, {})}
        sources[name] = Source(
            field,
            names,
            missing.difference(map(name_key, settings.not_missing)),
            {name_key(old): str(new) for old, new in recode.items()},
            settings.code_width.get(name, preset.widths.get(name)),
            settings.code_pattern.get(name),
        )
        filtered = name in settings.keep or name in settings.drop
        if name in mapped:
            needs += [Need(name, (each,)) for each in names]
        if field.required or (filtered and name not in mapped):
            if not names:
                raise SkillshiftError(f"[{section}] cannot do without {name}.")
            needs.append(Need(name, names))
    request = Request(
        section,
        tuple(dict.fromkeys(name for source in sources.values() for name in source.names)),
        tuple(needs),
        frozenset(
            name for source in sources.values() if source.field.kind in ("list", "prose") for name in source.names
        ),
        settings.encoding,
        layout.quoted,
        settings.sheet,
    )
    return Reading(settings, sources, request)
