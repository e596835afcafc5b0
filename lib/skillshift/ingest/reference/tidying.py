"""Each input's rows, carried through its crosswalks and merged into one table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.ingest.reference import shapes
from skillshift.ingest.reference.crosswalks import Match, Step, carry_moves, follow_chain, match_codes, mean_by
from skillshift.ingest.reference.loading import Loader
from skillshift.inputs.values.codes import check_zeros
from skillshift.names import name_key
from skillshift.settings.reference import Coded, Crosswalk, Moves, OwnDistance, Reference

_KEY = ["occupation", "year", "region"]
_TOTALS = ["employment", "hours_worked"]
_MEANS = ["projected_change", "salary", "education_years", "experience_years"]


@dataclass
class Tidier:
    loader: Loader
    matches: list[Match] = field(default_factory=list)
    _links: dict[str, pd.DataFrame] = field(default_factory=dict)

    def _reach(self, section: str, codes: "pd.Series[str]", chain: Sequence[Crosswalk]) -> pd.DataFrame:
        steps = []
        for step in chain:
            key = step.model_dump_json()
            if step.needs_source() and key not in self._links:
                self._links[key] = shapes.read_crosswalk(self.loader, step)
            steps.append(Step(f"the crosswalk {step.table or ', '.join(step.path)}", self._links.get(key), step.depth))
        return follow_chain(codes, steps, section)

    def carried(self, section: str, rows: pd.DataFrame, weight: "pd.Series[float]", settings: Coded) -> pd.DataFrame:
        """A row for each occupation that a row's code reaches, with its `code`, `share` and `strength`."""
        reached = self._reach(section, rows["occupation"], settings.crosswalk)
        if settings.crosswalk:
            ends = [(rows["occupation"], reached["code"])]
            self.matches.append(match_codes(section, "its crosswalk", ends, weight, settings.max_unmatched))
        return rows.rename(columns={"occupation": "code"}).merge(reached, on="code")

    def occupations(self, sections: Sequence[Reference]) -> pd.DataFrame:
        """Where several sections give a value, the first counts."""
        parts = [self._occupations(each) for each in sections]
        _same_zeros("occupations", parts)
        return pd.concat([part.dropna(axis=1, how="all") for part in parts]).reindex(
            columns=list(dict.fromkeys(name for part in parts for name in part))
        ).groupby(_KEY, dropna=False, as_index=False).first()  # fmt: skip

    def _occupations(self, settings: Reference) -> pd.DataFrame:
        rows = _without_repeats("occupations", shapes.read_occupations(self.loader, settings), _KEY)
        if not settings.crosswalk:
            return rows
        sized = rows["employment"].notna().any()
        size = rows["employment"].fillna(0) if sized else pd.Series(1.0, rows.index)
        rows = self.carried("occupations", rows, size, settings)
        # A code whose employment is withheld still counts, but only if no other has a value.
        weight = (rows["employment"].fillna(0) + 1e-6) * rows["share"] if sized else rows["strength"]
        totals = rows[_KEY].join(rows[_TOTALS].mul(rows["share"], axis=0)).groupby(_KEY, dropna=False).sum(min_count=1)
        means = {name: mean_by(rows, _KEY, name, weight) for name in _MEANS}
        words = [name for name in rows if name not in (*_KEY, *_TOTALS, *_MEANS, "code", "share", "strength")]
        heaviest = (
            rows.loc[weight.sort_values(ascending=False, kind="stable").index]
            .groupby(_KEY, dropna=False)[words]
            .first()
        )
        return heaviest.assign(
            **{str(name): column.to_numpy() for name, column in (*totals.items(), *means.items())}
        ).reset_index()

    def profiles(self, sections: Sequence[Reference]) -> pd.DataFrame:
        key, parts = ["occupation", "measure"], []
        for settings in sections:
            rows = _without_repeats("profiles", shapes.read_profiles(self.loader, settings), key)
            rows = self.carried("profiles", rows, pd.Series(1.0, rows.index), settings)
            parts.append(mean_by(rows, key, "value", rows["strength"]).rename("value").reset_index())
        _same_zeros("profiles", parts)
        return pd.concat(parts).drop_duplicates(key)

    def education(self, sections: Sequence[Reference]) -> pd.DataFrame:
        parts = []
        for settings in sections:
            rows = shapes.read_education(self.loader, settings)
            rows = self.carried("education", rows, rows["workers"], settings)
            parts.append(rows.assign(workers=rows["workers"] * rows["share"], count=rows["count"] * rows["share"]))
        _same_zeros("education", parts)
        rows = pd.concat(parts, ignore_index=True).sort_values("workers", ascending=False, kind="stable")
        rows["field"] = rows.groupby(rows["field"].map(name_key))["field"].transform("first")
        return rows.groupby(["occupation", "field"], as_index=False)[["workers", "count"]].sum()

    def distances(self, sections: Sequence[OwnDistance]) -> pd.DataFrame:
        rows = pd.concat(shapes.read_distance(self.loader, each).assign(distance=each.name) for each in sections)
        return _without_repeats("distances", rows.reset_index(drop=True), ["source", "target", "distance"])

    def moves(self, sections: Sequence[Moves]) -> pd.DataFrame:
        parts, records = [], 0
        for number, settings in enumerate(sections, 1):
            rows = shapes.read_moves(self.loader, settings).reset_index(drop=True)
            if len(sections) > 1:  # Two surveys' person 1 are two people.
                rows = rows.assign(person=rows["person"].map(f"{number}:{{}}".format, na_action="ignore"))
            rows = rows.assign(record=records + np.arange(len(rows)))
            records += len(rows)
            chains = (settings.source_crosswalk or settings.crosswalk, settings.target_crosswalk or settings.crosswalk)
            if any(chains):
                sources, targets = (
                    self._reach("moves", rows[end], chain)
                    for end, chain in zip(("source", "target"), chains, strict=True)
                )
                ends = [(rows["source"], sources["code"]), (rows["target"], targets["code"])]
                self.matches.append(match_codes("moves", "its crosswalk", ends, rows["weight"], settings.max_unmatched))
                rows = carry_moves(rows, sources, targets, same_codes=chains[0] == chains[1])
            parts.append(rows)
        check_zeros(
            {f"the {end} of [moves] {n}": part[end] for n, part in enumerate(parts, 1) for end in ("source", "target")},
            "occupation",
        )
        return pd.concat([part.astype({"new_credential": object}) for part in parts], ignore_index=True)


def _same_zeros(section: str, parts: Sequence[pd.DataFrame]) -> None:
    check_zeros({f"[{section}] {number}": part["occupation"] for number, part in enumerate(parts, 1)}, "occupation")


def _without_repeats(section: str, rows: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """Rows that agree, or that fill one another's gaps, become one. Rows that disagree are an error."""
    values = rows.drop(columns="place")
    repeated = rows[rows.duplicated(key, keep=False)]
    if repeated.empty:
        return values.reset_index(drop=True)
    clashes = repeated.drop(columns="place").groupby(key, dropna=False).transform("nunique") > 1
    if clashes.to_numpy().any():
        first = repeated[clashes.any(axis=1)].iloc[0]
        column = clashes.columns[clashes[clashes.any(axis=1)].iloc[0].to_numpy()][0]
        raise SkillshiftError(
            f"[{section}] gives the occupation {first[key[0]]} more than one {column} ({first['place']}). "
            f"It takes one row for each {', '.join(key)}: map what tells the rows apart, or choose with `keep`."
        )
    return values.groupby(key, dropna=False, as_index=False).first()
