"""Fitting and judging every model on one lake's facts."""

import operator
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, islice, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.lake.declaration import Table
from skillshift.lake.engine.tasks import Tasks
from skillshift.lake.tables import transitions as tables
from skillshift.lake.tables.scores import MODEL_SCORES
from skillshift.measures.flows import Flows
from skillshift.measures.ranking import ranks_in_rows
from skillshift.messages import log
from skillshift.occupations.ad_side import as_of
from skillshift.occupations.facts import MOST_OCCUPATIONS, Facts
from skillshift.settings.transitions import Transitions
from skillshift.transitions import classifier, evaluation, protocol
from skillshift.transitions.default_model import predict_shares
from skillshift.transitions.evaluation import BANDS, Split
from skillshift.transitions.features import PaperFeatures
from skillshift.transitions.gravity import shares_of
from skillshift.transitions.similarity_tests import paired_tests
from skillshift.transitions.traits import Traits, describe
from skillshift.transitions.weights import with_respondents

_FEWEST_TO_JUDGE = 30
Rows = list[dict[str, object]]


class Study:
    def __init__(self, facts: Facts, settings: Transitions, tasks: Tasks) -> None:
        self._facts, self._settings, self._tasks = facts, settings, tasks
        self._features = PaperFeatures(facts)
        self._traits = lru_cache(2)(self._traits_as_of)

    def run(self) -> tuple[dict[Table, pd.DataFrame], str]:
        """The stage's tables, and a line on how the chosen model did."""
        facts, settings = self._facts, self._settings
        if len(facts.codes) > MOST_OCCUPATIONS:
            raise SkillshiftError(
                f"The inputs name {len(facts.codes):,} occupations, and `transitions` takes {MOST_OCCUPATIONS:,}. "
                "Use a coarser level, with crosswalk = { depth = 4 } or the like."
            )
        if not len(facts.flows.movers):
            return {}, "nobody changes occupation in the moves, so advice will rest on similarity"
        flows = self._flows
        if flows is not facts.flows:
            log.warning(
                "[moves] has weights but no counts of respondents; its median cell is taken for one respondent."
            )
        if settings.model == "paper" and not self._paper:
            raise SkillshiftError(
                f"The paper's model needs {_FEWEST_TO_JUDGE} movers, and ads, profiles or statistics."
            )

        self._traits(None)
        results = {tables.SIMILARITY_TESTS: self._similarity_tests(flows)}
        found = list(evaluation.splits(flows, settings.folds, settings.seed)) if self._enough else []
        final = Split("", flows, flows)
        [shares], judged, maps, repeats = self._side_by_side(
            [partial(self._model, settings.model, final)],
            [partial(self._judge, split) for split in found],
            [partial(self._map, flows, final)] if self._paper else [],
            self._repeats(flows) if self._paper else [],
        )
        rows, summary = [row for scores, _ in judged for row in scores], self._summary()
        leavers = np.broadcast_to(summary[["movers_out"]].to_numpy(), shares.shape)
        results[tables.TRANSITION_PROBABILITIES] = facts.pair_table(
            ~np.eye(len(shares), dtype=bool), probability=shares, rank=ranks_in_rows(shares), respondents=leavers
        ).assign(year=None)
        results[tables.OCCUPATION_SUMMARY] = summary
        if self._paper:
            results[tables.TRANSITIONS_MAP] = facts.pair_table(
                np.ones(shares.shape, bool), score=maps[0], respondents=leavers
            )
            rows += protocol.score_rows(repeats)
            results |= {
                tables.CLASSIFIER_FEATURES: protocol.feature_table(repeats),
                tables.CLASSIFIER_ROC: protocol.roc_table(repeats),
            }
        if not judged:
            return results, "too few movers to hold any out, so the model is not validated"
        bands = pd.concat(
            [each for split, (_, each) in zip(found, judged, strict=True) if split.dataset == found[0].dataset]
        )
        bands = bands.groupby(["model", "low", "high"]).sum()
        results[tables.TRANSITION_CALIBRATION] = (bands / bands.groupby("model").transform("sum")).reset_index()
        scores = pd.DataFrame(rows).groupby(["model", "dataset", "metric"])["value"].agg(value="mean", std="std")
        results[MODEL_SCORES] = scores.reset_index().assign(stage="transitions")
        recall = (
            scores["value"]
            .xs((found[0].dataset, "recall@10"), level=["dataset", "metric"])
            .sort_values(ascending=False)
        )
        return results, f"recall@10 on {found[0].dataset}: " + ", ".join(
            f"{name} {value:.3f}" for name, value in recall.items()
        )

    def _side_by_side(self, *lists: Sequence[Callable[[], Any]]) -> list[list[Any]]:
        """The results of each list of calls. They share one queue, so that no core waits for a list to end."""
        results = iter(self._tasks.in_threads("fitting and judging models", operator.call, list(chain(*lists))))
        return [list(islice(results, len(each))) for each in lists]

    @cached_property
    def _flows(self) -> Flows:
        return with_respondents(self._facts.flows)

    @cached_property
    def _enough(self) -> bool:
        return bool(self._flows.movers.count.sum() >= _FEWEST_TO_JUDGE and len(self._among) >= 3)

    @cached_property
    def _paper(self) -> bool:
        """Whether the paper's classifier can be trained."""
        return self._enough and bool(self._features.names)

    @cached_property
    def _among(self) -> NDArray[np.int32]:
        """Random targets come from the occupations that the survey knows, or absent ones would be too easy."""
        return np.union1d(self._facts.flows.source, self._facts.flows.target)

    def _traits_as_of(self, year: float | None) -> Traits:
        facts = self._facts
        return describe(
            facts.statistics(year),
            list(facts.labels["title"]),
            facts.hierarchy_codes,
            facts.ratings,
            facts.components,
            facts.profile_distance,
            facts.ad_similarity(year),
        )

    def _map(self, flows: Flows, split: Split) -> NDArray[np.float64]:
        """It is to rank all occupations, so here random targets come from all, other than any that are held out."""
        random, every = np.random.default_rng(self._settings.seed), np.arange(flows.occupations, dtype=np.int32)
        among, year = every[~np.broadcast_to(split.hidden, len(every))], split.year
        found = classifier.examples(flows, among if len(among) >= 3 else every, self._features, random)
        model = classifier.fit(found, classifier.tune(found, random, full=False))
        return classifier.transitions_map(model, self._features, flows.occupations, np.nan if year is None else year)

    def _model(self, name: str, split: Split) -> NDArray[np.float64]:
        """A model's shares, fitted on a split's training part."""
        if name == "default":
            return predict_shares(self._traits(split.year), split.training, self._settings.seed)
        # Against evenly drawn targets, the classifier's odds are in proportion to the share that moves there.
        scores = np.clip(self._map(split.training.movers, split), 1e-9, 1 - 1e-6)
        return shares_of(scores / (1 - scores))

    def _judge(self, split: Split) -> tuple[Rows, pd.DataFrame]:
        shares = {name: self._model(name, split) for name in (("default", "paper") if self._paper else ("default",))}
        shares |= evaluation.baselines(split.training)
        metrics = {
            name: evaluation.ranking_metrics(each, split.held) | evaluation.share_metrics(each, split.held)
            for name, each in shares.items()
        }
        distance, similarity = self._facts.profile_distance, self._facts.ad_similarity(split.year)
        for name, matrix in (
            ("ads' similarity", similarity),
            ("profile distance", None if distance is None else -distance),
        ):
            metrics |= {} if matrix is None else {name: evaluation.ranking_metrics(matrix, split.held)}
        rows: Rows = [
            {"model": model, "dataset": split.dataset, "metric": metric, "value": value}
            for model, values in metrics.items()
            for metric, value in values.items()
        ]
        bands = [
            pd.DataFrame(
                {"model": name, "low": BANDS[:-1], "high": BANDS[1:], "predicted": predicted, "observed": observed}
            )
            for name, each in shares.items()
            for predicted, observed in [evaluation.calibration(each, split.held)]
        ]
        return rows, pd.concat(bands)

    def _repeats(self, flows: Flows) -> list[Callable[[], protocol.Repeat]]:
        settings = self._settings
        samples = ["movers", "all"] if len(flows.movers) < len(flows) else ["movers"]
        repeat = partial(protocol.repeat, flows, self._among, self._features, full=settings.search == "full")
        return [partial(repeat, *each, settings.seed) for each in product(samples, range(settings.repeats))]

    def _similarity_tests(self, flows: Flows) -> pd.DataFrame:
        facts, seed, tests = self._facts, self._settings.seed, [pd.DataFrame()]
        if matrices := facts.similarity_by_year:
            usable = facts.well_advertised()
            tests.append(
                paired_tests(flows, lambda year: matrices[as_of(list(matrices), year)], usable, seed).assign(
                    measure="ads"
                )
            )
        if (distance := facts.profile_distance) is not None:
            tests.append(
                paired_tests(flows, lambda _: -distance, np.isfinite(np.diag(distance)), seed).assign(
                    measure="profiles"
                )
            )
        return pd.concat(tests, ignore_index=True)

    def _summary(self) -> pd.DataFrame:
        facts, movers = self._facts, self._facts.flows.movers
        leaving = movers.matrix(movers.weight).sum(axis=1)
        # An occupation that nobody was seen to leave still has leavers: half a respondent's worth.
        leaving += movers.weight.sum() / movers.count.sum() / 2
        evidence = {
            "movers_out": movers.respondents_by(movers.source, movers.occupations),
            "movers_in": movers.respondents_by(movers.target, movers.occupations),
            "leaving_share": leaving / leaving.sum(),
        }
        return (
            facts.statistics().assign(title=facts.labels["title"], **evidence).rename_axis("occupation").reset_index()
        )
