"""What advice draws on, loaded once per lake: who moves where, what jobs pay, and what they take."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.advice.abilities import Abilities, AdvertisedSkills, Holder, RatedSkills
from skillshift.advice.demand import Demand, demand_for
from skillshift.advice.risk import occupation_risk, vouch
from skillshift.errors import SkillshiftError
from skillshift.inputs.values.distinct import TRUTH
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.reference import MOVES
from skillshift.lake.tables.transitions import OCCUPATION_SUMMARY, TRANSITION_PROBABILITIES
from skillshift.measures.matching import Names
from skillshift.messages import listed, log
from skillshift.names import header_key, suggestion
from skillshift.occupations.ad_side import matrix_of
from skillshift.occupations.facts import Facts


@dataclass(frozen=True)
class Wishes:
    """Where and when to look, and what a move must offer. An unknown value meets no condition."""

    region: str | None = None
    period: str | None = None
    baseline: str | None = None
    min_salary: float | None = None
    min_salary_change: float | None = None
    max_education_gap: float | None = None
    max_experience_gap: float | None = None
    min_demand: float | None = None
    min_demand_change: float | None = None
    max_risk_percentile: float | None = None
    risk: str = "automation"
    tags: Mapping[str, object] = field(default_factory=dict)


class Adviser:
    def __init__(self, snapshot: Snapshot) -> None:
        summary = snapshot.frame(OCCUPATION_SUMMARY).set_index("occupation")
        current = len(summary) and "transitions" not in snapshot.outdated()
        self.facts = Facts(snapshot, pd.Index(summary.index, dtype=object, name=None) if current else None)
        self.codes = self.facts.codes.to_numpy()
        self.titles = self.facts.labels["title"].to_numpy()
        self.evidence = summary.reindex(self.facts.codes) if len(summary) else None
        if self.evidence is None and self.abilities is None:
            raise SkillshiftError(
                "Advice needs ads with occupations, profiles or moves, and a `skillshift run` over them."
            )
        self._demand = lru_cache(16)(partial(demand_for, self.facts))
        self._risk = lru_cache(4)(partial(occupation_risk, self.facts))
        self._names = Names((name, at) for names in (self.codes, self.titles) for at, name in enumerate(names) if name)
        if self.abilities:
            self._typical, self._usual = lru_cache(None)(self.abilities.typical), lru_cache(None)(self.abilities.usual)

    @cached_property
    def abilities(self) -> Abilities | None:
        return AdvertisedSkills(self.facts, self.facts.ad_year) if self.facts.ad_year else self.rated

    @cached_property
    def rated(self) -> Abilities | None:
        return RatedSkills(self.facts) if len(self.facts.ratings) else None

    def need_abilities(self, *occupations: int) -> Abilities:
        """The ads' skills, or the ratings if only those know all of some occupations."""
        if self.abilities is None:
            raise SkillshiftError("This lake knows no skills: its project needs [ads] or [profiles].")
        if self.abilities.known[list(occupations)].all():
            return self.abilities
        if self.rated and self.rated.known[list(occupations)].all():
            return self.rated
        unknown = [self.label(each) for each in occupations if not self.abilities.known[each]]
        raise SkillshiftError(f"The lake knows no skills of {listed(unknown)}.")

    @cached_property
    def probabilities(self) -> NDArray[np.float64] | None:
        if self.evidence is None:
            return None
        rows = self.facts.snapshot.read(TRANSITION_PROBABILITIES, ["source", "target", "probability"])
        return matrix_of(rows, "probability", self.facts.codes, np.nan)

    @cached_property
    def strengths(self) -> NDArray[np.float64]:
        """How strongly each occupation leads to each other: the probability, or without moves the similarity."""
        if self.probabilities is not None:
            return self.probabilities
        similarity = self.need_abilities().closeness()
        return np.where(np.eye(len(similarity), dtype=bool) | ~(similarity > 0), np.nan, similarity)

    @property
    def strength_name(self) -> str:
        return "similarity" if self.evidence is None else "probability"

    def thin(self, end: str) -> NDArray[np.bool_]:
        """The occupations with little evidence behind them, as `movers_out` or `movers_in`."""
        if self.evidence is None:
            return ~self.need_abilities().reliable
        return np.asarray(
            ~(self.evidence[end].to_numpy() >= self.facts.snapshot.latest["transitions"].settings["thin_movers"])
        )

    def say_basis(self, occupation: int | None = None, end: str = "movers_out") -> None:
        if self.evidence is None:
            pending = self.facts.snapshot.files(MOVES) and "transitions" not in self.facts.snapshot.latest
            why = "`transitions` has not run" if pending else "The lake has no observed moves"
            log.warning(f"{why}, so this rests on {self.need_abilities().basis}, not on where people really go.")
        if occupation is not None and self.thin(end)[occupation]:
            seen = "" if self.evidence is None else f"{np.nan_to_num(self.evidence[end].iloc[occupation]):.0f}"
            few = (
                f"the moves have {seen} who {'leave' if end == 'movers_out' else 'enter'} it"
                if seen
                else "it has few or no ads"
            )
            log.warning(f"The evidence on {self.label(occupation)} is thin: {few}.")

    def label(self, occupation: int) -> str:
        return (
            f"{self.titles[occupation]} ({self.codes[occupation]})"
            if self.titles[occupation]
            else str(self.codes[occupation])
        )

    def occupation(self, typed: str) -> int:
        """By code, by title, or by words that only one title has."""
        found = self._names.find(typed) or self._names.containing(typed)
        if len(found) > 1:
            size = np.nan_to_num(self.facts.statistics()[["employment", "ads"]].max(axis=1).to_numpy())
            choices = listed((self.label(each) for each in sorted(found, key=lambda each: -size[each])), 8)
            raise SkillshiftError(f"{typed!r} could be {choices}. Give the code.")
        return found[0] if found else self._names.one(typed, "occupation", self.label)

    def skills(self, typed: list[str]) -> tuple[int, ...]:
        abilities = self.need_abilities()
        found = [abilities.named(name) or [abilities.index.one(name, "skill", abilities.names.item)] for name in typed]
        return tuple(dict.fromkeys(skill for each in found for skill in each))

    def shared_and_lacking(self, holder: Holder, target: int) -> tuple[str | None, str | None]:
        abilities = self.abilities
        if (
            abilities is None
            or not abilities.known[target]
            or (isinstance(holder, int) and not abilities.known[holder])
        ):
            return None, None
        held, typical = self._usual(holder) if isinstance(holder, int) else holder, self._typical(target)
        shared, lacking = ([skill for skill in typical if (skill in held) == has][:3] for has in (True, False))
        return "; ".join(abilities.names[shared]), "; ".join(abilities.names[lacking])

    @cached_property
    def _regions(self) -> Names[str]:
        named = {*self.facts.occupations["region"].dropna(), *self.facts.ads.regions["region"]}
        return Names((name, name) for name in sorted(named))

    def _region(self, wishes: Wishes) -> str | None:
        return wishes.region and self._regions.one(wishes.region, "region", str)

    def demand(self, wishes: Wishes) -> Demand:
        return self._demand(self._region(wishes), wishes.period, wishes.baseline)

    def offers(self, wishes: Wishes) -> dict[str, NDArray[np.float64]]:
        """Each occupation's pay and demand, in the region if one is named, and its education, experience and risk."""
        region, demand = self._region(wishes), self.demand(wishes)
        if not np.isnan(demand.level).all():
            log.info(f"Demand is {demand.meaning}." + (f" Pay and demand are those of {region}." if region else ""))
        scored, asked = self._risk(wishes.risk), wishes.max_risk_percentile is not None or wishes.risk != Wishes.risk
        known = vouch(scored, wishes.risk, "occupations", needed=asked)
        risk = {"risk_percentile": scored["percentile"].reindex(self.facts.codes).to_numpy()} if known else {}
        national = self.facts.statistics(ad_year=self.facts.ad_year)
        return (
            {
                "salary": self.facts.statistics(region=region, ad_year=self.facts.ad_year)["salary"].to_numpy(),
                "demand": demand.level,
                "demand_change": demand.change,
            }
            | {name: national[name].to_numpy() for name in ("education_years", "experience_years")}
            | risk
        )

    def tagged(self, tags: Mapping[str, object]) -> NDArray[np.bool_]:
        labels = self.facts.labels.drop(columns=["title", "classification_code"])
        chosen = np.ones(len(labels), bool)
        for typed, wanted in tags.items():
            if (name := header_key(typed)) not in labels:
                hint = (
                    suggestion(name, labels.columns)
                    or f" The tags are the further columns of [occupations]: {listed(labels) or 'none'}."
                )
                raise SkillshiftError(f"There is no tag {typed!r}.{hint}")
            text = str(wanted).lower()
            pattern = next((each for each in TRUTH.values() if re.fullmatch(each, text)), re.escape(text))
            chosen &= [bool(value and re.fullmatch(pattern, value.lower())) for value in labels[name]]
        return chosen


@lru_cache(2)
def adviser_for(snapshot: Snapshot) -> Adviser:
    return Adviser(snapshot)
