"""What the stage says when it is done."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.lake.declaration import Table
from skillshift.lake.tables import adoption as tables
from skillshift.messages import counted, listed


def summary(results: Mapping[Table, pa.Table], repetition: float) -> str:
    def market(table: Table) -> pd.DataFrame:
        rows: pd.DataFrame = results[table].filter(pc.field("dimension") == tables.WHOLE_MARKET).to_pandas()
        return rows

    levels, changes, lines = market(tables.TECHNOLOGY_ADOPTION), market(tables.TECHNOLOGY_GROWTH), []
    for name, seeds in results[tables.TECHNOLOGY_SEEDS].to_pandas().groupby("technology", sort=False):
        if not len(own := levels[levels["technology"] == name]):
            lines.append(f"no ad asks for a seed of {name}; name your own under [adoption.technologies]")
            continue
        last = own.iloc[-1]
        line = f"{name} is {last.adoption:.3g} ({last.adoption_low:.3g} to {last.adoption_high:.3g}) in "
        line += f"{'part of ' * bool(last.part_year)}{last.year}"
        for change in changes[(changes["technology"] == name) & changes["trend"].notna()].to_dict("records"):
            verdict = "no clear trend" if change["trend"] == "unclear" else change["trend"]
            line += f"; {verdict} from {change['from_year']} to {change['to_year']}"
        lines.append(line)
        for seed, years in seeds[seeds["ads"] == 0].groupby("seed", sort=False):
            when = "no ad" if len(years) == seeds["year"].nunique() else f"no ad of {listed(years['year'])}"
            lines.append(f"the seed {seed!r} is in {when}. {years['suggestion'].iloc[0] or ''}".rstrip(". "))
    if len(trends := market(tables.SKILL_TRENDS)):
        latest = trends[trends["year"] == trends["year"].max()]
        rose, fell = (int((latest["trend"] == trend).sum()) for trend in ("rising", "falling"))
        lines.append(f"{counted(rose, 'skill')} rose and {fell:,} fell in {latest['year'].iloc[0]}")
    if repetition >= 1.5:
        lines.append(
            f"counts vary {repetition:.1f} times as much as by chance, as reposts make them; intervals allow for it"
        )
    return "\n".join(lines) or "no skill clearly rose or fell"
