"""Addresses, local or on an object store, as pyarrow and `deltalake` want them."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.fs as pafs

from skillshift.errors import SkillshiftError


def is_remote(address: str) -> bool:
    return "://" in address


def absolute(address: str | os.PathLike[str], base: str = ".") -> str:
    """An address that means the same in every process; a relative path is taken from `base`."""
    text = os.fspath(address).removeprefix("file://")
    if is_remote(text):
        return text.replace("s3a://", "s3://", 1).rstrip("/")
    return Path(os.path.abspath(Path(base, os.path.expanduser(text)))).as_posix()


@lru_cache
def _store(root: str) -> tuple[pafs.FileSystem, str]:
    try:
        filesystem, path = pafs.FileSystem.from_uri(root)
    except (pa.ArrowException, OSError) as error:
        raise SkillshiftError(f"Cannot open {root}: {error}") from error
    return filesystem, path.rstrip("/")


def locate(address: str) -> tuple[pafs.FileSystem, str]:
    """The filesystem that holds an address, and the path within it."""
    if not is_remote(address):
        return pafs.LocalFileSystem(), address
    scheme, rest = address.split("://", 1)
    bucket, _, path = rest.partition("/")
    filesystem, prefix = _store(f"{scheme}://{bucket}")
    return filesystem, f"{prefix}/{path}".rstrip("/")


def info(address: str) -> pafs.FileInfo:
    filesystem, path = locate(address)
    return filesystem.get_file_info(path)


def exists(address: str) -> bool:
    return bool(info(address).type != pafs.FileType.NotFound)


def files_under(address: str) -> list[str]:
    """The address of every file below a folder, in order; none if there is no such folder."""
    filesystem, path = locate(address)
    found = filesystem.get_file_info(pafs.FileSelector(path, allow_not_found=True, recursive=True))
    return sorted(address + entry.path.removeprefix(path) for entry in found if entry.is_file)


def open_to_read(address: str) -> pa.NativeFile:
    filesystem, path = locate(address)
    return filesystem.open_input_file(path)


def open_to_write(address: str) -> pa.NativeFile:
    filesystem, path = locate(address)
    if not is_remote(address):
        os.makedirs(os.path.dirname(path), exist_ok=True)
    return filesystem.open_output_stream(path, compression=None)


@contextlib.contextmanager
def replacing(address: str) -> Iterator[pa.NativeFile]:
    """Write a file that appears whole or not at all, even if a second attempt at the same task is writing it too."""
    draft = address if is_remote(address) else f"{address}.{uuid.uuid4().hex}"
    with open_to_write(draft) as sink:
        yield sink
    if draft != address:
        os.replace(draft, address)


def remove(address: str) -> None:
    """Delete a file or a whole folder, if it is there."""
    filesystem, path = locate(address)
    with contextlib.suppress(FileNotFoundError):
        (filesystem.delete_file if info(address).is_file else filesystem.delete_dir)(path)
