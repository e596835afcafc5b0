"""Public files, as their publishers lay them out."""

import re

import numpy as np
import pandas as pd

from skillshift.ingest.reference.loading import Frames, Preset
from skillshift.inputs.fields import Field, Layout
from skillshift.settings.section import Condition

ONET_CODE = {"occupation": ("O*NET-SOC Code",)}
_VALUE = Field("value", "number", required=True)
_SOC: Condition = ["??-????"]
_CENSUS: Condition = ["?", "??", "???", "????"]

# Years at the middle of O*NET's categories of required education (RL) and related experience (RW).
_ONET_YEARS: dict[str, list[float]] = {
    "RL": [10, 12, 13, 13, 14, 16, 17, 18, 19, 19, 21, 23],
    "RW": [0, 1 / 24, 1 / 6, 0.375, 0.75, 1.5, 3, 5, 7, 9, 12],
}
_BLS_EDUCATION = {
    "No formal educational credential": 10,
    "High school diploma or equivalent": 12,
    "Some college, no degree": 13,
    "Postsecondary nondegree award": 13,
    "Associate's degree": 14,
    "Bachelor's degree": 16,
    "Master's degree": 18,
    "Doctoral or professional degree": 21,
}


def text_fields(*names: str) -> tuple[Field, ...]:
    return tuple(Field(name, "text") for name in names)


def _onet_years(rows: pd.DataFrame, _: Frames) -> pd.DataFrame:
    years = [_ONET_YEARS[scale][int(number) - 1] for scale, number in zip(rows["scale"], rows["category"], strict=True)]
    sums = rows.assign(total=rows["value"] * years).groupby(["occupation", "scale"])[["total", "value"]].sum()
    means = (
        (sums["total"] / sums["value"]).unstack().rename(columns={"RL": "education_years", "RW": "experience_years"})
    )
    return means.reset_index()


def _onet_ratings(rows: pd.DataFrame, _: Frames) -> pd.DataFrame:
    """The square root of importance (1 to 5) times level (0 to 7), each first put on 0 to 10."""
    domains = {"1.A": "Abilities", "2.A": "Skills", "2.B": "Skills", "2.C": "Knowledge", "4.A": "Work Activities"}
    rows = rows.assign(measure=rows["element"].str[:3].map(domains) + ": " + rows["measure"])
    scales = rows.pivot_table(index=["occupation", "measure"], columns="scale", values="value").reindex(
        columns=["IM", "LV"]
    )
    return ((scales["IM"] - 1) / 4 * 10 * scales["LV"] / 7 * 10).pow(0.5).rename("value").reset_index()


def _esco_profiles(rows: pd.DataFrame, lookups: Frames) -> pd.DataFrame:
    """Per skill group, the square root of the occupation's number of skills in it; an optional one counts a half."""
    groups = lookups["groups"].set_index("uri")["measure"]
    broader = lookups["broader"][["skill", "parent"]]
    found, rising = [], broader[broader["skill"].isin(rows["skill"])]
    for _ in range(10):  # A skill can sit under other skills before it reaches a group.
        found.append(rising[rising["parent"].isin(groups.index)])
        rising = rising[~rising["parent"].isin(groups.index)].merge(
            broader, left_on="parent", right_on="skill", suffixes=("", "_up")
        )
        rising = rising[["skill", "parent_up"]].rename(columns={"parent_up": "parent"}).drop_duplicates()
    uses = rows.merge(pd.concat(found).drop_duplicates(), on="skill")
    uses = uses.assign(
        occupation=uses["occupation"].map(lookups["occupations"].set_index("uri")["code"]),
        measure=uses["parent"].map(groups),
        value=np.where(uses["relation"] == "essential", 1, 0.5),
    )
    counts = uses.pivot_table(index="occupation", columns="measure", values="value", aggfunc="sum", fill_value=0)
    return counts.pow(0.5).reset_index().melt("occupation")


def _projections(rows: pd.DataFrame, _: Frames) -> pd.DataFrame:
    return rows.assign(
        title=rows["title"].str.partition("*")[0].str.strip(),
        employment=rows["employment"] * 1000,
        projected_change=rows["projected_change"] / 100,
    )


def _census_list(year: int, sheet: str, title: str) -> Preset:
    columns = {"occupation": (f"{year} Census Code",), "title": (title,), "classification_code": (f"{year} SOC Code",)}
    return Preset(Layout(columns, widths={"occupation": 4}), keep={"occupation": _CENSUS}, sheet=sheet)


ESCO_OCCUPATIONS = r"(^|/)occupations_\w\w\.csv"
ESCO_SKILLS = r"(^|/)skills_\w\w\.csv"
ESCO_OCCUPATION_LIST = Preset(Layout({"uri": ("conceptUri",)}), text_fields("uri", "code"), files=ESCO_OCCUPATIONS)
_CENSUS_SHEETS = {2010: "2010OccCodeList", 2018: "2018 Census Occ Code List"}

OCCUPATIONS = {
    "onet": Preset(Layout(ONET_CODE, quoted=False), files="Occupation Data"),
    "onet_education": Preset(
        Layout(ONET_CODE | {"scale": ("Scale ID",), "value": ("Data Value",)}, quoted=False),
        (*text_fields("scale"), Field("category", "number"), _VALUE),
        keep={"scale": ["RL", "RW"]},
        files=r"Education, Training, and Experience\.",
        finish=_onet_years,
    ),
    "oews": Preset(
        Layout(
            {
                "occupation": ("OCC_CODE",),
                "title": ("OCC_TITLE",),
                "level": ("O_GROUP", "OCC_GROUP"),
                "region": ("AREA_TITLE",),
                "employment": ("TOT_EMP",),
                "salary": ("A_MEAN",),  # The median is withheld for the best-paid occupations.
            },
            missing={"region": ("U.S.",)},
        ),
        text_fields("level"),
        keep={"level": ["detailed"]},
    ),
    "bls_projections": Preset(
        Layout(
            {
                "occupation": ("* Matrix code", "Occupation Code"),
                "title": ("* Matrix title", "Occupation Title"),
                "level": ("Occupation type",),
                "employment": ("Employment, 2*", "Employment 2*"),
                "projected_change": ("Employment change, percent*", "Employment Percent Change*"),
                "salary": ("Median annual wage*",),
                "education_years": ("Typical education needed for entry", "Typical Entry-Level Education"),
                "experience_years": ("Work experience in a related occupation",),
            },
            missing={"salary": (">=$239,200", ">=239,200", ">=$208,000", ">=208,000")},
            recode={
                "education_years": _BLS_EDUCATION,
                "experience_years": {"None": 0, "Less than 5 years": 2.5, "5 years or more": 7},
            },
        ),
        (*text_fields("level"), Field("projected_change", "number", bounds=(-100, np.inf))),
        keep={"occupation": _SOC},
        sheet="Table 1.2",
        finish=lambda rows, lookups: _projections(rows[rows["level"] != "Summary"], lookups),
    ),
    "census_2010": _census_list(2010, _CENSUS_SHEETS[2010], "Occupation 2010 Description"),
    "census_2018": _census_list(2018, _CENSUS_SHEETS[2018], "2018 Census Title"),
    "esco": Preset(Layout({"occupation": ("code",), "title": ("preferredLabel",)}), files=ESCO_OCCUPATIONS),
    "noc": Preset(
        Layout({"occupation": ("Code - NOC*",), "title": ("Class title",)}), text_fields("level"), keep={"level": [5]}
    ),
}

PROFILES = {
    "onet": Preset(
        Layout(
            ONET_CODE
            | {
                "element": ("Element ID",),
                "measure": ("Element Name",),
                "scale": ("Scale ID",),
                "value": ("Data Value",),
            },
            quoted=False,
        ),
        text_fields("element", "scale"),
        files=r"(^|/)(Abilities|Knowledge|Skills|Work Activities)\.",
        finish=_onet_ratings,
    ),
    "esco": Preset(
        Layout({"occupation": ("occupationUri",), "skill": ("skillUri",), "relation": ("relationType",)}),
        (*text_fields("skill", "relation", "measure"), Field("value", "number")),
        files="occupationSkillRelations",
        lookups={
            "occupations": ESCO_OCCUPATION_LIST,
            "groups": Preset(
                Layout({"uri": ("conceptUri",), "measure": ("preferredLabel",)}),
                text_fields("uri", "measure"),
                files="skillGroups",
            ),
            "broader": Preset(
                Layout({"skill": ("conceptUri",), "parent": ("broaderUri",)}),
                text_fields("skill", "parent"),
                files="broaderRelationsSkillPillar",
            ),
        },
        finish=_esco_profiles,
    ),
}


def _pair(first: str, second: str, sheet: str | None = None, **layout: dict[str, int]) -> Preset:
    return Preset(Layout({"from": (first,), "to": (second,)}, widths=layout.get("widths", {})), sheet=sheet)


def _soc_to_census(year: int) -> Preset:
    """The Census lists name a group of SOC codes by one that ends in zeros or in X."""
    return Preset(
        Layout({"from": (f"{year} SOC Code",), "to": (f"{year} Census Code",)}, widths={"to": 4}),
        keep={"to": _CENSUS, "from": _SOC},
        sheet=_CENSUS_SHEETS[year],
        finish=lambda rows, _: rows.assign(
            **{"from": [re.sub(r"(?<=.{3})(0+|[XY]+)$", "*", code) for code in rows["from"]]}
        ),
    )


def _census_vintages(rows: pd.DataFrame, _: Frames) -> pd.DataFrame:
    """A code that splits has a row of its own, and its parts follow with the old code left blank."""
    return rows.assign(**{"from": rows["from"].ffill()}).dropna(subset=["from", "to"])


CROSSWALKS = {
    "onet_to_soc": _pair("O*NET-SOC 2019 Code", "2018 SOC Code"),
    "onet_2010_to_2019": _pair("O*NET-SOC 2010 Code", "O*NET-SOC 2019 Code"),
    "soc_2010_to_2018": _pair("2010 SOC Code", "2018 SOC Code"),
    "isco_to_soc": _pair("ISCO-08 Code", "2010 SOC Code", "ISCO-08 to 2010 SOC"),
    "soc_to_cps": _pair("SOC 2010 Code", "CPS Code", "NEM SOC CPS crosswalk", widths={"to": 4}),
    "soc_to_census_2010": _soc_to_census(2010),
    "soc_to_census_2018": _soc_to_census(2018),
    "census_2010_to_2018": Preset(
        Layout({"from": ("2010 Census Code",), "to": ("2018 Census Code",)}, widths={"from": 4, "to": 4}),
        (Field("from", "code"), Field("to", "code")),
        sheet="2010 to 2018 Crosswalk",
        finish=_census_vintages,
    ),
    "esco_to_isco": Preset(Layout({"from": ("code",), "to": ("iscoGroup",)}, widths={"to": 4}), files=ESCO_OCCUPATIONS),
}
