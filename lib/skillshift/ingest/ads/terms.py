"""Counting a file's spellings of skills, and its codes, for `input_terms`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from skillshift.lake.datafiles import DataFile, Writer

KINDS = ("skills", "occupation", "industry")


@dataclass(frozen=True)
class Found:
    """The skills or codes that a task added to a piece of one file."""

    staged: str
    file: str
    count: int
    terms: list[DataFile]


def count_terms(columns: Mapping[str, pa.Array]) -> Iterator[pa.Table]:
    """Each column is a dictionary of text, or lists of that."""
    for kind, values in columns.items():
        terms = values.flatten() if kind == "skills" else values.drop_null()
        counts = np.bincount(terms.indices.to_numpy(), minlength=len(terms.dictionary))
        table = pa.table({"kind": pa.repeat(kind, len(counts)), "term": terms.dictionary, "n": counts})
        yield table.filter(counts > 0)


def write_terms(counts: Sequence[pa.Table], file: str, writer: Writer) -> list[DataFile]:
    if not counts:
        return []
    totals = pa.concat_tables(counts).group_by(["kind", "term"], use_threads=False).aggregate([("n", "sum")])
    return writer.write(labelled(totals.rename_columns({"n_sum": "mentions"}), file=file))


def labelled(table: pa.Table, **labels: str) -> pa.Table:
    for name, label in labels.items():
        table = table.append_column(name, pa.DictionaryArray.from_arrays(np.zeros(len(table), np.int32), [label]))
    return table
