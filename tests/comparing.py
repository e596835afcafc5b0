"""Whole lakes, compared table by table."""

import numpy as np
import pyarrow as pa

from skillshift.demo.ads import make_ads
from skillshift.demo.market import load_market
from skillshift.lake import delta
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import ALL

STAGES = ["ingest", "space"]
PROJECT = '[ads]\npath = "ads"\n[space]\nmin_skill_ads = 2\ndimensions = ["industry"]\n'


def deliver(site, name, year, start, stop):
    """Some of a year's synthetic ads, as a file under ads/."""
    return site.write(f"ads/{name}.parquet", make_ads(load_market(), year, max(stop, 400)).slice(start, stop - start))


def _ordered(rows):
    rows = rows.drop_columns([name for name in ("stamp",) if name in rows.column_names])
    exact = [f.name for f in rows.schema if not pa.types.is_floating(f.type) and not pa.types.is_list(f.type)]
    return rows.sort_by([(name, "ascending") for name in exact])


def contents(lake, run=None):
    """What the product's readers see."""
    snapshot = Snapshot(lake, run)
    return {name: _ordered(snapshot.read(ALL[name])) for name in snapshot.versions}


def heads(lake):
    """What outside readers see."""
    snapshot = Snapshot(lake)
    logs = {name: delta.open_log(snapshot.folder(name)) for name in snapshot.versions}
    return {name: _ordered(log.to_pyarrow_dataset().to_table()) for name, log in logs.items()}


def differences(ours, theirs, ignore=(), within=1e-12):
    """The tables and columns that differ. Sums may be taken in another order."""
    found = sorted(set(ours) ^ set(theirs))
    for name in sorted(set(ours) & set(theirs)):
        left, right = ours[name], theirs[name]
        if left.column_names != right.column_names or len(left) != len(right):
            found.append(name)
            continue
        for column in (column for column in left.column_names if column not in ignore):
            if pa.types.is_floating(left[column].type):
                same = np.allclose(left[column].to_numpy(), right[column].to_numpy(), 1e-9, within, equal_nan=True)
            else:
                same = left[column].equals(right[column].cast(left[column].type))
            found += [] if same else [f"{name}.{column}"]
    return found
