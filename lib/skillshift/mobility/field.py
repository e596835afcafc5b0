"""Which distances race, and over which occupations: all must cover the same ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.lake.tables.reference import OWN_DISTANCES
from skillshift.messages import listed, log
from skillshift.mobility import distances as kinds
from skillshift.mobility.distances import ADS, HIERARCHY, SKILL, STAY_OR_MOVE
from skillshift.mobility.transport import Matrix
from skillshift.names import suggestion
from skillshift.occupations.facts import MOST_OCCUPATIONS, Facts
from skillshift.settings.mobility import Mobility


@dataclass(frozen=True)
class Field:
    facts: Facts
    """Over the occupations that every distance covers."""
    distances: dict[str, Matrix]
    scales: pd.DataFrame
    left_out: float
    """Share of the moves' weight, or else of employment, that lies outside."""


def _own(facts: Facts) -> dict[str, Matrix]:
    """The user's matrices. A pair given one way round holds for both, and the diagonal is 0 unless given."""
    matrices = {}
    for name, rows in facts.snapshot.frame(OWN_DISTANCES).groupby("distance"):
        matrix = (
            rows.pivot(index="source", columns="target", values="value")
            .reindex(index=facts.codes, columns=facts.codes)
            .to_numpy()
        )
        matrix = np.where(np.isnan(matrix), matrix.T, matrix)
        np.fill_diagonal(matrix, np.where(np.isfinite(matrix).any(axis=1), np.nan_to_num(np.diag(matrix)), np.nan))
        matrices[str(name)] = matrix
    return matrices


def _coverage(facts: Facts) -> dict[str, NDArray[np.bool_]]:
    covered = {SKILL: facts.codes.isin(facts.ratings.index)} if len(facts.ratings) > 1 else {}
    if (similarity := facts.ad_similarity(facts.ad_year)) is not None:
        covered[ADS] = np.diag(similarity) > 0
    covered |= dict.fromkeys((HIERARCHY, STAY_OR_MOVE), np.ones(len(facts.codes), bool))
    for name, matrix in _own(facts).items():
        if name in (SKILL, ADS, HIERARCHY, STAY_OR_MOVE):
            raise SkillshiftError(f"Give your distance another name than {name!r}, which is built in.")
        covered[name] = named = np.isfinite(np.diag(matrix))
        for source, target in np.argwhere(np.isnan(matrix) & named & named[:, None])[:1]:
            raise SkillshiftError(
                f"The distance {name!r} has no value from {facts.codes[source]} to {facts.codes[target]}."
            )
    return covered


def line_up(everything: Facts, settings: Mobility) -> Field:
    covered, flows = _coverage(everything), everything.flows
    for name in settings.distances or ():
        if name not in covered:
            raise SkillshiftError(
                f"[mobility] names the distance {name!r}, but this lake has "
                f"{listed(covered, 9)}.{suggestion(name, covered)}"
            )
    size = np.nan_to_num(everything.official()["employment"].to_numpy())

    def lost(kept: NDArray[np.bool_]) -> float:
        if len(flows):
            return float(flows.weight[~(kept[flows.source] & kept[flows.target])].sum() / flows.weight.sum())
        return float(size[~kept].sum() / (size.sum() or 1))

    names = settings.distances or list(covered)
    if not settings.distances and ADS in names and lost(covered[ADS]) > settings.max_left_out:
        log.warning(
            f"The ads' distance does not race: {lost(covered[ADS]):.0%} of workers are in occupations without ads."
        )
        names.remove(ADS)
    kept = np.logical_and.reduce([covered[name] for name in names])
    at_stake = len(flows) or settings.scenarios
    if (at_stake and lost(kept) > settings.max_left_out) or not 2 <= kept.sum() <= MOST_OCCUPATIONS:
        worst = max(names, key=lambda name: lost(covered[name]))
        raise SkillshiftError(
            f"The distances share {kept.sum():,} occupations (2 to {MOST_OCCUPATIONS:,} are needed), which leaves out "
            f"{lost(kept):.1%} of workers; {worst!r} covers the fewest. "
            "Under [mobility], choose `distances` or raise max_left_out."
        )

    facts = Facts(everything.snapshot, everything.codes[kept])
    hierarchy = (kinds.noc_distance if settings.hierarchy == "noc" else kinds.prefix_distance)(facts.hierarchy_codes)
    raw = {HIERARCHY: hierarchy, STAY_OR_MOVE: 1 - np.eye(len(hierarchy))} | _own(facts)
    if SKILL in names and facts.profile_distance is not None:
        raw[SKILL] = facts.profile_distance
    if ADS in names and (similarity := facts.ad_similarity(facts.ad_year)) is not None:
        raw[ADS] = kinds.ad_distance(similarity)
    share, anchors = kinds.anchors(hierarchy, {name: raw[name] for name in names})
    components = [
        facts.components.shape[1] if name == SKILL and facts.components is not None else None for name in names
    ]
    scales = {"distance": names, "occupations": len(hierarchy), "anchor": anchors.values(), "percentile": 100 * share}
    return Field(
        facts,
        {name: raw[name] / anchors[name] for name in names},
        pd.DataFrame(scales | {"components": components}),
        lost(kept),
    )
