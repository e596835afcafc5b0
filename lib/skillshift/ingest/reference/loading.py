"""Reading one section into a data frame, through the same reader as ads."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.inputs import quality
from skillshift.inputs.accounts import Account, account_for, check_accounts, second_readings
from skillshift.inputs.fields import Field, Layout
from skillshift.inputs.files import InputFile
from skillshift.inputs.formats import read_raw
from skillshift.inputs.formats.raw import RawBatch, Request
from skillshift.inputs.reading import Reading, choose_layout, plan_reading
from skillshift.inputs.records import Normaliser, Records, Tally
from skillshift.inputs.spark_tables import SparkTable, find_sources
from skillshift.inputs.values.dates import DATE
from skillshift.inputs.values.distinct import as_text, plain
from skillshift.lake.transaction import Transaction
from skillshift.project import Project
from skillshift.settings.section import Condition, Input

TOTALS = ("total", "totals", "grand total", "sum", "all")
"""What stands in the place of a code in a row or column of totals."""
Frames = Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Preset:
    """How to read a publisher's file."""

    layout: Layout = field(default_factory=Layout)
    fields: tuple[Field, ...] = ()
    """Columns to read beyond, or in place of, the section's own."""
    keep: Mapping[str, Condition] = field(default_factory=dict)
    sheet: str | None = None
    files: str | None = None
    """A pattern for the names that matter in a folder or zip."""
    lookups: Mapping[str, "Preset"] = field(default_factory=dict)
    """Further tables of the same download, which `finish` gets by name."""
    identity: tuple[str, ...] = ()
    """A row that has all of these, and equals an earlier row in everything, is a copy."""
    finish: Callable[[pd.DataFrame, Frames], pd.DataFrame] = lambda rows, _: rows


@dataclass
class Loader:
    """Reads sections, and keeps what must be recorded about them."""

    project: Project
    transaction: Transaction
    accounts: dict[str, dict[str, Account]] = field(default_factory=dict)
    rejects: list[pa.Table] = field(default_factory=list)
    _sources: dict[object, list[InputFile | SparkTable]] = field(default_factory=dict)
    _exports: dict[SparkTable, tuple[InputFile, ...]] = field(default_factory=dict)

    def preset(self, section: str, settings: Input, presets: Mapping[str, Preset]) -> Preset:
        return choose_layout(section, settings, presets) or Preset()

    def header(self, section: str, settings: Input, fields: Sequence[Field]) -> tuple[list[str], dict[str, str]]:
        """The first file's column names, and which of them each of our columns was found under."""
        reading = plan_reading(section, settings, [replace(each, required=False) for each in fields], Layout())
        files = next(iter(self._files(settings, None).values()))
        batch = next(_batches(files, replace(reading.request, needs=())), None)
        header = [] if batch is None else list(batch.header)
        found = reading.request.among(header, files[0].name)
        ours = {name: found[each] for name, source in reading.sources.items() for each in source.names if each in found}
        return header, ours

    def peek(self, settings: Input, names: Sequence[str]) -> dict[str, list[str]]:
        """Some columns' first cells, as text."""
        request = Request("", tuple(names), (), encoding=settings.encoding, sheet=settings.sheet)
        batch = next(_batches(next(iter(self._files(settings, None).values())), request), None)
        found = {name: as_text(plain(cells.slice(0, 5000))) for name, cells in (batch.columns if batch else {}).items()}
        return {name: found[name].drop_null().to_pylist() if name in found else [] for name in names}

    def load(self, section: str, settings: Input, fields: Sequence[Field], preset: Preset) -> pd.DataFrame:
        """The usable rows, with a column for every field, and `place` to name a row by."""
        same_files = Input.model_construct(path=settings.path, sha256=settings.sha256, saved_as=settings.saved_as)
        lookups = {
            name: self._read(section, same_files, (), lookup, f" ({name})") for name, lookup in preset.lookups.items()
        }
        return preset.finish(self._read(section, settings, fields, preset, ""), lookups)

    def _files(self, settings: Input, pattern: str | None) -> dict[str, tuple[InputFile, ...]]:
        found: dict[str, tuple[InputFile, ...]] = {}
        where = (tuple(settings.path), settings.table, str(settings.sha256))
        if where not in self._sources:
            self._sources[where] = find_sources(settings, self.project)
        for source in self._sources[where]:
            if isinstance(source, InputFile):
                found[source.name] = (source,)
                continue
            if source not in self._exports:
                folder = self.transaction.scratch.address(f"reference/{len(self._exports)}")
                self._exports[source] = source.export(self.transaction.tasks.engine, None, folder)
            found[source.name] = self._exports[source]
        if pattern and len(found) > 1:
            found = {name: each for name, each in found.items() if is_wanted(name, pattern)}
        return found

    def _read(self, section: str, settings: Input, fields: Sequence[Field], preset: Preset, label: str) -> pd.DataFrame:
        fields = list({each.name: each for each in (*fields, *preset.fields)}.values())
        totals = {each.name: list(TOTALS) for each in fields if each.required and each.kind in ("code", "text")}
        drop = totals | {
            name: [*TOTALS, *own] if name in totals and isinstance(own, list) else own
            for name, own in settings.drop.items()
        }
        update = {"keep": {**preset.keep, **settings.keep}, "drop": drop, "sheet": settings.sheet or preset.sheet}
        reading = plan_reading(section, settings.model_copy(update=update), fields, preset.layout)
        reading = replace(reading, request=replace(reading.request, members=preset.files))
        sources = self._files(settings, preset.files)
        read = {name: _parse(files, reading, {}) for name, files in sources.items()}
        for name, choices in second_readings(section, {name: [tally] for name, (tally, _) in read.items()}).items():
            read[name] = _parse(sources[name], reading, choices)
        if not any(records for _, records in read.values()):
            raise SkillshiftError(f"None of the files of [{section}] is one that its layout reads ({preset.files}).")

        read = {name: each for name, each in read.items() if each[1]}
        checksums = {name: sources[name][0].checksum() for name in read}
        originals = {checksum: name for name, checksum in reversed(checksums.items())}.values()
        frames = [
            _frame(each.values, name)
            for name in read
            if name in originals
            for each in read[name][1]
            if len(each.values)
        ]
        rows = pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=["file", "place"])
        if preset.identity and set(preset.identity) <= set(rows):
            rows = rows[
                ~(rows[list(preset.identity)].notna().all(axis=1) & rows.drop(columns=["file", "place"]).duplicated())
            ]
        accounts, kept = [], rows.pop("file").value_counts()
        for name, (tally, records) in read.items():
            account = account_for(name + label, checksums[name], sources[name][0].stamp, [tally])
            accounts.append(
                replace(account, kept=int(kept.get(name, 0)), duplicates=account.usable - int(kept.get(name, 0)))
            )
            self._record(section, accounts[-1], pa.concat_tables(each.rejects for each in records))
        absent = {name: source.field.kind for name, source in reading.sources.items() if name not in rows}
        empty = {
            name: pd.Series(None, rows.index, float if kind in ("number", "amount") else object)
            for name, kind in absent.items()
        }
        rows = pd.concat([rows, pd.DataFrame(empty)], axis=1)
        on_rows = quality.check_frame(rows, [check for check in settings.checks if check.on == "rows"])
        quality.enforce(section, check_accounts(reading, accounts, {}, []) + on_rows, self.transaction)
        return rows

    def _record(self, section: str, account: Account, rejects: pa.Table) -> None:
        """A crosswalk that several sections name is recorded once."""
        known = self.accounts.setdefault(section, {})
        if account.file not in known:
            known[account.file] = account
            labelled = rejects.append_column("input", pa.repeat(section, len(rejects)))
            self.rejects.append(labelled.append_column("file", pa.repeat(account.file, len(rejects))))


def is_wanted(name: str, pattern: str) -> bool:
    """Whether a file, one of several, is one that a preset's `files` reads."""
    return bool(re.search(rf"(?i){pattern}|\.zip$", unquote(name)))


def _batches(files: Sequence[InputFile], request: Request) -> Iterator[RawBatch]:
    for file in files:
        yield from read_raw(file.address, file.name, request)
        file.check_unchanged()


def _parse(files: Sequence[InputFile], reading: Reading, choices: Mapping[str, str]) -> tuple[Tally, list[Records]]:
    normalise = Normaliser(reading, files[0].name, choices)
    return normalise.tally, [normalise(batch) for batch in _batches(files, reading.request)]


def _frame(values: pa.Table, file: str) -> pd.DataFrame:
    def usual(column: pa.ChunkedArray) -> pa.ChunkedArray:
        if column.type == DATE:
            return pc.year(pc.struct_field(column, "date"))
        return column.cast(pa.string()) if pa.types.is_dictionary(column.type) else column

    frame: pd.DataFrame = pa.table(list(map(usual, values.columns)), names=values.column_names).to_pandas()
    return frame.assign(file=file, place=f"{file}, row " + frame["row"].astype(str)).drop(columns="row")
