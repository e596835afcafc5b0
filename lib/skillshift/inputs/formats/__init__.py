"""One reader for each file format. All give the same thing: batches of the wanted columns, values as found."""

import csv
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from urllib.parse import unquote

import pyarrow as pa

from skillshift.errors import SkillshiftError
from skillshift.inputs.formats import limits
from skillshift.inputs.formats.raw import Document, RawBatch, Request
from skillshift.lake import storage

_CODECS = {"gz": "gzip", "gzip": "gzip", "bz2": "bz2", "zst": "zstd"}
_READERS = {
    **dict.fromkeys(("csv", "tsv", "tab", "txt", "psv"), "delimited"),
    **dict.fromkeys(("jsonl", "ndjson", "json"), "json_lines"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    **dict.fromkeys(("xlsx", "xlsm", "xls", "ods"), "workbook"),
}


def _endings(name: str) -> tuple[str, str | None]:
    """A name's format ending, and its compression."""
    stem, _, last = name.lower().rpartition(".")
    return (stem.rpartition(".")[2], _CODECS[last]) if last in _CODECS else (last, None)


def is_data_file(name: str) -> bool:
    ending, codec = _endings(name)
    return ending in _READERS or ending == "zip" or codec is not None


def is_plain_parquet(name: str) -> bool:
    ending, codec = _endings(name)
    return _READERS.get(ending) == "parquet" and codec is None


def read_raw(address: str, name: str, request: Request, row_groups: range | None = None) -> Iterator[RawBatch]:
    """Read one file. Whatever is wrong with it as a whole becomes an error that names it."""
    try:
        about = storage.info(address)
        if not about.is_file:
            raise SkillshiftError(f"{name} is gone, or a Spark task cannot see it at {address}.")
        if not about.size:
            raise SkillshiftError(f"{name} is empty.")
        if _endings(address)[0] == "zip":
            yield from _read_archive(address, name, about.size, request)
        else:
            document = Document(name, lambda: storage.open_to_read(address), row_groups, size=about.size)
            yield from _with_folder_columns(document, address, request)
    except UnicodeError as error:
        raise SkillshiftError(f"{name} is not in one text encoding ({error}). Set `encoding`.") from error
    except NotImplementedError as error:  # Windows packs large files with Deflate64, which `zipfile` lacks.
        raise SkillshiftError(f"Cannot read {name}: {error}. If it is a zip, unpack it first.") from error
    except (OSError, EOFError, pa.ArrowException, csv.Error, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise SkillshiftError(f"Cannot read {name}; it may be cut short or damaged: {error}") from error


def _read(document: Document, file_name: str, request: Request) -> Iterator[RawBatch]:
    ending, codec = _endings(file_name)
    reader = import_module(f"{__name__}.{_READERS.get(ending, 'delimited')}")
    batches: Iterator[RawBatch] = reader.read(replace(document, codec=codec), request)
    return batches


def _with_folder_columns(document: Document, address: str, request: Request) -> Iterator[RawBatch]:
    """Folders named `region=North`, as Spark writes them, give their value to every row."""
    folders = {key: unquote(value) for key, value in re.findall(r"(?<=/)([^/=]+)=([^/]*)(?=/)", address)}
    constants = {wanted: folders[key] for wanted, key in request.among(list(folders), document.name).items()}
    for batch in _read(document, address, request.without_need_for(constants)):
        for wanted, value in constants.items():
            text = None if value == "__HIVE_DEFAULT_PARTITION__" else value
            batch.columns.setdefault(wanted, pa.repeat(pa.scalar(text, pa.string()), len(batch.rows)))
        yield batch


def _read_archive(address: str, name: str, size: int, request: Request) -> Iterator[RawBatch]:
    with storage.open_to_read(address) as file, zipfile.ZipFile(file) as archive:
        limits.unpacked_size(name, archive, size)
        members = sorted(
            member
            for member in archive.namelist()
            if is_data_file(member) and not re.search(r"(?i)(^|/)(\.|__MACOSX|read ?me|licen[cs]e)", member)
        )
        if not members:
            raise SkillshiftError(f"{name} holds no data file.")
        for member in (each for each in members if re.search(request.members or "", each, re.IGNORECASE)):
            entry = archive.getinfo(member)
            if entry.flag_bits & 1 or _endings(member)[0] == "zip":
                raise SkillshiftError(f"{member} in {name} has a password or is itself a zip. Unpack it first.")
            document = Document(f"{member} in {name}", partial(archive.open, member), size=entry.compress_size)
            for batch in _read(document, member, request):
                yield replace(batch, part=f"{member}/{batch.part}" if batch.part else member)
