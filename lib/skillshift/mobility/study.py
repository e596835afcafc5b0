"""All of the stage's analyses, on one lake's facts."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.lake.declaration import Table
from skillshift.lake.engine.tasks import Tasks
from skillshift.lake.tables import mobility as tables
from skillshift.lake.tables.reference import EDUCATION
from skillshift.messages import listed, log
from skillshift.mobility import gating, scenarios, simulation
from skillshift.mobility.distances import HIERARCHY, STAY_OR_MOVE
from skillshift.mobility.field import line_up
from skillshift.mobility.race import Race, grid_table
from skillshift.mobility.samples import Sample, samples
from skillshift.mobility.transport import Matrix, Vector
from skillshift.names import cut_code, name_key, suggestion
from skillshift.occupations.facts import Facts
from skillshift.settings.mobility import Mobility, Scenario

_FEWEST_MOVERS = 30
"""A part of the moves with fewer is not raced."""
_MOST_LEVELS = 60
Results = dict[Table, pd.DataFrame]


class Study:
    def __init__(self, everything: Facts, settings: Mobility, tasks: Tasks) -> None:
        self._settings, self._tasks = settings, tasks
        self._field = line_up(everything, settings)
        self._facts, self._distances = self._field.facts, self._field.distances
        self._education = (
            everything.snapshot.frame(EDUCATION).pivot(index="occupation", columns="field", values="workers").fillna(0)
        )

    def run(self) -> tuple[Results, str]:
        facts, parts = self._facts, defaultdict[Table, list[pd.DataFrame]](list)

        def collect(results: Results) -> None:
            for table, rows in results.items():
                parts[table].append(rows)

        every = np.ones((len(facts.codes),) * 2, bool)
        for name, matrix in self._distances.items():
            collect({tables.OCCUPATION_DISTANCES: facts.pair_table(every, value=matrix).assign(distance=name)})
        collect({tables.DISTANCE_SCALES: self._field.scales} | self._gating_tables() | self._regression())
        for results in self._tasks.in_threads("racing distances", self._race, self._samples()):
            collect(results)
        for results in self._tasks.in_threads("simulating", self._simulate, self._truths()):
            collect(results)
        costs = pd.concat(parts[tables.MOBILITY_COSTS]) if tables.MOBILITY_COSTS in parts else None
        for scenario in self._settings.scenarios:
            collect(self._play(scenario, costs))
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

    @cached_property
    def _specificity(self) -> pd.DataFrame:
        return gating.concentration(self._education.T)

    def _gating_tables(self) -> Results:
        if self._gating is None:
            return {}
        occupations = (
            self._gating.dropna(subset="workers").rename(columns={"residual": "gating"}).rename_axis("occupation")
        )
        fields = self._specificity.rename(columns={"residual": "specificity"})
        return {tables.OCCUPATION_GATING: occupations.reset_index(), tables.FIELD_SPECIFICITY: fields.reset_index()}

    def _groups(self, name: str) -> "pd.Series[str]":
        """Each move's level of a split: a column of the moves, or something about its destination."""
        moves, codes, labels = self._facts.moves, self._facts.hierarchy_codes, self._facts.labels
        column, _, depth = name.partition(":")
        own = [
            each for each in moves.columns if each not in ("record", "source", "target", "count", "weight", "person")
        ]
        if name in own:
            return moves[name].map(
                lambda value: str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0"),
                na_action="ignore",
            )
        if name == "gating quartile" and self._gating is not None:
            of_target = [None if np.isnan(each) else f"{each:.0f}" for each in self._gating["quartile"]]
        elif name == "teer" and self._settings.hierarchy == "noc":
            of_target = [code[1] for code in codes]
        elif column == "occupation" and depth.isdigit():
            of_target = [cut_code(code, int(depth)) for code in codes]
        elif name in labels:
            of_target = list(labels[name])
        else:
            known = [*own, *labels.columns[2:], "occupation:2"]
            raise SkillshiftError(
                f"[mobility] cannot split by {name!r}; it can by {listed(known, 20)}.{suggestion(name, known)}"
            )
        return pd.Series(np.array(of_target, object)[moves["target"]])

    def _samples(self) -> list[Sample]:
        flows = self._facts.flows
        if not len(flows.movers):
            return []
        usual = {
            "gating quartile": self._gating is not None,
            "teer": self._settings.hierarchy == "noc",
            "new_credential": self._facts.moves["new_credential"].notna().any(),
        }
        splits = {name: self._groups(name) for name in (*(name for name in usual if usual[name]), *self._settings.by)}
        for name, groups in splits.items():
            if groups.nunique() > _MOST_LEVELS:
                raise SkillshiftError(
                    f"[mobility] by {name!r} has {groups.nunique():,} levels; group them into {_MOST_LEVELS} at most."
                )
        found = list(samples(flows, splits))
        if small := [each.name for each in found if each.split and each.flows.movers.count.sum() < _FEWEST_MOVERS]:
            log.info(
                "mobility: too few movers to race in "
                f"{listed(dict.fromkeys(name.partition(', ')[2] for name in small))}"
            )
        return [
            each
            for each in found
            if each.name not in small and (set(self._distances) != {STAY_OR_MOVE} or not each.movers)
        ]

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

    def _regression(self) -> Results:
        """Among people with a new credential, distance travelled on specificity and gating."""
        moves = self._facts.moves
        rows = moves[moves["new_credential"].isin([True]) & moves["field"].notna()]
        if self._gating is None or rows.empty:
            return {}
        specificity = self._specificity["residual"].rename(index=name_key)
        terms: dict[str, Any] = {
            "specificity": rows["field"].map(name_key).map(specificity),
            "gating": self._gating["residual"].to_numpy()[rows["target"]],
        }
        rows = rows.assign(**terms)
        unknown = rows[~rows["field"].map(name_key).isin(specificity.index)]
        if (share := unknown["weight"].sum() / rows["weight"].sum()) > 0:
            said = (
                f"{share:.0%} of new credentials are in fields that [education] lacks, such as "
                f"{listed(unknown['field'].value_counts().index)}."
            )
            if share > self._settings.max_left_out:
                raise SkillshiftError(
                    f"{said} Use `recode` to give them one spelling, or leave `field` out of [moves]."
                )
            log.warning(said)
        rows = rows.dropna(subset=list(terms))
        if len(rows) < 3:
            return {}
        origin = np.array([cut_code(code, 2) for code in self._facts.hierarchy_codes])[rows["source"]]
        clusters = {
            "destination": rows["target"].to_numpy(),
            "field": rows["field"].map(name_key).to_numpy(),
            "origin": origin,
        }
        found = [
            gating.regress(
                matrix[rows["source"], rows["target"]],
                rows[list(terms)].to_numpy(),
                rows["weight"].to_numpy(),
                origin,
                cluster,
            ).assign(distance=name, term=list(terms), clustered_by=by)
            for name, matrix in self._distances.items()
            for by, cluster in clusters.items()
        ]
        respondents = self._facts.flows.where(moves.index.isin(rows.index)).respondents
        return {tables.CREDENTIAL_REGRESSION: pd.concat(found).assign(respondents=respondents)}

    def _employment(self, year: int | None) -> Vector:
        """A named year's employment, or else the latest. Zero for an occupation without a figure."""
        rows = self._facts.occupations.dropna(subset="employment")
        rows = rows[rows["region"].isna()]
        if year is None:
            return np.nan_to_num(self._facts.official()["employment"].to_numpy())
        if year not in set(rows["year"]):
            years = listed((f"{each:.0f}" for each in sorted(rows["year"].dropna().unique())), 30)
            raise SkillshiftError(
                f"[mobility] needs employment for {year}, and [occupations] has it for {years or 'no named year'}."
            )
        return np.asarray(
            rows[rows["year"] == year].set_index("occupation")["employment"].reindex(self._facts.codes, fill_value=0)
        )

    @cached_property
    def _margins(self) -> tuple[Vector, Vector]:
        """Of the named years' employment; else of the moves; else the latest employment at both ends."""
        flows = self._facts.flows
        if len(flows) and not self._settings.years:
            observed = flows.matrix(flows.weight)
            return observed.sum(axis=1), observed.sum(axis=0)
        first, last = map(self._employment, self._settings.years or (None, None))
        return first, last * first.sum() / (last.sum() or 1)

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

    def _play(self, scenario: Scenario, costs: pd.DataFrame | None) -> Results:
        codes, name = self._facts.codes, scenario.name
        employment = self._employment(scenario.from_year)
        from_moves = not employment.any()
        employment = self._margins[1] if from_moves else employment
        if not employment.any():
            raise SkillshiftError(f"The scenario {name!r} needs employment in [occupations], or moves.")
        wanted = np.full(len(codes), np.nan) if scenario.to_year is None else self._employment(scenario.to_year)
        shocked = employment * (1 + scenarios.by_code(scenario.shock, codes, name))
        for given in (shocked, scenarios.by_code(scenario.employment, codes, name)):
            wanted = np.where(np.isnan(given), wanted, given)
        target = scenarios.balanced(employment, wanted, name)
        cost, about = self._scenario_cost(scenario, costs)
        pairs, occupations = scenarios.play(cost, self._distances[self._main_distance], employment, target, codes)
        occupations = occupations.assign(
            scenario=name, cost=about, respondents=self._respondents_in() if from_moves else np.nan
        )
        ends = occupations.set_index("occupation")["respondents"]
        pairs["respondents"] = np.minimum(*(ends.to_numpy()[pairs[end].cat.codes] for end in ("source", "target")))
        return {tables.SCENARIO_FLOWS: pairs.assign(scenario=name), tables.SCENARIO_OCCUPATIONS: occupations}

    def _respondents_in(self) -> Vector:
        flows = self._facts.flows
        return flows.respondents_by(flows.target, flows.occupations)

    def _scenario_cost(self, scenario: Scenario, costs: pd.DataFrame | None) -> tuple[Matrix, str]:
        """The costs learned from all workers' moves, unless the scenario chooses or there are none."""
        if costs is not None and scenario.distance is None and scenario.epsilon is None:
            learned = costs[costs["sample"] == "all"]
            terms = [
                self._distances[name] * value
                for name, value in zip(learned["distance"], learned["coefficient"], strict=True)
            ]
            return np.sum(terms, axis=0), "learned from the moves"
        name, epsilon = scenario.distance or self._main_distance, scenario.epsilon or 1
        if name not in self._distances:
            raise SkillshiftError(
                f"The scenario {scenario.name!r} names the distance {name!r}; there are {listed(self._distances, 9)}."
            )
        return self._distances[name] / epsilon, f"{name} at epsilon {epsilon:g}"
