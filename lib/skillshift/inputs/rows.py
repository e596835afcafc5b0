"""Reading a file that does not go into the lake."""

from collections.abc import Iterator, Sequence
from typing import Any

from skillshift.errors import SkillshiftError
from skillshift.inputs.fields import Field, Layout
from skillshift.inputs.formats import read_raw
from skillshift.inputs.reading import plan_reading
from skillshift.inputs.records import Normaliser
from skillshift.lake import storage
from skillshift.messages import listed
from skillshift.settings.section import Input


def read_rows(
    section: str, settings: Input, path: str, fields: Sequence[Field], *, any_of: Sequence[str]
) -> Iterator[dict[str, Any]]:
    """Each row, with its number under `row`. There is nowhere to keep a reject, so one is an error."""
    reading = plan_reading(section, settings, fields, Layout())
    normalise = Normaliser(reading, path, {})
    for batch in read_raw(storage.absolute(path), path, reading.request):
        if not {name for each in any_of for name in reading.sources[each].names}.intersection(batch.columns):
            wanted = " or ".join(f"`{name}`" for name in any_of)
            raise SkillshiftError(f"{path} needs a column {wanted}; it has {listed(batch.header)}.")
        records = normalise(batch, separator="[;|]")
        for reject in records.rejects.to_pylist():
            raise SkillshiftError(f"{path}, row {reject['row']}: {reject['reason']}")
        for row in records.values.to_pylist():
            lists = {name: items for name, items in row.items() if isinstance(items, list)}
            yield row | {name: [*filter(None, map(reading.sources[name].clean, each))] for name, each in lists.items()}
