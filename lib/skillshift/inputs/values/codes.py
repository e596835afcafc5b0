"""Codes and ids, which are always text, and the damage that spreadsheets do to them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.inputs.values.dates import MONTHS
from skillshift.inputs.values.distinct import Parsed, Unreadable, as_text, each_distinct, encoded, plain

_MONTH = "|".join(MONTHS)
_DATE = re.compile(rf"(?i)({_MONTH})[- ]\d{{2,4}}|\d{{1,2}}-({_MONTH})|\d{{4}}-\d\d-\d\d([ T].*)?|\d\d?/\d\d?/\d{{4}}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '\u2019]\d{3})+")
_ROUNDED = r"^\d[.,]\d+[eE]\+?\d+$"


def plain_code(text: str, width: int | None) -> str:
    """A code without what spreadsheets add (`2611.0`, `2,611`, `="0110"`), and with `width` digits if it has fewer."""
    code = re.sub(r'^(-?\d+)\.0$|^="(.*)"$', r"\1\2", unicodedata.normalize("NFKC", text).strip())
    code = re.sub(r"\D", "", code) if _GROUPED.fullmatch(code) else code
    return code.zfill(width) if width and code.isdigit() else code


def read_codes(
    values: pa.Array, clean: Callable[[str], str | None], width: int | None, pattern: re.Pattern[str] | None
) -> Parsed:
    def read(text: str) -> str | None:
        code = clean(plain_code(text, None))
        if code is None:
            return None
        if _DATE.fullmatch(code):
            raise Unreadable("is a code that a spreadsheet turned into a date; export the column as text")
        if pattern:
            if not (found := pattern.search(code)) or not found[0]:
                raise Unreadable("does not have the code_pattern")
            code = found[0]
        return plain_code(code, width)

    return each_distinct(encoded(values), read, pa.string())


def read_ids(values: pa.Array, missing: Collection[str]) -> Parsed:
    """Nearly every id is distinct, so this works on whole columns."""
    ids = as_text(plain(values))
    if pa.types.is_integer(values.type) or pc.all(pc.ascii_is_decimal(ids)).as_py():
        return Parsed(ids)
    ids = pc.utf8_trim_whitespace(ids)
    ids = pc.if_else(pc.is_in(pc.ascii_lower(ids), pa.array(list(missing), pa.string())), None, ids)
    if not pc.any(pc.or_(pc.match_substring(ids, "."), pc.match_substring(ids, ","))).as_py():
        return Parsed(ids)
    rounded = pc.match_substring_regex(ids, _ROUNDED)
    reason = pc.binary_join_element_wise("'", ids, "' was rounded by a spreadsheet; export the column as text", "")
    ids = pc.replace_substring_regex(ids, r"^(\d+)\.0$", r"\1")
    return Parsed(pc.if_else(rounded, None, ids), pc.if_else(rounded, reason, None))


def check_zeros(codes_by_source: Mapping[str, Iterable[str]], column: str) -> None:
    """Refuse to go on when one source has `110` for what another has as `0110`."""
    codes = {source: set(each) for source, each in codes_by_source.items()}
    padded = {code.lstrip("0"): (code, source) for source, each in codes.items() for code in each if code[0] == "0"}
    for source, each in codes.items():
        if not any(code[0] == "0" and len(code) > 1 for code in each):
            for code in sorted(each.intersection(padded)):
                whole, other = padded[code]
                if code not in codes[other]:
                    raise SkillshiftError(
                        f"{source} has the {column} {code!r} where {other} has {whole!r}: its leading zeros seem to "
                        f"be lost. Restore them with code_width = {{ COLUMN = {len(whole)} }} in its section."
                    )
