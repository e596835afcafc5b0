"""Addresses, local or on an object store, as pyarrow and `deltalake` want them."""

import contextlib
import os
import re
import uuid
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.fs as pafs

from skillshift.errors import SkillshiftError
from skillshift.lake import s3


def is_remote(address: str) -> bool:
    return "://" in address


def absolute(address: str | os.PathLike[str], base: str = ".") -> str:
    """An address that means the same in every process; a relative path is taken from `base`."""
    text = os.fspath(address).removeprefix("file://")
    if re.match(r"s3a?://[^/:]*:.*@", text):
        raise SkillshiftError(
            "An S3 address must not hold keys, as the lake records addresses. "
            "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead."
        )
    if is_remote(text):
        return text.replace("s3a://", "s3://", 1).rstrip("/")
    return Path(os.path.abspath(Path(base, os.path.expanduser(text)))).as_posix()


def is_s3(address: str) -> bool:
    return address.startswith(("s3://", "s3a://"))


def for_spark(address: str) -> str:
    return re.sub("^s3://", "s3a://", address)


def delta_options(address: str) -> dict[str, str] | None:
    return s3.access().for_deltalake() if is_s3(address) else None


@lru_cache
def _store(scheme: str, bucket: str, access: s3.Access) -> tuple[pafs.FileSystem, str]:
    try:
        if scheme == "s3":
            return access.filesystem(bucket), bucket
        filesystem, path = pafs.FileSystem.from_uri(f"{scheme}://{bucket}")
    except (pa.ArrowException, OSError, ValueError) as error:
        raise SkillshiftError(f"Cannot open {scheme}://{bucket}: {s3.without_keys(error)}") from None
    return filesystem, path.rstrip("/")


def locate(address: str) -> tuple[pafs.FileSystem, str]:
    """The filesystem that holds an address, and the path within it."""
    if not is_remote(address):
        return pafs.LocalFileSystem(), address
    scheme, rest = address.split("://", 1)
    bucket, _, path = rest.partition("/")
    filesystem, prefix = _store(scheme, bucket, s3.access())
    return filesystem, f"{prefix}/{path}".rstrip("/")


@contextlib.contextmanager
def _asking(address: str) -> Iterator[tuple[pafs.FileSystem, str]]:
    """`locate`, for the first thing that is done with an address."""
    try:
        yield locate(address)
    except OSError as error:
        if not is_s3(address):
            raise
        raise SkillshiftError(
            f"Cannot reach {address}. Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION and, for a server "
            f"other than Amazon's, AWS_ENDPOINT_URL. ({s3.without_keys(error)})"
        ) from None


def info(address: str) -> pafs.FileInfo:
    with _asking(address) as (filesystem, path):
        return filesystem.get_file_info(path)


def exists(address: str) -> bool:
    return bool(info(address).type != pafs.FileType.NotFound)


def sizes_under(address: str) -> dict[str, int]:
    """The address and bytes of every file below a folder; none if there is no such folder."""
    with _asking(address) as (filesystem, path):
        found = filesystem.get_file_info(pafs.FileSelector(path, allow_not_found=True, recursive=True))
    return {address + entry.path.removeprefix(path): entry.size for entry in found if entry.is_file}


def files_under(address: str) -> list[str]:
    return sorted(sizes_under(address))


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
