"""The lake's labels, gathered into one set of examples for each scorer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skillshift.automation.catalogue import Catalogue, text_key
from skillshift.automation.examples import PARTS, Examples
from skillshift.automation.rules import apply_rules
from skillshift.errors import SkillshiftError
from skillshift.lake.tables.work import LABEL_RULES, LABELS
from skillshift.measures.votes import settled
from skillshift.settings.labels import Labels

_FEWEST_VOTERS = 2


@dataclass(frozen=True)
class Lesson:
    subject: str
    score: str
    source: str
    """Whose labels they are."""
    cut: str
    examples: Examples
    checks: dict[str, Examples]
    """Labels that are only tested on, by name."""

    @property
    def scorer(self) -> str:
        return f"{self.subject}: {self.score}"


def gather(catalogue: Catalogue, sections: Sequence[Labels]) -> list[Lesson]:
    """Sections with the same `of` and `score` teach one scorer. Where they label the same item, the first counts."""
    lessons = []
    for subject, score in dict.fromkeys((each.of, each.score) for each in sections):
        own = {number: each for number, each in enumerate(sections) if (each.of, each.score) == (subject, score)}
        teachers = [each for each in own.values() if each.use == "train"]
        if not teachers or any(each.classes != teachers[0].classes for each in own.values()):
            raise SkillshiftError(
                f"The [[labels]] of {subject} for {score} need the same `classes`, and at least one to train on."
            )
        classes = tuple(teachers[0].classes)
        parts = {number: _classed(catalogue, number, each) for number, each in own.items()}
        if subject != "occupations":
            parts = _derived(catalogue, parts, own)
        taught = _distinct([rows for number, rows in parts.items() if own[number].use == "train"])
        seen = set(taught["item"].map(text_key))
        checks = {
            own[number].name: Examples(classes, unseen.reset_index(drop=True))
            for number, rows in parts.items()
            if own[number].use == "check" and len(unseen := rows[~rows["item"].map(text_key).isin(seen)])
        }
        made = any(each.layout == "rules" for each in teachers) or bool(taught["derived"].any())
        source = ("derived from " if made else "") + "; ".join(dict.fromkeys(each.name for each in teachers))
        cuts = " and ".join(f"{cut:g}" for cut in teachers[0].cuts)
        cut = f"ratings cut at {cuts}" if cuts else "classes as labelled"
        lessons.append(Lesson(subject, score, source, cut, Examples(classes, taught), checks))
    return lessons


def _distinct(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    rows = pd.concat(parts, ignore_index=True)
    return rows[~rows["item"].map(text_key).duplicated()].reset_index(drop=True)


def _by_verb(labels: "pd.Series[Any]") -> pd.DataFrame:
    """Labels that were made, not judged. Their texts are held out by verb, which often is what made the label."""
    groups = [(text_key(text).split(" ")[0].rstrip(","),) for text in labels.index]
    columns = {"item": labels.index.astype(object), "label": labels.to_numpy(int), "rating": np.nan, "groups": groups}
    return pd.DataFrame(columns).assign(derived=True, occupation=None)


def _classed(catalogue: Catalogue, number: int, settings: Labels) -> pd.DataFrame:
    """A section's rows, as `Examples` has them, with `occupation` and `derived`."""
    position = {name: at for at, name in enumerate(settings.classes)}
    if settings.layout == "rules":
        rules = catalogue.snapshot.frame(LABEL_RULES, section=number).sort_values("position")
        pool = catalogue.statements if settings.of == "tasks" else [*catalogue.activities, *catalogue.skills["text"]]
        return _distinct([_by_verb(pd.Series(apply_rules(rules, pool), dtype=object).map(position))])
    rows = catalogue.snapshot.frame(LABELS, section=number).assign(derived=False)
    if settings.cuts:
        above = np.digitize(rows["rating"].round(9), settings.cuts)
        falling = settings.falling
        rows = rows.assign(
            label=len(settings.cuts) - above if falling else above, rating=rows["rating"] * (-1) ** falling
        )
    else:
        rows = rows.dropna(subset="label")
        rows = rows.assign(label=rows["label"].map(position))
    groups: list[tuple[str, ...]] = [(group,) for group in rows["group"]]
    if settings.hold_out == "activity":
        groups = [own or given for own, given in zip(catalogue.activities_of(list(rows["item"])), groups, strict=True)]
    rows = rows.assign(groups=pd.Series(groups, rows.index, object))
    if settings.of == "occupations":
        described = set(catalogue.facts.ratings.index) or set(catalogue.tasks["occupation"])
        rows = rows[rows["occupation"].isin(described)]
        members = rows.groupby("item")["occupation"]
        rows = rows.assign(item=members.transform(PARTS.join), groups=rows["item"].map(members.agg(tuple)))
        rows = rows.drop_duplicates("item")
    return rows[["item", "label", "rating", "groups", "derived", "occupation"]]


def _derived(catalogue: Catalogue, parts: dict[int, pd.DataFrame], own: dict[int, Labels]) -> dict[int, pd.DataFrame]:
    """Labelled occupations vote on the activities that they do, or else on their tasks."""
    parts = dict(parts)
    for use in ("train", "check"):
        numbers = [n for n, rows in parts.items() if own[n].use == use and rows["occupation"].notna().any()]
        if not numbers:
            continue
        voters = pd.concat([parts.pop(number) for number in numbers]).drop_duplicates("occupation")
        doers, texts = catalogue.statement_occupations, catalogue.statements
        if len(catalogue.activities):
            doers, texts = catalogue.statement_activities.T @ doers, catalogue.activities
        text, occupation = doers.nonzero()
        votes = pd.DataFrame({"text": texts[text], "occupation": catalogue.codes[occupation]}).merge(voters)
        if len(catalogue.activities):
            votes = votes[votes.groupby("text")["text"].transform("size") >= _FEWEST_VOTERS]
        parts[numbers[0]] = _by_verb(settled(votes["text"], votes["label"], own[numbers[0]].agreement).sort_index())
    return dict(sorted(parts.items()))
