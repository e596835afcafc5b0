"""Following a dotted name, such as `skills.skill`, into nested records."""

from typing import TypeAlias

import pyarrow as pa

from skillshift.errors import SkillshiftError
from skillshift.inputs.formats.raw import pick

Shape: TypeAlias = "dict[str, Shape] | list[Shape] | str | None"
"""A record, a list (of its one item's shape), a plain value, or None for what has only been seen null."""
Path = list[str | None]
"""Field names, with None for a step into a list."""

NAME_FIELDS = ("skill", "name", "skill_name", "label", "title")
"""Where a record in a list of skills keeps the name, unless the mapping says."""


def shape_of_type(kind: pa.DataType) -> Shape:
    if pa.types.is_struct(kind):
        return {field.name: shape_of_type(field.type) for field in kind}
    return [shape_of_type(kind.value_type)] if is_list(kind) else "value"


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def widened(shape: Shape, value: object) -> Shape:
    """The shape that also covers one more JSON value."""
    if isinstance(value, dict):
        record = shape if isinstance(shape, dict) else {}
        for key, item in value.items():
            record[key] = widened(record.get(key), item)
        return record
    if isinstance(value, list):
        inner = shape[0] if isinstance(shape, list) else None
        for item in value[:3]:
            inner = widened(inner, item)
        return [inner]
    return shape if shape is not None or value is None else "value"


def follow(shape: Shape, name: str, file: str, *, named_items: bool, whole: str = "") -> Path | None:
    """The way to a dotted name, or None if there is none. `whole` is the name before any of it was followed."""
    whole = whole or name
    if isinstance(shape, list):
        inner = follow(shape[0], name, file, named_items=named_items, whole=whole)
        return None if inner is None else [None, *inner]
    if not isinstance(shape, dict):
        return [] if not name else list(name.split(".")) if shape is None else None
    keys = list(shape)
    if not name:
        field = next((key for each in NAME_FIELDS if named_items and (key := pick(each, keys, file))), None)
        if field is None:
            raise SkillshiftError(
                f"In {file}, {whole} holds records, with the fields {', '.join(keys)}. Map the column to one of them, "
                f'as "{whole}.FIELD", or to [] to leave it out.'
            )
        return [field]
    first, _, rest = (name, "", "") if pick(name, keys, file) else name.partition(".")
    key = pick(first, keys, file)
    inner = None if key is None else follow(shape[key], rest, file, named_items=named_items, whole=whole)
    return None if inner is None else [key, *inner]


def dotted_names(shape: Shape) -> list[str]:
    """Every name that leads to a value, for messages."""
    if isinstance(shape, list):
        return dotted_names(shape[0])
    if not isinstance(shape, dict):
        return []
    return [name for key, inner in shape.items() for name in [f"{key}.{n}" for n in dotted_names(inner)] or [key]]
