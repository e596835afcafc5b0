"""The rows of the two maps."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.ads import SKILLS
from skillshift.lake.tables.space import SKILL_DEMAND, SKILL_PAIRS, YEAR_SUMMARY
from skillshift.maps.medoids import k_medoids
from skillshift.maps.nearness import distance_of
from skillshift.maps.triplets import embed
from skillshift.messages import listed
from skillshift.occupations.facts import Facts
from skillshift.settings.maps import Maps

_NAMING_SKILLS = 3
_FEWEST_A_CLUSTER = 3


def mapped_year(lake: Snapshot, chosen: int | None) -> int | None:
    """The latest year with at least half the ads of the one before; None if no year has skills."""
    sizes = lake.frame(YEAR_SUMMARY).set_index("year")["ads_with_skills"].sort_index()
    sizes = sizes[sizes > 0]
    if chosen is not None and chosen not in sizes.index:
        raise SkillshiftError(
            f"[maps] year is {chosen}, but the years with skills are: {listed(sizes.index, 20) or 'none'}."
        )
    return chosen or (int(sizes[~(sizes < sizes.shift() / 2)].index[-1]) if len(sizes) else None)


def skill_map(lake: Snapshot, year: int, settings: Maps) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The skills, and their clusters. A skill that is never used effectively is similar to nothing, and is left out."""
    skills = lake.frame(SKILL_DEMAND, year=year).merge(lake.frame(SKILLS), on="skill_id")
    skills = skills[skills["effective_ads"] > 0].sort_values(["ads", "skill"], ascending=[False, True])
    skills = skills.head(settings.skills).reset_index(drop=True)
    distance = distance_of(skill_similarity(lake, year, skills["skill_id"].to_numpy()))
    medoids, cluster = k_medoids(distance, min(settings.clusters, len(skills) // _FEWEST_A_CLUSTER))
    x, y = embed(distance, settings.seed).T
    skills = skills.assign(x=x, y=y, cluster=cluster + 1, medoid=skills.index.isin(medoids))
    skills["remoteness"] = (distance * (cluster[:, None] == cluster)).sum(axis=1).round(6)
    central_first = skills.sort_values(["medoid", "remoteness"], ascending=[False, True], kind="stable")
    clusters = central_first.groupby("cluster", as_index=False).agg(
        cluster_name=("skill", lambda names: ", ".join(names.head(_NAMING_SKILLS))),
        skills=("skill", "size"),
        x=("x", "median"),
        y=("y", "median"),
    )
    return skills.merge(clusters[["cluster", "cluster_name"]]), clusters.assign(year=year)


def skill_similarity(lake: Snapshot, year: int, ids: NDArray[np.int32]) -> NDArray[np.float64]:
    place, similarity = np.full(lake.row_count(SKILLS), -1, np.int32), np.eye(len(ids))
    place[ids] = np.arange(len(ids))
    for file in lake.files(SKILL_PAIRS, year):
        for rows in file.batches(["skill_a", "skill_b", "similarity"]):
            first, second = (place.take(rows[end].to_numpy()) for end in ("skill_a", "skill_b"))
            both = np.flatnonzero((first >= 0) & (second >= 0))
            similarity[first[both], second[both]] = rows["similarity"].to_numpy()[both]
    return np.maximum(similarity, similarity.T)


def occupation_map(facts: Facts, year: int | None, settings: Maps) -> pd.DataFrame:
    """By the ads if they have two occupations or more, and otherwise by the profiles."""
    similarity = (
        facts.ad_similarity(year) if year in facts.ads.years and settings.occupations_by != "profiles" else None
    )
    advertised = np.zeros(len(facts.codes), bool) if similarity is None else ~np.isnan(np.diag(similarity))
    if similarity is not None and advertised.sum() > 1:
        placed, distance = advertised, distance_of(similarity[np.ix_(advertised, advertised)])
        thin = ~facts.well_advertised(year)[placed]
        about = {"basis": "ads", "year": year, "thin": thin}
    elif settings.occupations_by != "ads" and facts.profile_distance is not None:
        placed = ~np.isnan(np.diag(facts.profile_distance))
        distance = facts.profile_distance[np.ix_(placed, placed)].round(9)
        about = {"basis": "profiles", "year": None, "thin": False}
    elif settings.occupations_by:
        raise SkillshiftError(
            f"[maps] occupations_by is {settings.occupations_by!r}, but they cover under two occupations."
        )
    else:
        return pd.DataFrame()
    x, y = embed(distance, settings.seed).T
    titles = facts.labels["title"].to_numpy()[placed]
    return pd.DataFrame({"occupation": facts.codes[placed], "title": titles, "x": x, "y": y, **about})
