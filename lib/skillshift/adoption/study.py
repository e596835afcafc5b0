"""The stage's work in order: count, weigh, score, and lay the results out as tables."""

import statistics
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from skillshift.adoption import published, scan
from skillshift.adoption.basket import Basket, variance_from_weights
from skillshift.adoption.groups import groupings_of
from skillshift.adoption.periods import Calendar
from skillshift.adoption.seeds import find_seeds, masks_of, seed_rows
from skillshift.adoption.series import Series
from skillshift.adoption.trends import Counts, movers, repetition
from skillshift.lake.declaration import Table
from skillshift.lake.engine.tasks import Tasks
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import adoption as tables
from skillshift.lake.tables.ads import ADS, SKILLS
from skillshift.lake.tables.space import GROUP_SKILLS, GROUP_SUMMARY, SKILL_DEMAND, SKILL_PAIRS
from skillshift.measures.chunks import chunks_of
from skillshift.settings.adoption import Adoption
from skillshift.settings.space import Dimension, Space

CHUNK_ADS = 500_000
_CHUNK_BYTES = 48 << 20
Results = Iterator[tuple[Table, pd.DataFrame]]


class Study:
    def __init__(
        self,
        lake: Snapshot,
        settings: Adoption,
        space: Space,
        scored: Sequence[Dimension],
        watched: Sequence[Dimension],
        tasks: Tasks,
    ) -> None:
        self._lake, self._settings, self._space, self._tasks = lake, settings, space, tasks
        self._names = lake.read(SKILLS).sort_by("skill_id")["skill"].to_numpy()
        own = "technologies" in settings.model_fields_set
        self._seeds = find_seeds(settings.technologies, self._names.tolist(), own=own)
        self._masks = masks_of(self._seeds, len(self._names))
        summary = lake.frame(GROUP_SUMMARY, ["dimension", "code", "ads"])
        self._scored, self._watched = groupings_of(scored, summary), groupings_of(watched, summary)
        self._years = {year: self._skills_of(year) for year in lake.years(ADS)}
        self._chunks = {year: chunks_of(lake.files(ADS, year), _CHUNK_BYTES, CHUNK_ADS) for year in self._years}
        self._repetitions: list[float] = []

    @property
    def repetition(self) -> float:
        return statistics.median(self._repetitions or [1.0])

    def _skills_of(self, year: int) -> published.SkillsOfYear:
        demand = self._lake.read(SKILL_DEMAND, year=year)
        ads, uses = np.zeros((2, len(self._names)), np.int64)
        ids = demand["skill_id"].to_numpy()
        ads[ids], uses[ids] = demand["ads"].to_numpy(), demand["effective_ads"].to_numpy()
        pairs, groups = (self._lake.files(table, year) for table in (SKILL_PAIRS, GROUP_SKILLS))
        return published.SkillsOfYear(year, ads, uses > 0, pairs, groups)

    def _named(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(skill=self._names[rows["skill_id"].to_numpy(int)])

    def results(self) -> Results:
        """A table may come in several parts."""
        pooled: scan.Sums = {}
        months, by_skill, importance = [], {}, {}
        for year, own in self._years.items():
            counting = partial(scan.count, seeds=self._masks, kept=own.ads > 0)
            counts = scan.add_up(self._tasks, "counting seeds", counting, self._chunks[year])
            months.append(counts["months"])
            by_skill[year], importance[year] = counts["ads"].sum(axis=0), counts["kept shares"] / np.maximum(own.ads, 1)
            pooled = scan.plus(pooled, counts)
        calendar = Calendar(list(self._years), np.stack(months))
        yield tables.TECHNOLOGY_SEEDS, seed_rows(self._seeds, by_skill, self._space.min_skill_ads)

        baskets = {}
        for name, seeds in self._masks.items():
            basket = Basket.of(seeds, pooled["ads"], pooled["with seed", name])
            parts, ids = basket.weights * pooled["shares"], np.flatnonzero(basket.weights)
            if parts.any():  # The lake keeps the name of a skill whose ads are gone.
                baskets[name] = basket
                rows = {"skill_id": ids, "weight": basket.weights[ids], "contribution": parts[ids] / parts.sum()}
                yield tables.TECHNOLOGY_WEIGHTS, self._named(pd.DataFrame(rows)).assign(technology=name)

        scores: list[scan.Sums] = []
        yield from self._score(calendar, baskets, scores)
        if baskets:
            listings = self._listings(importance)
            for name in baskets:
                yield from self._tables_of(name, self._series(name, calendar, scores), listings)

    def _score(self, calendar: Calendar, baskets: dict[str, Basket], scores: list[scan.Sums]) -> Results:
        """Give the skills' trends, and add each year's scores to the list. Two years' skill counts are held at most."""
        before: scan.Sums = {}
        for at, year in enumerate(calendar.years):
            back, ahead = calendar.compare(year - 1, year), calendar.compare(year, year + 1)
            seasons = {"later": back.later[at]} if back else {}
            seasons |= {"earlier": ahead.earlier[at]} if ahead else {}
            if not (seasons or baskets):
                continue
            scoring = partial(
                scan.score,
                skills=len(self._names),
                baskets=baskets,
                scored=self._scored if baskets else [],
                watched=self._watched,
                seasons=seasons,
            )
            sums = scan.add_up(self._tasks, "scoring ads", scoring, self._chunks[year])
            scores.append({name: each for name, each in sums.items() if name[0] in ("slots", "folds")})
            if back:
                yield tables.SKILL_TRENDS, self._trends(before, sums).assign(year=year, months=back.months)
            before = sums

    def _trends(self, before: scan.Sums, after: scan.Sums) -> pd.DataFrame:
        def both(kind: str, name: str) -> list[np.ndarray]:
            return [before[kind, "earlier", name], after[kind, "later", name]]

        thin_ads = self._space.thin_ads
        families = [Counts.of(both("skills", each.name), both("ads", each.name), thin_ads) for each in self._watched]
        if repeats := repetition(families):
            self._repetitions.append(repeats)
        find = partial(movers, min_change=self._settings.min_change, repeats=repeats or self.repetition)
        parts = [find(own).join(each.labels(), on="group") for own, each in zip(families, self._watched, strict=True)]
        return self._named(pd.concat([each for each in parts if len(each)] or parts[:1]))

    def _listings(self, importance: dict[int, np.ndarray]) -> dict[int, dict[str, published.Listing]]:
        alphabetical = np.argsort(np.argsort(self._names))

        def of(year: published.SkillsOfYear) -> dict[str, published.Listing]:
            return published.listings(year, self._masks, importance[year.year], alphabetical, self._settings.list_size)

        found = self._tasks.in_threads("listing skills", of, list(self._years.values()))
        return dict(zip(self._years, found, strict=True))

    def _series(self, name: str, calendar: Calendar, scores: Sequence[scan.Sums]) -> Series:
        def joined(kind: str) -> list[np.ndarray]:
            return [np.concatenate([sums[kind, name, each.name] for each in self._scored], axis=1) for sums in scores]

        return Series(
            pd.concat([each.labels() for each in self._scored], ignore_index=True).assign(technology=name),
            calendar,
            np.stack(joined("slots"), axis=2),
            np.stack([variance_from_weights(*each) for each in joined("folds")], axis=1),
            self.repetition,
            self._space.thin_ads,
            self._settings.min_change,
        )

    def _tables_of(self, name: str, series: Series, listings: dict[int, dict[str, published.Listing]]) -> Results:
        before = None
        for year in self._years:
            rows = series.yearly(year)
            if now := listings[year].get(name):
                rows = rows.merge(now.similarity, how="left", on=["dimension", "code"])
                listed = self._named(published.list_rows(now, before)).assign(year=year, technology=name)
                yield tables.TECHNOLOGY_SKILLS, listed.assign(seed=self._masks[name][listed["skill_id"]])
                before = now
            yield tables.TECHNOLOGY_ADOPTION, rows if now else rows.assign(similarity=np.nan)
            for rows in series.trailing(year):
                yield tables.TECHNOLOGY_TRAILING, rows
        yield tables.TECHNOLOGY_GROWTH, series.overall()
