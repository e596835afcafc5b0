"""What format readers are asked, and what they give."""

import io
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.inputs.formats import limits
from skillshift.messages import listed
from skillshift.names import header_key, suggestion

HEADER_ROWS = 50
"""How far down a file its header may be."""
FIRST_COLUMN = "#1"
"""Names a file's first column, whatever its heading."""


@dataclass(frozen=True)
class Need:
    """A column of ours that must be found, under any of these names."""

    column: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Request:
    section: str
    wanted: tuple[str, ...]
    """Names in the file. `a.b` may be the field `b` within the column `a`."""
    needs: tuple[Need, ...]
    lists: frozenset[str] = frozenset()
    """The wanted names whose value is a whole list; elsewhere a list gives its first item."""
    encoding: str | None = None
    quoted: bool = True
    sheet: str | None = None
    members: str | None = None
    """A pattern for the members of a zip that are wanted."""

    def without_need_for(self, names: Collection[str]) -> "Request":
        return replace(self, needs=tuple(need for need in self.needs if not set(need.names) & set(names)))

    def among(self, header: Sequence[str], file: str) -> dict[str, str]:
        """The header's name for each wanted column that it has."""
        if len(header) > limits.COLUMNS:
            raise SkillshiftError(f"{file} has over {limits.COLUMNS:,} columns, which is the limit, or no line ends.")
        matches = {name: pick(name, header, file) for name in self.wanted}
        return {name: match for name, match in matches.items() if match is not None}

    def require(self, found: Collection[str], header: Iterable[str], file: str) -> None:
        for need in self.needs:
            if not set(need.names) & set(found):
                names = [name for name in header if name.strip()]
                raise SkillshiftError(
                    f"{file} has no column {need.names[0]!r}.{suggestion(need.names[0], names)} Its columns are "
                    f"{listed((name[:40] for name in names), 20) or 'not named'}. Say which holds {need.column} "
                    f"under [{self.section}.columns]."
                )

    def header_row(self, rows: Sequence[Sequence[str]]) -> int:
        """Which of a file's first rows is the header: the first of those that name the most wanted columns.

        If none names any, as in a matrix of codes, it is the first row that is about as full as the usual one.
        """
        keys = {header_key(name) for name in self.wanted}
        named = [len(keys.intersection(map(header_key, row))) for row in rows]
        filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
        if max(named):
            return named.index(max(named))
        usual = sorted(filled)[len(filled) // 2]
        return next(at for at, cells in enumerate(filled) if cells >= min(max(usual - 1, 2), max(filled)))

    def top_level(self, header: Sequence[str], file: str) -> list[str]:
        """The columns of a nested table that hold anything wanted."""
        matches = {name: pick(name, header, file) or pick(name.partition(".")[0], header, file) for name in self.wanted}
        self.require([name for name, match in matches.items() if match], header, file)
        return list(dict.fromkeys(match for match in matches.values() if match))


def pick(name: str, header: Sequence[str], file: str) -> str | None:
    """The one entry of a header that spells `name`, give or take letter case and spacing; or the first like `name*`."""
    key = header_key(name)
    matches = [entry for entry in header if entry == name] or [entry for entry in header if header_key(entry) == key]
    if not matches and (name == FIRST_COLUMN or "*" in name):
        return next((entry for entry in header if name == FIRST_COLUMN or fnmatchcase(header_key(entry), key)), None)
    if len(matches) > 1:
        raise SkillshiftError(f"{file} has more than one column named {name!r}.")
    return matches[0] if matches else None


@dataclass(frozen=True)
class RawBatch:
    columns: dict[str, pa.Array]
    """By wanted name; a column that the file lacks is absent."""
    rows: NDArray[np.int64]
    broken: list[tuple[int, str]] = field(default_factory=list)
    """Rows that could not even be split into values, with the reason."""
    part: str | None = None
    header: Sequence[str] = ()
    """All of the file's columns, wanted or not."""


@dataclass(frozen=True)
class Document:
    """The bytes of one file, or of one member of a zip."""

    name: str
    opener: Callable[[], IO[bytes]]
    row_groups: range | None = None
    codec: str | None = None
    size: int = 0
    """Its bytes on disk."""

    def stream(self) -> io.BufferedReader:
        raw: Any = self.opener()
        return io.BufferedReader(
            limits.Expanding(self.name, raw, self.codec, self.size) if self.codec else raw, 1 << 20
        )

    def seekable(self) -> IO[bytes]:
        if not self.codec:
            return self.opener()
        whole = io.BytesIO()
        with self.stream() as stream:
            while whole.write(stream.read(1 << 24)):
                limits.check_whole(self.name, whole.tell())
        whole.seek(0)
        return whole

    def text(self, encoding: str | None) -> io.TextIOWrapper:
        """The document as text with `\\n` line ends and no byte-order mark."""
        encoding = encoding or self._encoding()
        return io.TextIOWrapper(self.stream(), "utf-8-sig" if encoding in ("utf-8", "utf_8") else encoding)

    def _encoding(self) -> str:
        # ASCII says nothing about an encoding, so the sample is the first stretch that has anything else.
        with self.stream() as stream:
            while (sample := stream.read(1 << 18)) and sample.isascii() and b"\0" not in sample:
                pass
            sample += b"" if sample.count(b"\0") > 100 else stream.readline(1 << 22)
        # The detector judges by how usual a text looks, and would take a rare Chinese name for Windows-1252.
        if b"\0" not in sample and sample.decode(errors="ignore").encode() == sample:
            return "utf-8"
        from charset_normalizer import from_bytes

        candidates = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
        best = from_bytes(sample, cp_isolation=candidates, threshold=1, preemptive_behaviour=False).best()
        if best is None:
            raise SkillshiftError(f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Set `encoding`.")
        return best.encoding
