"""The parsers, on generated input: they agree with an independent reading, or refuse with a message."""

import contextlib
import csv
import datetime as dt
import gzip
import io
import json
import os
import zipfile
from unittest import mock

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

from skillshift import SkillshiftError
from skillshift.ingest.ads.columns import ads_reading
from skillshift.inputs.formats import delimited, json_lines, read_raw
from skillshift.inputs.formats.raw import Document, RawBatch, Request
from skillshift.inputs.records import Normaliser
from skillshift.inputs.values.lists import read_lists
from skillshift.settings.ads import Ads

EFFORT = int(os.environ.get("FUZZ_EFFORT", 1))
READING = ads_reading(Ads(path="x"))
RECORDS = [{"ad_id": str(n), "posted_date": "2024-01-31", "salary": 5.5, "skills": ["a", "é"]} for n in range(4)]
PIECES = [
    *"019.,-+/:;|'\"[]{}\\ \t\n$kKeTx\x00\u0663\u00b2\u2212\u00a0", "2024", "31", "12", "000", "e999", "9" * 30, "to",
    "jun", "null", "\\u", "\\ud800", "\\N{", '{"name":', "{'skill':", "=", ".0", "nan", "inf",
]  # fmt: skip
cells = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | cells,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "skill", "x", ""]), inner),
    max_leaves=5,
)


def normalised(columns, **choices):
    size = len(next(iter(columns.values())))
    given = {"posted_date": pa.repeat("2024", size), "skills": pa.repeat("a", size)} | columns
    normalise = Normaliser(READING, "x", choices)
    records = normalise(RawBatch(given, np.arange(size)), separator=";")
    assert len(records.values) + len(records.rejects) == size == normalise.tally.read
    records.values.validate(full=True)
    return records.values


def read_through(file):
    """Either a message, or an account of every row."""
    normalise = Normaliser(READING, file.name, {})
    with contextlib.suppress(SkillshiftError):
        kept = sum(len(normalise(batch, separator=";").values) for batch in read_raw(str(file), "x", READING.request))
        assert kept + normalise.tally.rejected == normalise.tally.read


@pytest.mark.parametrize("column", ["ad_id", "posted_date", "skills", "occupation", "salary", "experience_years"])
@settings(max_examples=25 * EFFORT)
@given(st.lists(st.none() | cells | cells.map("[{}]".format) | cells.map("['{}']".format), min_size=15, max_size=30))
@example(["['\\ud800']", '[{"name": "\\ud800"}]'])
def test_any_cells_are_kept_or_rejected(column, texts):
    normalised({column: pa.array(texts, pa.string())})


@settings(max_examples=40 * EFFORT)
@given(
    st.lists(st.dates(dt.date(1990, 1, 1), dt.date(2049, 12, 31)), min_size=1),
    st.sampled_from(
        ["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%d.%m.%y", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%A, %d %B %Y"]
    ),
    st.sampled_from(["", " 23:59", "T00:00:00Z", ", 3:04 PM"]),
)
def test_a_written_date_is_read_back(dates, form, time):
    texts = pa.array([each.strftime(form) + time for each in dates])
    assert [
        each["date"] for each in normalised({"posted_date": texts}, date_order="day-first")["posted_date"].to_pylist()
    ] == dates


@settings(max_examples=40 * EFFORT)
@given(
    st.lists(st.integers(1, 10**10), min_size=1),
    st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]),
    st.sampled_from(["{}", "${}", "{} €", "EUR {}"]),
    st.sampled_from([0, 2]),
)
def test_a_written_amount_is_read_back(numbers, marks, form, decimals):
    amounts = [number / 10**decimals for number in numbers]
    texts = [form.format(f"{each:,.{decimals}f}".translate(str.maketrans(",.", marks))) for each in amounts]
    assert normalised({"salary": pa.array(texts)}, decimal=marks[1])["salary"].to_pylist() == amounts


@settings(max_examples=20 * EFFORT)
@given(st.lists(st.floats(1, 1e9), min_size=1))
def test_an_exponent_loses_no_digit(amounts):
    assert normalised({"salary": pa.array(f"{each:.16E}" for each in amounts)})["salary"].to_pylist() == amounts


@settings(max_examples=40 * EFFORT)
@given(st.text(st.characters(min_codepoint=160, codec="utf-8", exclude_characters="\ufeff"), min_size=1))
def test_utf_8_is_read_as_utf_8(name):
    content = f"ad_id,title\n1,{name}\n"
    assert Document("x", lambda: io.BytesIO(content.encode())).text(None).read() == content


@settings(max_examples=25 * EFFORT)
@given(
    st.lists(
        st.lists(st.text(st.sampled_from("ab ,;|'\"\\[]{}é\n😀"), min_size=1), max_size=4), min_size=1, max_size=8
    ),
    st.sampled_from([json.dumps, repr, lambda names: json.dumps([{"Name": name} for name in names], indent=1)]),
)
def test_a_written_list_is_read_back(lists, write):
    assert read_lists(pa.array(map(write, lists), pa.string()), ";").values.to_pylist() == lists


@settings(max_examples=40 * EFFORT)
@given(
    st.lists(st.fixed_dictionaries({"a": st.text(st.sampled_from('x[]{},"\\\n\u2028 '))}), min_size=1, max_size=6),
    st.sampled_from(
        [json.dumps, lambda rows: json.dumps(rows, indent=2), lambda rows: "\n".join(map(json.dumps, rows))]
    ),
    st.integers(1, 40),
)
def test_json_is_read_alike_wherever_its_chunks_end(records, write, chunk):
    document = Document("x", lambda: io.BytesIO(write(records).encode()))
    with mock.patch.object(json_lines, "_CHUNK", chunk):
        batches = list(json_lines.read(document, Request("x", ("a",), ())))
    assert [value for batch in batches for value in batch.columns["a"].to_pylist()] == [each["a"] for each in records]
    assert np.concatenate([batch.rows for batch in batches]).tolist() == list(range(1, len(records) + 1))


@settings(max_examples=40 * EFFORT)
@given(st.lists(st.fixed_dictionaries(dict.fromkeys(RECORDS[0], json_values)), min_size=1, max_size=3))
def test_json_of_any_shape(tmp_path, records):
    (file := tmp_path / "x.jsonl").write_text("\n".join(map(json.dumps, records)))
    read_through(file)


@settings(max_examples=40 * EFFORT)
@given(
    st.lists(st.sampled_from(['"', '""', ",", "\n", "\r\n", " ", "\\", "a", "2024", ";", "\0"]), max_size=25).map(
        "".join
    )
)
def test_csv_of_any_shape(tmp_path, body):
    (file := tmp_path / "x.csv").write_bytes(f"posted_date,skills\n{body}".encode())
    with mock.patch.object(delimited, "_CHUNK", 24):
        read_through(file)


def whole_file(ending):
    out, rows = io.BytesIO(), [list(RECORDS[0]), *([*list(each.values())[:3], "a;é"] for each in RECORDS)]
    csv.writer(text := io.StringIO()).writerows(rows)
    if ending == "parquet":
        pq.write_table(pa.Table.from_pylist(RECORDS), out)
    elif ending == "zip":
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(zipfile.ZipInfo("a.csv"), text.getvalue(), zipfile.ZIP_DEFLATED)
    elif ending == "xlsx":
        with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
            book.set_properties({"created": dt.datetime(2024, 1, 1)})
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    plain = {"csv": text.getvalue().encode(), "json": json.dumps(RECORDS).encode()}
    return out.getvalue() or plain.get(ending) or gzip.compress(plain["csv"], mtime=0)


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "json", "parquet", "xlsx", "zip"])
@settings(max_examples=20 * EFFORT)
@given(st.randoms(use_true_random=True))
def test_damaged_files(tmp_path, ending, random):
    content = bytearray(whole_file(ending))
    for _ in range(random.randint(1, 3)):
        at, size = random.randrange(len(content)), random.choice([1, 1, 1, 4])
        content[at : at + size] = random.randbytes(random.choice([size, size, size, 0]))
    (file := tmp_path / f"x.{ending}").write_bytes(content)
    read_through(file)
