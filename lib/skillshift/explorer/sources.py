"""What figures may draw on: tables as the disclosure rule releases them, and what advice says of occupations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from skillshift.advice.abilities import Abilities, Columns
from skillshift.advice.adviser import Adviser, Wishes, adviser_for
from skillshift.advice.moves import Offers
from skillshift.advice.risk import occupation_risk
from skillshift.errors import SkillshiftError
from skillshift.explorer.columns import provenance
from skillshift.lake.declaration import Disclosure, Table
from skillshift.lake.disclosure import releasable, vetted
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.reference import AD_OCCUPATIONS
from skillshift.lake.tables.space import GROUP_SUMMARY
from skillshift.lake.tables.transitions import TRANSITION_PROBABILITIES
from skillshift.occupations.facts import Facts

_MOST_TAG_VALUES = 12


class Absent(Exception):
    """The lake has nothing for a figure. The message, if any, says why."""


def some(rows: pd.DataFrame, why: str = "") -> pd.DataFrame:
    if rows.empty:
        raise Absent(why)
    return rows


@dataclass(frozen=True)
class Sources:
    snapshot: Snapshot
    minimum: int
    wishes: Wishes = field(default_factory=Wishes)
    focus: Mapping[str, int] = field(default_factory=dict)
    """The positions of `source` and `target`, where only one is wanted."""

    def table(self, table: Table, columns: Sequence[str] | None = None, **equal: object) -> pd.DataFrame:
        """A table's rows that may leave the lake, with the given values. There is at least one."""
        if table.disclosure == Disclosure():
            return some(self.snapshot.frame(table, columns, **equal))
        if not self.snapshot.row_count(table):
            raise Absent
        if not (pieces := list(releasable(self.snapshot, table, self.minimum))):
            raise Absent(
                "The lake lacks the counts of people that would vouch for this; `skillshift run --force` adds them."
            )
        rows = some(pa.concat_tables(pieces).to_pandas(), self.withheld)
        for name, value in equal.items():
            rows = rows[rows[name] == value]
        return some(rows[list(columns or rows)].reset_index(drop=True))

    def vetted(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows worked out from people's moves, less those with too few `respondents`."""
        table = pa.Table.from_pandas(some(rows), preserve_index=False)
        return some(vetted(table, Disclosure(counts=("respondents",)), self.minimum).to_pandas(), self.withheld)

    @property
    def withheld(self) -> str:
        return f"This is withheld, because it rests on fewer than {self.minimum} people."

    @cached_property
    def _adviser(self) -> Adviser | None:
        try:
            return adviser_for(self.snapshot)
        except SkillshiftError:
            return None

    @property
    def adviser(self) -> Adviser:
        if self._adviser is None:
            raise Absent
        return self._adviser

    @property
    def abilities(self) -> Abilities:
        if self.adviser.abilities is None:
            raise Absent
        return self.adviser.abilities

    @cached_property
    def offers(self) -> Offers:
        return self.adviser.offers(self.wishes)

    @property
    def demand_meaning(self) -> str:
        place = f", in {self.wishes.region}" if self.wishes.region else ""
        return f"Demand is {self.adviser.demand(self.wishes).meaning}{place}."

    @cached_property
    def facts(self) -> Facts:
        return self._adviser.facts if self._adviser else Facts(self.snapshot)

    @cached_property
    def titles(self) -> "pd.Series[str]":
        """By code, in the adviser's order. A title that is missing or shared gets the code, so that each differs."""
        titles, codes = self.facts.labels["title"], self.facts.codes.to_series()
        return titles.where(~titles.duplicated(keep=False), titles + " (" + codes + ")").fillna(codes)

    def with_titles(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows with a title for each column of occupation codes."""
        names = {"occupation": "title", "source": "source_title", "target": "target_title"}
        return rows.assign(**{names[end]: rows[end].map(self.titles).fillna(rows[end]) for end in names if end in rows})

    def group_titles(self, rows: pd.DataFrame) -> "pd.Series[str]":
        """Names for the ads' own groups, by `dimension` and `code`."""
        named = (
            self.table(GROUP_SUMMARY, ["year", "code", "title"], dimension="occupation")
            if self.facts.ads.years
            else None
        )
        own = pd.Series(dtype=object) if named is None else named.sort_values("year").groupby("code")["title"].last()
        own = own.dropna().combine_first(self.titles if self.snapshot.row_count(AD_OCCUPATIONS) == 0 else own)
        own = own.where(~own.duplicated(keep=False), own + " (" + own.index + ")")
        return rows["code"].map(own).where(rows["dimension"] == "occupation").fillna(rows["code"])

    def pairs(self, source: NDArray[np.integer], target: NDArray[np.integer] | None = None) -> pd.DataFrame:
        """The codes and titles of occupations, by position."""
        ends = {"source": source} | ({} if target is None else {"target": target})
        names = {"": pd.Categorical(self.facts.codes), "_title": pd.Categorical(self.titles)}
        return pd.DataFrame({end + kind: each.take(at) for end, at in ends.items() for kind, each in names.items()})

    def stacked(self, parts: Iterable[Columns]) -> pd.DataFrame:
        """One frame from many small ones, in which `source` and any `target` are positions."""
        if not (listed := list(parts)):
            raise Absent
        columns = {name: np.concatenate([each[name] for each in listed]) for name in listed[0]}
        return some(self.pairs(columns.pop("source"), columns.pop("target", None)).assign(**columns))

    @property
    def skill_name(self) -> str:
        """An expression for a row's skill. A rating's kind goes last, where a label that is cut short loses it."""
        return "replace(datum.skill, /^([^:]+): (.+)$/, '$2 ($1)')" if len(self.facts.ratings) else "datum.skill"

    @cached_property
    def tags(self) -> pd.DataFrame:
        """The project's tags that sort occupations into a few classes. Other columns may be notes, and stay behind."""
        tags = self.facts.labels.drop(columns=["title", "classification_code"])
        kinds = tags.nunique()
        return tags.loc[:, (kinds <= _MOST_TAG_VALUES) & (kinds < tags.count())]

    @cached_property
    def risk_meaning(self) -> str:
        """What the occupations' risk rests on; empty if the lake has none."""
        if "risk_percentile" not in self.offers:
            return ""
        scored = occupation_risk(self.facts).dropna(subset="labels").drop_duplicates("labels")
        taught = " or ".join(map(provenance, scored["labels"], scored["held_out_f1"]))
        return f"Automation risk is a rank among occupations, {taught}."

    @cached_property
    def sizes(self) -> NDArray[np.float64]:
        """Each occupation's employment or, where the lake has none, its ads."""
        figures = self.facts.statistics(ad_year=self.facts.ad_year)
        return np.asarray(np.nan_to_num(figures["employment" if figures["employment"].any() else "ads"].to_numpy()))

    @cached_property
    def open_sources(self) -> NDArray[np.bool_]:
        """The occupations whose modelled moves may be shown."""
        if self.adviser.evidence is None:
            return np.ones(len(self.facts.codes), bool)
        pieces = releasable(self.snapshot, TRANSITION_PROBABILITIES, self.minimum)
        return self.facts.codes.isin({code for rows in pieces for code in rows["source"].unique().to_pylist()})

    @property
    def everyone(self) -> NDArray[np.int64]:
        """The occupations to describe: those with moves to show first, and the largest first among them."""
        return (
            np.array([self.focus["source"]])
            if "source" in self.focus
            else np.lexsort((-self.sizes, ~self.open_sources))
        )
