"""How a file writes skills that are not in native lists: with which separator, or one to a row."""

import re
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.inputs.formats.nesting import is_list
from skillshift.inputs.formats.raw import RawBatch
from skillshift.inputs.reading import Reading
from skillshift.inputs.values.distinct import as_text, plain
from skillshift.settings.ads import Ads

_SAMPLE = 20_000


@dataclass(frozen=True)
class SkillStyle:
    separator: str = "[;|]"
    """A pattern; empty when a cell is one skill."""
    one_per_row: bool = False


def skill_style(first: RawBatch, reading: Reading, settings: Ads, file: str) -> SkillStyle:
    """Judge from a file's first rows, as far as the settings leave it open."""

    def sample(column: str) -> pa.Array | None:
        found = [first.columns[name] for name in reading.sources[column].names if name in first.columns]
        return plain(found[0].slice(0, _SAMPLE)) if found else None

    cells, ids = sample("skills"), sample("ad_id")
    given = None if settings.skill_separator is None else re.escape(settings.skill_separator)
    if settings.one_row_per_skill:
        if ids is None:
            raise SkillshiftError(f"{file} needs an ad_id for one_row_per_skill; map it under [ads.columns].")
        return SkillStyle(given or "", True)
    if cells is None or is_list(cells.type) or pa.types.is_nested(cells.type):
        return SkillStyle()
    cells = pc.utf8_trim_whitespace(as_text(cells))
    filled = cells.filter(pc.not_equal(cells, ""))

    def share(pattern: str) -> float:
        return float(pc.mean(pc.match_substring_regex(filled, pattern)).as_py() or 0)

    lists = share(rf"^\[|{given}" if given else r"^\[|[;|]")
    repeats = 0.0
    if ids is not None and len(ids) and settings.one_row_per_skill is None:
        rows = pa.table({"id": as_text(ids), "cell": cells}).filter(pc.field("id") != "")
        repeats = 1 - pc.count_distinct(rows["id"]).as_py() / max(
            1, rows.group_by(["id", "cell"]).aggregate([]).num_rows
        )
    if repeats > 0.25 and lists < 0.25:
        return SkillStyle(given or "", True)
    if given is None and not lists and share("[,\n]") > 1 / 3:
        example = filled.filter(pc.match_substring_regex(filled, "[,\n]"))[0].as_py()
        raise SkillshiftError(
            f"In {file}, {example[:60]!r} may be one skill or several. Under [ads], set skill_separator to "
            '"," or "\\n", or to "" if each cell is one skill.'
        )
    semicolons, bars = share(";"), share(r"\|")
    separator = given if given is not None else ";" if semicolons > bars else r"\|" if bars else "[;|]"
    # Rows sorted by skill show no repeated id near the top, yet each is only a piece of an ad.
    singles = len(filled) > 0 and not lists and ids is not None and settings.one_row_per_skill is None
    return SkillStyle(separator, singles)
