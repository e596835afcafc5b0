"""The tasks that read ads: each file is parsed once, into staged pieces of one year each."""

import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from skillshift.ingest.ads import sizes, skill_rows
from skillshift.ingest.ads.deliveries import Delivery
from skillshift.ingest.ads.pay import yearly
from skillshift.ingest.ads.pieces import Piece, text_columns
from skillshift.ingest.ads.skill_style import SkillStyle, skill_style
from skillshift.ingest.ads.terms import KINDS, count_terms, labelled, write_terms
from skillshift.ingest.extraction.matcher import Matcher, skills_in
from skillshift.inputs.files import InputFile
from skillshift.inputs.formats import is_plain_parquet, read_raw
from skillshift.inputs.formats.raw import Need, RawBatch, Request
from skillshift.inputs.reading import Reading
from skillshift.inputs.records import Normaliser, Tally, with_fault
from skillshift.inputs.values.distinct import Parsed
from skillshift.inputs.values.lists import from_lengths, lengths_of, pooled
from skillshift.lake import storage
from skillshift.lake.datafiles import DataFile, Writer
from skillshift.lake.declaration import TYPES, Table
from skillshift.lake.engine.tasks import batched
from skillshift.lake.scratch import Scratch
from skillshift.settings.ads import Ads


@dataclass(frozen=True)
class Part:
    """What one task reads: a delivery, or some row groups of one of its Parquet files."""

    delivery: Delivery
    checksum: str
    style: SkillStyle | None = None
    row_groups: range | None = None
    rows_before: int = 0
    choices: Mapping[str, str] = field(default_factory=dict)


@dataclass
class PartResult:
    tally: Tally
    one_per_row: bool
    mentions: int = 0
    pieces: list[Piece] = field(default_factory=list)
    rejects: list[DataFile] = field(default_factory=list)
    terms: list[DataFile] = field(default_factory=list)


@dataclass(frozen=True)
class Parser:
    settings: Ads
    reading: Reading
    ads: Table
    scratch: Scratch
    rejects: Writer
    terms: Writer
    matcher: Matcher | None = None
    """Without it, the text that [ads.extract] asks for is staged with the ads."""

    def survey(self, delivery: Delivery) -> list[Part]:
        """Take a delivery's checksum, and cut it into parts if it is large and can be cut."""
        whole = Part(delivery, delivery.checksum())
        if delivery.skill_files or not all(is_plain_parquet(file.address) for file in delivery.files):
            return [whole]
        try:
            footers = [pq.read_metadata(storage.open_to_read(file.address)) for file in delivery.files]
        except (OSError, pa.ArrowInvalid):
            return [whole]  # Reading it will say what is wrong.
        if sum(footer.num_rows for footer in footers) <= sizes.PART_ROWS:
            return [whole]
        first = next(self._batches(delivery.files, self.reading.request))
        style = skill_style(first, self.reading, self.settings, delivery.name)
        if style.one_per_row:
            return [whole]
        parts, before = [], 0
        for file, footer in zip(delivery.files, footers, strict=True):
            lengths = [footer.row_group(group).num_rows for group in range(footer.num_row_groups)]
            for groups in batched(range(len(lengths)), lengths.__getitem__, sizes.PART_ROWS):
                share = replace(delivery, files=(file,))
                parts.append(Part(share, whole.checksum, style, range(groups[0], groups[-1] + 1), before))
            before += footer.num_rows
        return parts

    def parse(self, part: Part) -> PartResult:
        name = part.delivery.name
        style, batches = self._ads_in(part)
        normalise = Normaliser(self.reading, name, part.choices)
        result = PartResult(normalise.tally, style.one_per_row)
        waiting: list[pa.Table] = []
        rejects: list[pa.Table] = []
        terms: list[pa.Table] = []
        # Row numbers run on from one sheet or zip member to the next, so that each ad has its own.
        sheet, before, last = None, part.rows_before, part.rows_before
        for batch in chain(batches, [None]):
            if batch is not None:
                if batch.part != sheet:
                    sheet, before = batch.part, last
                records = normalise(batch, self._rule, style.separator)
                last = max(last, before + int(batch.rows.max(initial=0)))
                rejects.append(records.rejects)
                waiting += [self._as_ads(records.values, part, before)] if len(records.values) else []
            if waiting and (batch is None or sum(table.nbytes for table in waiting) > sizes.PIECE_BYTES):
                ads = pa.concat_tables(waiting).unify_dictionaries().combine_chunks()
                result.mentions += int(lengths_of(ads["skills"]).sum())
                result.pieces += self._stage(ads)
                terms += count_terms({kind: ads[kind].chunk(0) for kind in KINDS})
                waiting = []
        if rejects:
            result.rejects = self.rejects.write(labelled(pa.concat_tables(rejects), input="ads", file=name))
        result.terms = write_terms(terms, name, self.terms)
        return result

    def _batches(
        self, files: Iterable[InputFile], request: Request, groups: range | None = None, *, label: bool = False
    ) -> Iterator[RawBatch]:
        files = list(files)
        for number, file in enumerate(files, 1):
            place = f"part {number}" if file.name == files[number - 2].name else file.name
            for batch in read_raw(file.address, file.name, request, groups):
                if label or len(files) > 1:
                    batch = replace(batch, part="/".join(filter(None, (file.name if label else place, batch.part))))
                yield batch

    def _ads_in(self, part: Part) -> tuple[SkillStyle, Iterable[RawBatch]]:
        delivery, request = part.delivery, self.reading.request
        if delivery.skill_files:
            ids, skills = (self.reading.sources[name].names for name in ("ad_id", "skills"))
            needs = (Need("ad_id", ids), Need("skills", skills))
            main = request.without_need_for(skills)
            ads = self._batches(delivery.files, replace(main, needs=(*main.needs, needs[0])))
            rows = self._batches(delivery.skill_files, replace(request, wanted=ids + skills, needs=needs), label=True)
            return SkillStyle(""), skill_rows.joined(ads, rows, self.reading)
        batches = self._batches(delivery.files, request, part.row_groups)
        empty: list[RawBatch] = []
        for first in batches:
            if len(first.rows):
                style = part.style or skill_style(first, self.reading, self.settings, delivery.name)
                every = chain(empty, [first], batches)
                return style, skill_rows.gathered(every, self.reading, style.separator) if style.one_per_row else every
            empty.append(first)
        return SkillStyle(), empty

    def _rule(self, columns: dict[str, Parsed]) -> None:
        most = self.settings.max_skills
        if "skills" in columns and (crowded := lengths_of(columns["skills"].values) > most).any():
            columns["skills"] = with_fault(columns["skills"], crowded, f"number more than max_skills ({most:,})")
        if self.settings.extract and "text" in columns:
            longest = self.settings.extract.max_characters
            too_long = pc.greater(pc.utf8_length(columns["text"].values), longest).fill_null(False)
            columns["text"] = with_fault(columns["text"], too_long, f"is longer than max_characters ({longest:,})")
        if "salary" in columns:
            periods = columns["pay_period"].values if "pay_period" in columns else None
            columns["salary"] = yearly(columns["salary"], periods, self.settings.pay_period)

    def _as_ads(self, values: pa.Table, part: Part, rows_before: int) -> pa.Table:
        """Usable records in the columns of `ads`, except that skills are still names."""
        rows = pc.add(values["row"], rows_before)
        columns = {name: values[name] for name in values.column_names} | {
            "row": rows,
            "posted_date": pc.struct_field(values["posted_date"], "date"),
            "month": pc.struct_field(values["posted_date"], "month"),
            "file": pa.DictionaryArray.from_arrays(np.zeros(len(values), np.int32), [part.delivery.name]),
        }
        if "ad_id" not in columns or columns["ad_id"].null_count:
            made = pc.binary_join_element_wise(part.checksum[:16], rows.cast(pa.string()), ":")
            columns["ad_id"] = pc.coalesce(columns["ad_id"], made) if "ad_id" in columns else made
        if self.matcher:
            texts = values["text"].combine_chunks() if "text" in columns else pa.nulls(len(values), pa.string())
            tagged = [values["skills"].combine_chunks()] if "skills" in columns else []
            columns["skills"] = pooled([*tagged, skills_in(texts, self.matcher)])
        kinds = {column.name: TYPES[column.type] for column in self.ads.stored if column.name != "skill_ids"}
        kinds |= dict.fromkeys(text_columns(self.ads), pa.dictionary(pa.int32(), pa.string()))
        kinds["skills"] = pa.list_(pa.dictionary(pa.int32(), pa.string()))
        if self.settings.extract and not self.matcher:
            kinds["text"] = pa.string()
            columns.setdefault("skills", from_lengths(np.zeros(len(values), np.int64), pa.array([], pa.string())))
        return pa.table({n: columns[n].cast(k) if n in columns else pa.nulls(len(values), k) for n, k in kinds.items()})

    def _stage(self, ads: pa.Table) -> Iterator[Piece]:
        years = pc.year(ads["posted_date"])
        distinct = pc.unique(years).to_pylist()
        for year in distinct:
            rows = ads if len(distinct) == 1 else ads.filter(pc.equal(years, year))
            for some in _portions(rows):
                name = f"pieces/{uuid.uuid4().hex}"
                self.scratch.put(name, some)
                yield Piece(year, len(some), some.nbytes, staged=name)


def _portions(ads: pa.Table) -> Iterator[pa.Table]:
    """Ads that still have their text are cut up for the semantic matcher."""
    if "text" not in ads.column_names:
        yield ads
        return
    lengths = pc.binary_length(ads["text"]).fill_null(0).to_numpy()
    for rows in batched(range(len(ads)), lengths.__getitem__, sizes.TASK_TEXT):
        # Through plain values, so that each portion's dictionaries hold only its own.
        yield pa.Table.from_pylist(ads.take(rows).to_pylist(), ads.schema)
