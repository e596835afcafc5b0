"""What is nearest to a skill, a group or a list of skills."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from skillshift.advice.skills_space import SkillsSpace, skills_space
from skillshift.errors import SkillshiftError
from skillshift.lake.snapshot import Address, open_lake
from skillshift.lake.tables.space import GROUP_SIMILARITY, GROUP_SKILLS
from skillshift.measures.matching import Names
from skillshift.measures.ranking import ranks_in_rows
from skillshift.messages import listed, log
from skillshift.names import suggestion

Group = tuple[str, str]
"""A dimension and a code."""


def similar(
    names: str | Sequence[str],
    *,
    lake: Address = "lake",
    run: int | None = None,
    dimension: str | None = None,
    to: str | None = None,
    year: int | None = None,
    top: int = 10,
    min_ads: int | None = None,
) -> pd.DataFrame:
    """Rank what is nearest to one skill, to one group (by code or title), or to a list of skills.

    `dimension` says what the name is (`skill`, `occupation`, ...) when that is not clear. `to` says what to list: by
    default skills for a skill, occupations for a list, and groups of the same kind for a group. A group with
    `to="skill"` lists its most important skills. Thin groups come out near by chance, so they are listed only if
    `min_ads` lets them in or there are no others.
    """
    space = skills_space(open_lake(lake, run))
    typed = [names] if isinstance(names, str) else list(names)
    if len(typed) == 1 and ";" in typed[0] and not space.skill_names.exactly(typed[0]):
        typed = typed[0].split(";")
    typed = [name for name in typed if name.strip()]
    if not typed or top < 1:
        raise SkillshiftError("Give at least one name, and ask for at least one row.")
    dimensions = list(space.groups["dimension"].unique())
    for given in (dimension, to):
        if given not in (None, "skill", *dimensions):
            raise SkillshiftError(f"This lake has no dimension {given!r}, only {', '.join(['skill', *dimensions])}.")
    if len(typed) > 1 and dimension not in (None, "skill"):
        raise SkillshiftError("Several names must all be skills; give one group at a time.")

    group = _group_meant(space, typed[0], dimension) if len(typed) == 1 and dimension != "skill" else None
    if group:
        found = _near_group(space, group, to or group[0], year)
    else:
        usual = "occupation" if len(typed) > 1 and "occupation" in dimensions else "skill"
        found = _near_skills(space, list(dict.fromkeys(map(space.skill_id, typed))), to or usual, year)
    if min_ads is not None:
        found = found[found["ads"] >= min_ads]
    elif "thin" in found and found["thin"].any() and not found["thin"].all():
        log.info(f"Ranks skip thin groups, with under {space.settings['thin_ads']} ads; --min-ads 1 lists them.")
        found = found[~found["thin"]]
    return found.head(top).reset_index(drop=True)


def _group_meant(space: SkillsSpace, typed: str, dimension: str | None) -> Group | None:
    """The group that a name stands for, or None if it stands for a skill."""
    if dimension is None and space.skill_names.exactly(typed):
        return None
    rows = space.groups if dimension is None else space.groups[space.groups["dimension"] == dimension]
    rows = rows[["dimension", "code", "title"]].drop_duplicates()
    names = Names((name, (kind, code)) for kind, code, title in rows.to_numpy() for name in (code, title) if name)
    found = names.exactly(typed)
    if not found and dimension is None and space.skill_names.find(typed):
        return None
    found = found or names.find(typed)
    if len(found) > 1:
        choices = listed(f"{kind} {code}" for kind, code in found)
        raise SkillshiftError(f"{typed!r} could be {choices}. Give the code, and say which with --dimension.")
    if not found:
        hint = suggestion(typed, [*(space.common_skills if dimension is None else []), *names])
        raise SkillshiftError(f"There is no {dimension or 'skill or group'} {typed!r}.{hint}")
    return found[0]


def _choose_year(years: "pd.Series[int]", wanted: int | None, what: str, problem: str) -> int:
    """The wanted year, or else the latest of those that have the most of what was asked for."""
    counts = years.value_counts().sort_index(ascending=False)
    if counts.empty or (wanted is not None and wanted not in counts):
        other = f" It is there in {listed(sorted(counts.index), 20)}." if len(counts) else ""
        raise SkillshiftError(f"{what} {problem} in {wanted or 'every year'}.{other}")
    return int(counts.idxmax()) if wanted is None else wanted


def _near_skills(space: SkillsSpace, ids: list[int], to: str, year: int | None) -> pd.DataFrame:
    rare = f"is in fewer than {space.settings['min_skill_ads']} ads"
    years = space.demand["year"][space.demand["skill_id"].isin(ids)]
    year = _choose_year(years, year, listed(space.skills[ids]), rare)
    ads = space.by_id(year, "ads")
    if absent := [each for each in ids if not ads[each]]:
        log.warning(f"Left out, because each {rare} in {year}: {listed(space.skills[absent])}")
    ids = [each for each in ids if ads[each]]
    about = f"{space.skills[ids[0]]} ({ads[ids[0]]:,} ads)" if len(ids) == 1 else listed(space.skills[ids])
    log.info(f"Nearest to {about} in {year}:")
    if not space.by_id(year, "effective_ads")[ids].any():
        log.warning("Nothing is near: no ad uses it effectively, as happens to a skill that most ads ask for.")
    if to != "skill":
        return _ranked_groups(space, space.similarity_to_groups(space.shares(ids), year, to), year, to)

    similarity = space.theta(year).reach(space.shares(ids))
    similarity[ids] = 0
    near = np.flatnonzero(similarity)
    near = near[np.lexsort((-ads[near], -similarity[near]))]
    columns = {"year": year, "rank": np.arange(1, len(near) + 1), "skill": space.skills[near]}
    return pd.DataFrame(columns | {"similarity": similarity[near], "ads": ads[near]})


def _near_group(space: SkillsSpace, group: Group, to: str, year: int | None) -> pd.DataFrame:
    dimension, code = group
    rows = space.groups[(space.groups["dimension"] == dimension) & (space.groups["code"] == code)]
    rows = rows[rows["ads_with_skills"] > 0]
    year = _choose_year(rows["year"], year, f"The {dimension} {code}", "has no ad with a kept skill")
    own = rows[rows["year"] == year].iloc[0]
    skills = space.snapshot.read(
        GROUP_SKILLS, ["skill_id", "importance", "ads"], year=year, dimension=dimension, code=code
    )
    if not len(skills):
        raise SkillshiftError(f"The {dimension} {code} is not among the `largest` groups, which alone are compared.")
    heading = "Most important skills of" if to == "skill" else "Nearest to"
    log.info(
        f"{heading} {dimension} {code} ({own['title'] + ', ' if own['title'] else ''}{own['ads']:,} ads) in {year}:"
    )
    if own["thin"]:
        log.warning(f"It is thin: only {own['ads_with_skills']} of its ads have skills.")
    ids, importance = skills["skill_id"].to_numpy(), skills["importance"].to_numpy()
    if to == "skill":
        found = pd.DataFrame({"skill": space.skills[ids], "importance": importance, "ads": skills["ads"].to_numpy()})
        found = found.sort_values(["importance", "skill"], ascending=[False, True])
        return found.assign(year=year, rank=np.arange(1, len(found) + 1))[
            ["year", "rank", "skill", "importance", "ads"]
        ]
    if to != dimension:
        shares = np.bincount(ids, importance / importance.sum(), len(space.skills)).astype(float)
        return _ranked_groups(space, space.similarity_to_groups(shares, year, to), year, to)
    others = pc.field("target") != code
    pairs = space.snapshot.read(
        GROUP_SIMILARITY, ["target", "similarity"], others, year=year, dimension=to, source=code
    )
    return _ranked_groups(space, pairs.to_pandas().set_index("target")["similarity"], year, to)


def _ranked_groups(space: SkillsSpace, similarity: "pd.Series[float]", year: int, dimension: str) -> pd.DataFrame:
    groups = space.groups[(space.groups["year"] == year) & (space.groups["dimension"] == dimension)].set_index("code")
    found = groups.loc[similarity.index].assign(similarity=similarity).rename_axis("code").reset_index()
    found["rank"] = ranks_in_rows(found["similarity"].to_numpy()[None, :])[0]
    titled = ["title"] if found["title"].notna().any() else []
    found = found[found["similarity"] > 0].sort_values(["rank", "code"])
    return found[["year", "rank", "code", *titled, "similarity", "ads", "thin"]]
