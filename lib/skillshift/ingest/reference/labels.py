"""Reading judgements of texts or occupations, and settling them by the vote rule."""

import re

import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.ingest.reference.loading import TOTALS, Frames, Loader, Preset
from skillshift.ingest.reference.presets import ONET_CODE
from skillshift.ingest.reference.work import ONET_ACTIVITIES
from skillshift.inputs.fields import Field, Layout
from skillshift.inputs.values.distinct import TRUTH
from skillshift.measures.votes import settled
from skillshift.messages import counted, listed, log
from skillshift.names import name_key
from skillshift.settings.labels import Labels

_ANY = (-float("inf"), float("inf"))
_FIELDS = (
    Field("text", "text", aliases=("task", "skill", "activity")),
    Field("occupation", "code"),
    Field("label", "text", aliases=("vote", "class")),
    Field("rating", "number", bounds=_ANY),
    Field("group", "text"),
    Field("rater", "id"),
)
_RULE_FIELDS = (
    Field("verb", "text", required=True, aliases=("predicate",)),
    Field("topic", "text"),
    Field("label", "text", required=True),
)


def _duckworth(rows: pd.DataFrame, lookups: Frames) -> pd.DataFrame:
    activities = lookups["activities"].set_index("activity_id")
    if len(unknown := rows.loc[~rows["text"].isin(activities.index), "text"]):
        log.warning(f"ingest: [labels] leaves out activities that DWA Reference lacks: {listed(unknown)}")
    rows = rows.drop(index=unknown.index)
    return rows.assign(text=rows["text"].map(activities["activity"]), group=rows["text"].map(activities["parent"]))


_EXPOSURE = {"E0": "not exposed", "E2": "exposed with software", "E1": "directly exposed"}
_PRESETS = {
    "duckworth": Preset(
        Layout({"text": ("DWA ID",), "rating": ("Weighted Average Score*", "GT Score*")}),
        files="train",
        lookups={"activities": ONET_ACTIVITIES},
        finish=_duckworth,
    ),
    "workbank": Preset(
        Layout({"rating": ("Human Agency Scale Rating",), "group": ("Occupation (*",), "rater": ("User ID",)})
    ),
    "eloundou": Preset(Layout(ONET_CODE | {"label": ("human_labels",)}, recode={"label": _EXPOSURE})),
    "frey_osborne": Preset(Layout({"occupation": ("SOC code",)}), keep={"label": [0, 1]}),
    "blinder": Preset(Layout({"occupation": ("soc2010_code",), "rating": ("offshorability_index",)})),
    "dingel_neiman": Preset(Layout({"occupation": ("OCC_CODE", "onetsoccode"), "rating": ("teleworkable",)})),
    "rules": Preset(),
}


def read_rules(loader: Loader, settings: Labels) -> pd.DataFrame:
    stars = settings.model_copy(update={"not_missing": [*settings.not_missing, "*"]})
    rows = loader.load("labels", stars, _RULE_FIELDS, Preset()).reset_index(drop=True)
    rules = rows.assign(topic=rows["topic"].where(rows["topic"].notna(), "*"), label=_classes(rows, settings))
    return rules[["verb", "topic", "label"]].rename_axis("position").reset_index()


def read_labels(loader: Loader, settings: Labels) -> pd.DataFrame:
    """A row of `labels` for each text or occupation, before any crosswalk."""
    votes = _votes(loader, settings)
    of_texts = settings.of != "occupations" and votes["text"].notna().any()
    subject, judgement = "text" if of_texts else "occupation", "rating" if settings.cuts else "label"
    if votes[subject].isna().all():
        raise SkillshiftError(f"The labels {settings.name} need a column `occupation`, or for tasks or skills `text`.")
    if votes[judgement].isna().all():
        raise SkillshiftError(
            f"The labels {settings.name} need a column `label`, or a column `rating` and the setting `cuts`."
        )
    if blank := int(votes[[subject, judgement]].isna().any(axis=1).sum()) * (not settings.raters):
        log.warning(
            f"ingest: {counted(blank, 'row')} of {settings.name} left out, for want of a {subject} or {judgement}"
        )
    votes = votes.dropna(subset=[subject, judgement])
    votes = votes.assign(key=votes[subject].map(name_key), label=None if settings.cuts else _classes(votes, settings))
    votes = votes[votes["rater"].isna() | ~votes.duplicated(["key", "rater"], keep="last")]
    items = votes.groupby("key", sort=False).agg(
        item=(subject, "first"),
        group=("group", "first"),
        code=("occupation", "first"),
        rating=("rating", "mean"),
        votes=("key", "size"),
    )
    if not settings.cuts:
        items = items.assign(label=settled(votes["key"], votes["label"], settings.agreement), rating=None)
        if undecided := int(items["label"].isna().sum()):
            log.info(f"ingest: the raters of {settings.name} do not agree on {undecided:,} of {len(items):,}")
    groups = items[["group", "code", "item"]].apply(lambda row: row.dropna().iloc[0], axis=1)
    return items.assign(group=groups, occupation=None if of_texts else items["item"]).drop(columns="code")


def _votes(loader: Loader, settings: Labels) -> pd.DataFrame:
    """A row for each judgement, whether the file has one for each or a column for each rater."""
    judgement = _FIELDS[3 if settings.cuts else 2]
    raters = {f"rater {name}": [name] for name in settings.raters}
    fields = (*_FIELDS, *(Field(name, judgement.kind, bounds=_ANY) for name in raters))
    found = {} if settings.layout else loader.header("labels", settings, _FIELDS)[1]
    subject = next((name for name in ("text", "occupation") if name in found), None)
    totals = {subject: list(TOTALS)} if subject else {}
    mapped = settings.model_copy(update={"columns": settings.columns | raters, "drop": totals | settings.drop})
    rows = loader.load("labels", mapped, fields, loader.preset("labels", settings, _PRESETS))
    if raters:
        rows = rows.drop(columns=["rater", judgement.name])
        rows = rows.melt([name for name in rows if name not in raters], var_name="rater", value_name=judgement.name)
    return rows


def _classes(rows: pd.DataFrame, settings: Labels) -> "pd.Series[str]":
    """Each row's class as `classes` spells it. Of two classes, yes and no also name the higher and the lower."""
    patterns = [re.escape(name_key(name)) for name in settings.classes]
    if len(patterns) == 2:
        patterns = [f"{pattern}|{TRUTH[bool(number)]}" for number, pattern in enumerate(patterns)]
    found = {
        text: name
        for text in rows["label"].unique()
        for name, pattern in zip(settings.classes, patterns, strict=True)
        if name_key(text) == name_key(name) or (re.fullmatch(pattern, name_key(text)) and not _is_class(text, settings))
    }
    if len(unknown := rows[~rows["label"].isin(found)]):
        raise SkillshiftError(
            f"The label {unknown['label'].iloc[0]!r} ({unknown['place'].iloc[0]}) is none of the classes "
            f"{listed(settings.classes, 9)}. List yours under `classes`, from the lowest risk, or `recode` it."
        )
    return rows["label"].map(found)


def _is_class(text: str, settings: Labels) -> bool:
    return name_key(text) in map(name_key, settings.classes)
