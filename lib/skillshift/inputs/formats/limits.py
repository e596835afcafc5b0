"""How much a file may hold, so that a small one cannot take all of a machine's memory, disk or time."""

import io
import zipfile
from typing import IO, Any

import pyarrow as pa

from skillshift.errors import SkillshiftError

ROW_CHARACTERS = 1 << 25
COLUMNS = 20_000
EXPANSION = 200
"""Tables of text shrink 3 to 50 times."""
ANY_EXPANSION_BYTES = 1 << 26
"""Up to here, a file may expand as many times as it likes."""
WHOLE_BYTES = 1 << 30
"""For what cannot be read piece by piece: a workbook, or Parquet inside gzip and the like."""
WORKBOOK_CELLS = 50_000_000


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(ANY_EXPANSION_BYTES, EXPANSION * packed):
        raise SkillshiftError(
            f"{name} expands to over {EXPANSION} times its size, which is the limit. If that is right, unpack it first."
        )


def check_whole(name: str, unpacked: int) -> None:
    if unpacked > WHOLE_BYTES:
        raise SkillshiftError(
            f"{name} must be read whole, and expands to over {WHOLE_BYTES >> 20:,} MiB, which is the limit. "
            "Save it as CSV or as plain Parquet."
        )


def check_row(name: str, row: int, characters: int) -> None:
    if characters > ROW_CHARACTERS:
        raise SkillshiftError(
            f"{name}, row {row}: it is over {ROW_CHARACTERS >> 20} MiB long, which is the limit, "
            "or a quote is opened and never closed."
        )


def unpacked_size(name: str, archive: zipfile.ZipFile, packed: int) -> int:
    """What a zip's directory says that it holds, if that is allowed. `zipfile` reads no further than that."""
    unpacked = sum(member.file_size for member in archive.infolist())
    check_expansion(name, packed, unpacked)
    return unpacked


class Expanding(io.RawIOBase):
    """A compressed stream, whose size shows only as it is read. `most` is what it takes on disk."""

    def __init__(self, name: str, packed: IO[bytes], codec: str, most: int) -> None:
        self._name, self._packed, self._most = name, packed, most
        self._stream, self._unpacked = pa.CompressedInputStream(packed, codec), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = int(self._stream.readinto(buffer))
        self._unpacked += count
        check_expansion(self._name, min(self._packed.tell(), self._most), self._unpacked)
        return count

    def close(self) -> None:
        self._packed.close()
        super().close()
