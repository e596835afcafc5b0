"""All of the stage's analyses, on one lake's facts."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd

from skillshift.lake.declaration import Table
from skillshift.lake.engine.tasks import Tasks
from skillshift.lake.tables import mobility as tables
from skillshift.lake.tables.reference import EDUCATION
from skillshift.messages import listed
from skillshift.mobility import gating, scenarios, simulation
from skillshift.mobility.credentials import credential_regression
from skillshift.mobility.distances import HIERARCHY, STAY_OR_MOVE
from skillshift.mobility.field import line_up
from skillshift.mobility.margins import margins_of
from skillshift.mobility.race import Race, grid_table
from skillshift.mobility.samples import Sample, samples_to_race
from skillshift.mobility.transport import Vector
from skillshift.occupations.facts import Facts
from skillshift.settings.mobility import Mobility

Results = dict[Table, pd.DataFrame]


class Study:
    def __init__(self, everything: Facts, settings: Mobility, tasks: Tasks) -> None:
        self._settings, self._tasks = settings, tasks
        self._field = line_up(everything, settings)
        self._facts, self._distances = self._field.facts, self._field.distances
        cells = everything.snapshot.frame(EDUCATION).reindex(columns=EDUCATION.schema.names)
        self._education, self._educated = (
            cells.pivot(index="occupation", columns="field", values=name).fillna(0) for name in ("workers", "count")
        )

    def run(self) -> tuple[Results, str]:
        facts, parts = self._facts, defaultdict[Table, list[pd.DataFrame]](list)

        def collect(results: Results) -> None:
            for table, rows in results.items():
                parts[table].append(rows)

        every = np.ones((len(facts.codes),) * 2, bool)
        for number, matrix in enumerate(self._distances.values()):
            name = pd.Categorical(list(self._distances)).take(np.full(matrix.size, number))
            collect({tables.OCCUPATION_DISTANCES: facts.pair_table(every, value=matrix).assign(distance=name)})
        collect({tables.DISTANCE_SCALES: self._field.scales} | self._gating_tables())
        samples = samples_to_race(facts, self._settings, self._quartile)
        samples = [each for each in samples if not each.movers or set(self._distances) != {STAY_OR_MOVE}]
        for results in self._tasks.in_threads("racing distances", self._race, samples):
            collect(results)
        for results in self._tasks.in_threads("simulating", self._simulate, self._truths()):
            collect(results)
        costs = pd.concat(parts[tables.MOBILITY_COSTS]) if tables.MOBILITY_COSTS in parts else None
        for scenario in self._settings.scenarios:
            pairs, occupations = scenarios.run_scenario(scenario, facts, self._distances, self._main_distance, costs)
            collect({tables.SCENARIO_FLOWS: pairs, tables.SCENARIO_OCCUPATIONS: occupations})
        if len(flows := facts.flows):
            weight = flows.matrix(flows.weight)
            collect(
                {
                    tables.OBSERVED_FLOWS: facts.pair_table(
                        weight > 0, workers=weight, respondents=flows.respondents_by_pair()
                    )
                }
            )
        joined = {table: pd.concat(each, ignore_index=True) for table, each in parts.items()}
        return joined, self._summary(joined)

    def _summary(self, results: Results) -> str:
        lines = [
            f"{listed(self._distances, 9)} over {len(self._facts.codes):,} occupations ({self._field.left_out:.1%} "
            "of workers left out)"
        ]
        verdicts = results.get(tables.MOBILITY_VERDICTS, pd.DataFrame(columns=["split", "sample"]))
        for sample, rows in verdicts[verdicts["split"].isna()].groupby("sample"):
            rows = rows.sort_values("kl")
            close = "; too close to call" if (rows["behind_low"].iloc[1:] <= 0).any() else ""
            lines.append(
                f"KL for {sample}: " + ", ".join(f"{row.distance} {row.kl:.3f}" for row in rows.itertuples()) + close
            )
        return "\n".join(lines)

    @cached_property
    def _gating(self) -> pd.DataFrame | None:
        """By occupation of the race, among which the quartiles are taken."""
        if self._education.empty:
            return None
        found = gating.concentration(self._education).reindex(self._facts.codes)
        return found.assign(quartile=gating.quartiles(found["residual"])) if found["residual"].notna().any() else None

    def _gating_tables(self) -> Results:
        if self._gating is None:
            return {}
        occupations = (
            self._gating.dropna(subset="workers").rename(columns={"residual": "gating"}).rename_axis("occupation")
        )
        fields = gating.concentration(self._education.T).rename(columns={"residual": "specificity"})
        terms = (self._gating["residual"].to_numpy(), fields["specificity"])
        regression = credential_regression(self._facts, self._distances, *terms, self._settings.max_left_out)
        return {
            tables.OCCUPATION_GATING: occupations.assign(respondents=self._educated.sum(axis=1)).reset_index(),
            tables.FIELD_SPECIFICITY: fields.assign(respondents=self._educated.sum()).reset_index(),
            tables.CREDENTIAL_REGRESSION: regression,
        }

    def _race(self, sample: Sample) -> Results:
        race = Race.run(sample.flows, self._distances, movers=sample.movers)
        random = np.random.default_rng([self._settings.seed, *sample.name.encode()])
        found = {
            tables.MOBILITY_RACE: grid_table(race.observed, race.distances, np.array(self._settings.epsilons)),
            tables.MOBILITY_VERDICTS: race.verdict(self._settings.bootstrap, random),
            tables.MOBILITY_COSTS: race.cost_table(*race.mix()),
        }
        results = {table: rows.assign(**sample.labels) for table, rows in found.items()}
        if sample.split is None:
            results[tables.MOBILITY_RESIDUALS] = race.residuals(self._facts.codes).assign(sample=sample.name)
        return results

    @cached_property
    def _margins(self) -> tuple[Vector, Vector]:
        return margins_of(self._facts, self._settings.years)

    @property
    def _main_distance(self) -> str:
        return next(
            (name for name in self._distances if name not in (HIERARCHY, STAY_OR_MOVE)), next(iter(self._distances))
        )

    def _truths(self) -> list[simulation.Truth]:
        comparable = HIERARCHY in self._distances and self._main_distance not in (HIERARCHY, STAY_OR_MOVE)
        if not comparable or min(map(np.count_nonzero, self._margins)) < 3:
            return []
        return list(simulation.truths(len(self._facts.codes), self._quartile))

    @property
    def _quartile(self) -> Vector | None:
        return None if self._gating is None else self._gating["quartile"].to_numpy()

    def _simulate(self, truth: simulation.Truth) -> Results:
        pair = {name: self._distances[name] for name in (self._main_distance, HIERARCHY)}
        grid, recovered = simulation.simulate(
            truth, pair, *self._margins, self._quartile, np.array(self._settings.epsilons)
        )
        return {tables.SIMULATION_RACE: grid, tables.SIMULATION_RECOVERY: recovered}
