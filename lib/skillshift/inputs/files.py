"""Finding the files that a section names."""

import fnmatch
import glob
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.fs as pafs

from skillshift.errors import SkillshiftError
from skillshift.inputs.formats import is_data_file
from skillshift.lake import storage
from skillshift.lake.cache import cache_folder, download, public
from skillshift.lake.tables import ALL
from skillshift.messages import listed, log
from skillshift.project import Project
from skillshift.settings.section import Input

_NOTES = re.compile(r"(?i)(\.(md|pdf|docx?|toml|html?|crc|log)|/(readme|licen[cs]e)[^/]*)$")


@dataclass(frozen=True)
class InputFile:
    name: str
    """What the lake calls it: its path from the project file, so that a project can be moved."""
    address: str
    size: int
    stamp: str

    def checksum(self, codec: str | None = None) -> str:
        digest = hashlib.sha256()
        with pa.input_stream(storage.open_to_read(self.address), codec) as file:
            while block := file.read(1 << 22):
                digest.update(block)
        return digest.hexdigest()

    def check_unchanged(self) -> None:
        """To call after reading: rows from before and after a change must not meet, nor pass for the other's."""
        if not is_url(self.name) and described(self.address, self.name).stamp != self.stamp:
            raise SkillshiftError(f"{self.name} changed or went while it was read, so nothing was written. Run again.")


def described(address: str, name: str) -> InputFile:
    about = storage.info(address)
    return InputFile(name, address, about.size, f"{about.size} bytes, changed at {about.mtime_ns}")


def ingested_inputs(project: Project) -> Iterator[Input]:
    """Everything in a project that names files or a table for `ingest`."""
    yield from project.reference_inputs()
    if ads := project.ads:
        yield from (ads, Input.model_construct(path=ads.skills_path))
        yield from (names for each in (ads.extract, ads.coding) if each for names in each.lists)


def is_delta_table(path: str, project: Project) -> bool:
    return not is_url(path) and storage.exists(f"{storage.absolute(path, project.folder)}/_delta_log")


def find_files(paths: Iterable[str], project: Project, settings: Input | None = None) -> list[InputFile]:
    """The files behind some paths, globs, folders and URLs, in order of name. Each must match something."""
    found: dict[str, InputFile] = {}
    for path in paths:
        files = [_fetched(path, settings or Input(path=[path]), project)] if is_url(path) else _listed(path, project)
        if not files:
            raise SkillshiftError(f"No data file matches {path} (looked at {storage.absolute(path, project.folder)}).")
        found |= {file.name: file for file in files}
    return [found[name] for name in sorted(found)]


def is_url(path: str) -> bool:
    return path.startswith(("http://", "https://"))


def _fetched(url: str, settings: Input, project: Project) -> InputFile:
    key = (url, settings.checksum_of(url), *settings.saved_as.items())
    if key not in project.fetched:
        project.fetched[key] = _fetch(url, settings, project)
    file: InputFile = project.fetched[key]
    return file


def _fetch(url: str, settings: Input, project: Project) -> InputFile:
    """The file behind a URL: a copy in the project's `downloads`, known by name and checksum, or else a download."""
    name, sha256 = public(url), settings.checksum_of(url)
    base = Path(unquote(name)).name or "download"
    if project.downloads:
        for address in storage.files_under(storage.absolute(project.downloads, project.folder)):
            found = address.rpartition("/")[2]
            if found in (base, f"{base}.gz", settings.saved_as.get(base)):
                copy = described(address, name if found.startswith(base) else found)
                if sha256 is None or copy.checksum("gzip" if found == f"{base}.gz" else None) == sha256:
                    return copy
    target = cache_folder("inputs") / hashlib.sha256(url.encode()).hexdigest()[:16] / base
    download(url, target, sha256, advice=f"Put a copy of {base} in a folder, and name that with --downloads.")
    file = described(target.as_posix(), name)
    return file if sha256 else replace(file, stamp=file.checksum())  # Its time is only that of this download.


def _listed(path: str, project: Project) -> list[InputFile]:
    address = storage.absolute(path, project.folder)
    if storage.info(address).is_file:
        return [described(address, _name(address, path, project))]
    candidates: list[str] = []
    for match in [address] if storage.exists(address) else _glob(path, project.folder):
        if storage.info(match).type != pafs.FileType.Directory:
            candidates += [match] if not _hidden(match.rpartition("/")[2]) else []
        elif storage.exists(f"{match}/_delta_log"):
            if not _in_lake(match, project):
                raise SkillshiftError(f"{match} is a Delta table: name it as a `path` of its own, without wildcards.")
        else:
            candidates += [file for file in storage.files_under(match) if not _hidden(file.removeprefix(match))]
    candidates = [file for file in candidates if not _in_lake(file, project)]
    one_by_table = {re.sub(r"(/[^/=]+=[^/]*)*/[^/]+$", "/_delta_log", file): file for file in reversed(candidates)}
    if logs := [file for folder, file in one_by_table.items() if storage.exists(folder)]:
        raise SkillshiftError(
            f"{logs[0]} is part of a Delta table, and may hold deleted rows. Name the table's folder."
        )
    data = [file for file in candidates if is_data_file(file) and not _NOTES.search(file)]
    if passed := [file for file in candidates if not is_data_file(file) and not _NOTES.search(file)]:
        log.warning(f"Not read, as their names do not end like data files: {listed(passed)}")
    return [described(file, _name(file, path, project)) for file in data]


def _in_lake(address: str, project: Project) -> bool:
    return any(f"{address}/".startswith(f"{project.lake_address}/{name}/") for name in (*ALL, "_lock", "_scratch"))


def _hidden(path: str) -> bool:
    return any(part.startswith((".", "_", "~$")) for part in path.split("/"))


def _glob(pattern: str, folder: str) -> list[str]:
    if not storage.is_remote(pattern):
        local = os.path.expanduser(pattern.removeprefix("file://"))
        return [storage.absolute(match, folder) for match in glob.glob(local, root_dir=folder, recursive=True)]
    pattern = storage.absolute(pattern)
    root = re.split(r"[*?\[]", pattern)[0].rpartition("/")[0]
    return [
        file
        for file in storage.files_under(root)
        if fnmatch.fnmatchcase(file, pattern.replace("**/", "*"))
        and ("**" in pattern or file.count("/") == pattern.count("/"))
    ]


def _name(address: str, path: str, project: Project) -> str:
    inside = address.startswith(f"{project.folder}/")
    if storage.is_remote(address) or (os.path.isabs(os.path.expanduser(path)) and not inside):
        return address
    return Path(os.path.relpath(address, project.folder)).as_posix()
