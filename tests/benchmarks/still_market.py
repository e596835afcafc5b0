"""The demo's synthetic market with no trend in it, and everything that could be mistaken for one."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.demo.ads import make_ads
from skillshift.demo.market import YEARS, load_market

VOLUMES = (3000, 12_000, 1500, 9000, 4000, 6000)


def still_market():
    market = load_market()
    return replace(market, adoption={name: [sum(ends) / 2] * 2 for name, ends in market.adoption.items()}, fashions={})


def still_ads(seed, reposts=1):
    """Volume swings eightfold, Technology hires early in every year, and the last year stops after March.

    With `reposts`, that is how often the average ad is posted.
    """
    market, random, years = still_market(), np.random.default_rng(seed), []
    for year, count in zip(YEARS, VOLUMES, strict=True):
        ads = make_ads(market, year, count // reposts, seed + 1).select(["occupation", "industry", "skills"])
        ads = ads.take(np.repeat(np.arange(len(ads)), random.geometric(1 / reposts, len(ads))))
        early = pc.equal(ads["industry"], "Technology").to_numpy()
        day = (365 * random.random(len(ads)) ** np.where(early, 2, 1)).astype(int)
        ads = ads.append_column("posted_date", pa.array(np.datetime64(f"{year}-01-01") + day))
        years.append(ads.filter(day < 91) if year == YEARS[-1] else ads)
    return pa.concat_tables(years)
