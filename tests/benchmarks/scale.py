"""The benchmark's further corpora, and adding a month to a lake."""

import datetime as dt
import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as pacsv
import pyarrow.parquet as pq

PROJECT = 'synthetic = true\n[ads]\npath = "ads"\n'
MAKE_ADS = Path(__file__).parent / "peers/make_ads.py"


def corpus(folder, write, more=""):
    """A project folder, made once."""
    if not (folder / "project.toml").exists():
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "ads").mkdir(parents=True)
        write(folder / "ads")
        (folder / "project.toml").write_text(PROJECT + more)
    return folder


def plain(folder, ads):
    return corpus(folder / str(ads), lambda out: runpy.run_path(MAKE_ADS)["main"](out, ads, 0))


def _files(source):
    return ((file.name, pq.read_table(file)) for file in sorted((source / "ads").iterdir()))


def one_year(source):
    """The same ads, all posted in 2020."""

    def write(out):
        for name, ads in _files(source):
            days = np.datetime64("2020-01-01") + np.arange(len(ads)) % 366
            pq.write_table(ads.set_column(1, "posted_date", pa.array(days)), out / name, row_group_size=125_000)

    return corpus(source.with_name(f"{source.name}-one-year"), write)


def wide(source, skills=35_000, per_ad=30):
    """The same ads with 30 of 35,000 skills each: a third common to all, the rest from their occupation's 1,500."""

    def write(out):
        random, names = np.random.default_rng(0), pa.array([f"Skill {number}" for number in range(skills)])
        pools = random.integers(0, skills, (1000, 1500))

        def ranks(top, shape):
            return (top ** random.random(shape)).astype(int) - 1  # A rank's chance falls as 1 / rank.

        for name, ads in _files(source):
            occupation = (ads["occupation"].cast(pa.int64()).to_numpy() - 100_000) // 811
            shape = (len(ads), 2 * per_ad)
            drawn = np.where(
                random.random(shape) < 1 / 3, ranks(skills, shape), pools[occupation[:, None], ranks(1500, shape)]
            )
            drawn.sort(axis=1)
            repeats = np.diff(drawn, prepend=-1) == 0
            kept = np.take_along_axis(drawn, np.argsort(repeats + random.random(shape), axis=1)[:, :per_ad], axis=1)
            lists = pa.ListArray.from_arrays(np.arange(len(ads) + 1, dtype=np.int32) * per_ad, names.take(kept.ravel()))
            pq.write_table(ads.set_column(7, "skills", lists), out / name, row_group_size=125_000)

    return corpus(source.with_name(f"{source.name}-wide"), write)


def lightcast(source, files=4):
    """The first million ads as Lightcast delivers them: CSV, with skills as pretty-printed JSON and 3 kB of text."""

    def write(out):
        body = 'We are "hiring", and offer a lot.\n' * 90
        for _, (name, ads) in zip(range(files), _files(source), strict=False):
            listed = pc.binary_join(ads["skills"], '",\n  "')
            columns = {"ID": ads["ad_id"], "POSTED": ads["posted_date"], "BODY": pa.repeat(body, len(ads))}
            columns |= {"SKILLS_NAME": pc.binary_join_element_wise('[\n  "', listed, '"\n]', "")}
            columns |= {"SOC_2021_5": ads["occupation"], "NAICS2": ads["industry"], "SALARY": ads["salary"]}
            pacsv.write_csv(pa.table(columns), out / name.replace("parquet", "csv"))

    return corpus(source.with_name(f"{source.name}-lightcast"), write, 'layout = "lightcast"\n')


def without_last_month(source):
    """The same ads, with those of December 2020 in `month.parquet`, beside the folder that is read."""

    def write(out):
        late = []
        for name, ads in _files(source):
            last = pc.greater_equal(ads["posted_date"], dt.date(2020, 12, 1))
            late.append(ads.filter(last))
            if len(late[-1]) < len(ads):
                pq.write_table(ads.filter(pc.invert(last)), out / name, row_group_size=125_000)
        pq.write_table(pa.concat_tables(late), out.parent / "month.parquet")

    return corpus(source.with_name(f"{source.name}-month"), write)


def with_moves(source, movers=100_000):
    """The same ads, a technology, and people who move mostly between nearby codes."""

    def write(out):
        out.rmdir()
        out.symlink_to((source / "ads").absolute())
        random = np.random.default_rng(0)
        start = random.integers(0, 1000, movers)
        ends = {"source": start, "target": (start + np.rint(20 * random.standard_t(2, movers)).astype(int)) % 1000}
        codes = {name: 100_000 + 811 * each for name, each in ends.items()}
        pacsv.write_csv(pa.table(codes | {"year": random.integers(2012, 2021, movers)}), out.parent / "moves.csv")

    seeds = pc.unique(next(_files(source))[1]["skills"].combine_chunks().flatten())[100:105].to_pylist()
    more = f'[moves]\npath = "moves.csv"\n[adoption.technologies]\nsynthetic = {json.dumps(seeds)}\n'
    return corpus(source.with_name(f"{source.name}-moves"), write, more)
