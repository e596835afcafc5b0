"""What a skilled analyst would write for one machine: Arrow, SciPy and BLAS, a year at a time.

It trusts its input (no checks, no repeated skills in an ad) and holds a dense skills x skills matrix.
usage: single_machine.py ADS_DIR OUT_DIR
"""

import datetime as dt
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import scipy.sparse as sp

MIN_ADS = 5


def one_year(ads):
    """Return the tables of skill pairs, skill importance and occupation similarity."""
    lists = ads["skills"].combine_chunks()
    skills = lists.flatten().dictionary_encode()
    offsets = lists.offsets.to_numpy()
    x = sp.csr_array((np.ones(len(skills), np.int32), skills.indices.to_numpy(), offsets - offsets[0]))
    demand = x.sum(axis=0)
    kept = np.flatnonzero(demand >= MIN_ADS)
    x, demand, names = x[:, kept], demand[kept], skills.dictionary.take(kept)
    size = x.sum(axis=1)
    total = int(size.sum())
    denominator = np.repeat(size, size).astype(np.int64) * demand[x.indices]

    effective = sp.csr_array(((denominator <= total).astype(np.int32), x.indices, x.indptr), x.shape, copy=True)
    effective.eliminate_zeros()
    together = (effective.T.tocsr() @ effective).tocoo()
    uses = effective.sum(axis=0)
    theta = together.data / np.maximum(uses[together.row], uses[together.col])
    upper = together.row < together.col
    pairs = pa.table(
        {
            "skill_a": pa.DictionaryArray.from_arrays(together.row[upper], names),
            "skill_b": pa.DictionaryArray.from_arrays(together.col[upper], names),
            "ads_together": together.data[upper],
            "similarity": theta[upper],
        }
    )

    occupations = ads["occupation"].combine_chunks().dictionary_encode()
    codes = occupations.dictionary
    member = sp.csr_array((size > 0, (occupations.indices.to_numpy(), np.arange(len(size)))), dtype=float)
    rca = sp.csr_array((total / denominator, x.indices, x.indptr), x.shape)
    weights = (sp.diags_array(1 / np.maximum(member.sum(axis=1), 1)) @ member @ rca).tocoo()
    importance = pa.table(
        {
            "code": pa.DictionaryArray.from_arrays(weights.row, codes),
            "skill": pa.DictionaryArray.from_arrays(weights.col, names),
            "importance": weights.data,
        }
    )

    shares = weights.toarray()
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
    dense = sp.coo_array((theta, (together.row, together.col)), together.shape).toarray()
    source, target = np.divmod(np.arange(len(codes) ** 2, dtype=np.int32), len(codes))
    similarity = pa.table(
        {
            "source": pa.DictionaryArray.from_arrays(source, codes),
            "target": pa.DictionaryArray.from_arrays(target, codes),
            "similarity": (shares @ dense @ shares.T).ravel(),
        }
    )
    return {"pairs": pairs, "importance": importance, "similarity": similarity}


def main(source, out):
    out.mkdir(parents=True, exist_ok=True)
    corpus, date = ds.dataset(source), pc.field("posted_date")
    for year in pc.unique(pc.year(corpus.to_table(["posted_date"])[0])).to_pylist():
        in_year = (date >= dt.date(year, 1, 1)) & (date < dt.date(year + 1, 1, 1))
        for name, table in one_year(corpus.to_table(["occupation", "skills"], filter=in_year)).items():
            pq.write_table(table, out / f"{name}-{year}.parquet")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
