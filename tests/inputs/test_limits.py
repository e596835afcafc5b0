"""Input past a limit is refused with a message, in a process that could not have held it."""

import gzip
import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pytest
import xlsxwriter

from skillshift import SkillshiftError
from skillshift.inputs.formats import limits
from workshop import ROOT, ad

CAPPED = """
import json, resource, sys
sys.path.insert(0, sys.argv[1])
import psutil, workshop
from skillshift import SkillshiftError

shop = workshop.Workshop(sys.argv[2])
with workshop.without_spark():
    shop.ingest(shop.write("fine.csv", "posted_date,skills\\n2024,a;b").name, lake=shop.folder / "fine")
    cap = psutil.Process().memory_info().data + (1 << 30)
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    for name, more in json.loads(sys.argv[3]):
        try:
            shop.run(f'lake = "lake-{name}"\\n[ads]\\npath = "{name}"\\n{more}', ["ingest", "space"])
        except SkillshiftError as error:
            print(json.dumps([name, str(error)]))
"""
HEAD, MIB = b"posted_date,skills\n", 1 << 20


def write_excesses(shop):
    """Each file, with further settings and the words of its refusal."""
    shop.write("bomb.csv.gz", gzip.compress(HEAD) + gzip.compress(b"2024,a;b\n" * MIB) * 2000)
    shop.write("bomb.parquet.zst", pa.compress(bytes(16 * MIB), "zstd", asbytes=True) * 2000)
    for name in ("bomb.zip", "bomb.xlsx"):
        with zipfile.ZipFile(shop.folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.csv", HEAD + bytes(65 * MIB))
    with zipfile.ZipFile(shop.folder / "nested.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(shop.folder / "bomb.csv.gz", "a.csv.gz")
    for name, first in (("corner.xlsx", ["posted_date", "skills"]), ("lone.xlsx", [])):
        with xlsxwriter.Workbook(shop.folder / name) as book:
            (sheet := book.add_worksheet()).write_row(0, 0, first)
            sheet.write(1_048_575, 16_383, "x")
    for name, start in (("row.csv", HEAD + b"2024,"), ("row.jsonl", b'{"skills": "'), ("row.json", b'[{"skills": "')):
        shop.write(f"{name}.gz", gzip.compress(start + b"x" * 60 * MIB, 1))
    shop.write("wide.csv", ",".join(map(str, range(30_000))))
    shop.write("crowded.jsonl", [ad(1, map(str, range(300_000)))])
    shop.write("terms.csv", "skill\nPython\n")
    shop.write("long.jsonl", [{"posted_date": "2024", "text": "Python " * MIB}])
    shop.write("groups.parquet", [ad(n, "ab", occupation=str(n)) for n in range(30_000)])
    words = pa.array(range(1_000_100)).cast(pa.string())
    skills = pa.FixedSizeListArray.from_arrays(words, 100).cast(pa.list_(pa.string()))
    shop.write("vocabulary.parquet", pa.table({"posted_date": pa.repeat("2024", len(skills)), "skills": skills}))
    packed = ("bomb.csv.gz", "bomb.parquet.zst", "bomb.zip", "bomb.xlsx", "nested.zip")
    return {
        **dict.fromkeys(packed, ("", "expands to over 200 times its size")),
        **dict.fromkeys(("corner.xlsx", "lone.xlsx"), ("", "spans over 50,000,000 cells")),
        **dict.fromkeys(("row.csv.gz", "row.jsonl.gz", "row.json.gz"), ("", "over 32 MiB")),
        "wide.csv": ("", "over 20,000 columns"),
        "crowded.jsonl": ("", "more than max_skills (2,000)"),
        "long.jsonl": ('extract = "terms.csv"', "longer than max_characters (100,000)"),
        "groups.parquet": ("", "max_groups is 5,000"),
        "vocabulary.parquet": ("", "max_vocabulary is 1,000,000"),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory in this way")
def test_every_limit_under_a_memory_cap(shop):
    cases = write_excesses(shop)
    runs = json.dumps([(name, more) for name, (more, _) in cases.items()])
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, ROOT / "tests", shop.folder, runs], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    said = dict(map(json.loads, done.stdout.splitlines()))
    assert {name: said.get(name) for name, (_, words) in cases.items() if words not in said.get(name, "")} == {}


def test_what_must_be_read_whole(shop, monkeypatch):
    content = shop.write("a.parquet", [ad(1, "ab")]).read_bytes()
    shop.write("a.parquet.gz", gzip.compress(content))
    monkeypatch.setattr(limits, "WHOLE_BYTES", len(content) - 1)
    with pytest.raises(SkillshiftError, match="must be read whole"):
        shop.ingest("a.parquet.gz")
    monkeypatch.setattr(limits, "WHOLE_BYTES", len(content))
    shop.ingest("a.parquet.gz")
    assert shop.skills_by_ad() == {"1": ["a", "b"]}
