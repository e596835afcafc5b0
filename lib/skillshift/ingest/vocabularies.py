"""Lists of skills or occupations with their other names, which are read like any input."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like

from skillshift.errors import SkillshiftError
from skillshift.ingest.reference.loading import Loader, Preset, is_wanted
from skillshift.inputs.fields import Field
from skillshift.inputs.files import InputFile
from skillshift.inputs.reading import choose_layout
from skillshift.inputs.spark_tables import find_sources
from skillshift.inputs.values.distinct import MISSING
from skillshift.lake.engine.tasks import Engine
from skillshift.names import name_key, tidy
from skillshift.project import Project
from skillshift.settings.raw_ads import Names, Vocabulary
from skillshift.text.pretrained import identity

MAX_NAMES = 500_000
MAX_NAME_LENGTH = 500
ALIASES = Field("aliases", "list", aliases=("alias", "synonyms", "synonym", "alternative_labels", "alt_labels"))
DESCRIPTION = Field("description", "text")


def meaning_of(
    section: str, settings: Vocabulary, presets: Mapping[str, Preset], project: Project, engine: Engine
) -> dict[str, Any]:
    """All that decides what a vocabulary does: its settings and its files' bytes, but not where they lie."""

    def contents(names: Names) -> list[str]:
        preset, sources = choose_layout(section, names, presets) or Preset(), find_sources(names, project)
        wanted = "|".join(each.files or "" for each in (preset, *preset.lookups.values()))
        return [
            source.checksum() if isinstance(source, InputFile) else source.stamp(engine)
            for source in sources
            if len(sources) == 1 or is_wanted(source.name, wanted)
        ]

    first, *others = (names.meaning() | {"contents": contents(names)} for names in settings.lists)
    return first | {"also": others, "model": settings.model and identity(settings.model)}


def read_vocabulary(
    section: str, settings: Vocabulary, fields: Sequence[Field], presets: Mapping[str, Preset], loader: Loader
) -> pd.DataFrame:
    """The rows of all lists, with `aliases` as lists of text, and `list` to number the one that each is from."""
    frames = []
    for number, names in enumerate(settings.lists):
        rows = loader.load(section, names, (*fields, ALIASES, DESCRIPTION), loader.preset(section, names, presets))
        frames.append(
            rows.assign(aliases=pd.Series(_aliases(section, rows["aliases"], names), rows.index), list=number)
        )
    rows = pd.concat(frames, ignore_index=True)
    if (count := len(rows) + rows["aliases"].map(len).sum()) > MAX_NAMES:
        raise SkillshiftError(f"[{section}] has {count:,} names and aliases; the limit is {MAX_NAMES:,}.")
    for place, name, aliases in zip(rows["place"], rows[fields[-1].name], rows["aliases"], strict=True):
        if max(map(len, (name, *aliases))) > MAX_NAME_LENGTH:
            raise SkillshiftError(f"{place} has a name or alias of over {MAX_NAME_LENGTH} characters.")
    return rows


def _aliases(section: str, column: "pd.Series[Any]", settings: Names) -> list[list[str]]:
    given = settings.alias_separator
    separator = "\n" if settings.layout else r"[;|\n]" if given is None else re.escape(given) or "$^"
    cells: list[Sequence[str]] = [cell if is_list_like(cell) else [] for cell in column]
    lists = [
        [tidy(each) for item in cell for each in re.split(separator, item) if name_key(each) not in MISSING]
        for cell in cells
    ]
    filled = [each for each in lists if each]
    commas = [each[0] for each in filled if "," in each[0]]
    if (
        given is None
        and not settings.layout
        and max(map(len, filled), default=0) == 1
        and 3 * len(commas) > len(filled)
    ):
        raise SkillshiftError(
            f"{commas[0][:60]!r} may be one alias or several. Under [{section}], set alias_separator to "
            '",", or to "" if each cell is one alias.'
        )
    return lists
