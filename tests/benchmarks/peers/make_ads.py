"""Write a synthetic ad corpus shaped like the Skills Space paper's: 11,000 skills, nine years.

usage: make_ads.py OUT_DIR N_ADS [SEED]
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

N_SKILLS, N_OCCUPATIONS, N_FAMILIES, POOL = 11_000, 1_000, 40, 600
YEARS = range(2012, 2021)
FILE_ROWS = 250_000


def zipf(n, power):
    weights = 1.0 / np.arange(1, n + 1) ** power
    return weights / weights.sum()


def main(out, n_ads, seed):
    rng = np.random.default_rng(seed)
    names = pa.array([f"Skill {i} of {rng.bytes(int(rng.integers(1, 6))).hex()}" for i in range(N_SKILLS)])
    codes = pa.array([f"{100000 + 811 * i:06d}" for i in range(N_OCCUPATIONS)])
    industries = pa.array(list("ABCDEFGHIJKLMNOPQRS"))
    families = np.stack([rng.choice(N_SKILLS, POOL, replace=False, p=zipf(N_SKILLS, 0.6)) for _ in range(N_FAMILIES)])
    shuffled = np.argsort(np.arange(POOL) * rng.lognormal(0, 1.2, (N_OCCUPATIONS, POOL)), axis=1)
    pools = np.take_along_axis(families[np.arange(N_OCCUPATIONS) % N_FAMILIES], shuffled, axis=1)
    out.mkdir(parents=True, exist_ok=True)
    for part, start in enumerate(range(0, n_ads, FILE_ROWS)):
        n = min(FILE_ROWS, n_ads - start)
        occupation = rng.choice(N_OCCUPATIONS, n, p=zipf(N_OCCUPATIONS, 0.8))
        size = np.clip(rng.lognormal(2.15, 0.7, n).astype(int), 1, 150)
        ad = np.repeat(np.arange(n), size)
        general = rng.choice(N_SKILLS, ad.size, p=zipf(N_SKILLS, 1.25))
        special = pools[occupation[ad], rng.choice(POOL, ad.size, p=zipf(POOL, 1.1))]
        keys = np.unique(ad * N_SKILLS + np.where(rng.random(ad.size) < 0.35, general, special))
        offsets = np.searchsorted(keys // N_SKILLS, np.arange(n + 1)).astype(np.int32)
        first, last = np.datetime64(f"{YEARS[0]}-01-01"), np.datetime64(f"{YEARS[-1] + 1}-01-01")
        span = int((last - first).astype(int))
        day = first + ((start + np.arange(n)) * span // n_ads).astype("timedelta64[D]")
        table = pa.table(
            {
                "ad_id": pa.array(start + np.arange(n)).cast(pa.string()),
                "posted_date": day,
                "occupation": codes.take(occupation),
                "industry": industries.take((occupation * 7 + rng.geometric(0.5, n)) % 19),
                "salary": np.round(rng.lognormal(11 + occupation % 13 / 20, 0.25)),
                "education_years": (10 + occupation % 7 + rng.integers(0, 3, n)).astype(float),
                "experience_years": (occupation % 5 + rng.integers(0, 4, n)).astype(float),
                "skills": pa.ListArray.from_arrays(offsets, names.take(keys % N_SKILLS)),
            }
        )
        pq.write_table(table, out / f"part-{part:04d}.parquet", row_group_size=125_000)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]) if len(sys.argv) > 3 else 0)
