"""Carrying codes from one classification into another."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.inputs.values.codes import check_zeros
from skillshift.messages import listed
from skillshift.names import cut_code


@dataclass(frozen=True)
class Step:
    name: str
    links: pd.DataFrame | None
    """`from`, `to` and `weight`. A `from` that ends in `*` stands for every code that starts so."""
    depth: int | None = None


def _sources_of(code: str, exact: set[str], prefixes: set[str]) -> list[str]:
    """The entries of a crosswalk's `from` that a code stands for: its own, else the longest pattern that fits."""
    if code in exact:
        return [code]
    for size in range(len(code), 0, -1):
        if f"{code[:size]}*" in prefixes:
            return [f"{code[:size]}*"]
    if re.fullmatch(r"\d\d-\d{3}0", code):  # The BLS reports some detailed SOC codes only under their broad one.
        return sorted(each for each in exact if each.startswith(code[:-1]))
    return []


def follow_chain(codes: Iterable[str], chain: Sequence[Step], section: str) -> pd.DataFrame:
    """For each `code` that arrives anywhere, the occupations that it reaches.

    `share` splits a total, and sums to 1 for each code. `strength` is the product of the crosswalks' own weights, by
    which an average is taken over the codes that reach an occupation.
    """
    distinct = sorted(set(codes))
    reached = pd.DataFrame({"code": distinct, "occupation": distinct, "share": 1.0, "strength": 1.0})
    for step in chain:
        if step.depth:
            reached["occupation"] = [cut_code(code, step.depth) for code in reached["occupation"]]
        if step.links is None:
            continue
        links, here = step.links[step.links["weight"] > 0], set(reached["occupation"])
        entries = set(links["from"])
        check_zeros({f"[{section}]": here, step.name: entries}, "occupation")
        prefixes = {entry for entry in entries if entry.endswith("*")}
        exact = entries - prefixes
        pairs = [(code, entry) for code in sorted(here) for entry in _sources_of(code, exact, prefixes)]
        ways = pd.DataFrame(pairs, columns=["occupation", "from"]).merge(links, on="from")
        ways["part"] = ways["weight"] / ways.groupby("occupation")["weight"].transform("sum")
        moved = reached.merge(ways, on="occupation")
        moved = moved.assign(
            occupation=moved["to"], share=moved["share"] * moved["part"], strength=moved["strength"] * moved["weight"]
        )
        reached = moved.groupby(["code", "occupation"], as_index=False)[["share", "strength"]].sum()
    return reached.assign(share=reached["share"] / reached.groupby("code")["share"].transform("sum"))


@dataclass(frozen=True)
class Match:
    """A row of `code_matches`."""

    input: str
    against: str
    unmatched_share: float
    largest_unmatched: str


def match_codes(
    section: str,
    against: str,
    ends: Sequence[tuple["pd.Series[str]", Iterable[str]]],
    weight: "pd.Series[float]",
    limit: float,
) -> Match:
    """How much weight has a code, at any of its `ends`, that the end does not know. Too much is an error."""
    lost = [~codes.isin(set(known)) for codes, known in ends]
    share = float(weight.to_numpy()[np.any(lost, axis=0)].sum() / (weight.sum() or 1))
    by_code = pd.concat([weight[gone].groupby(codes[gone]).sum() for (codes, _), gone in zip(ends, lost, strict=True)])
    largest = listed(by_code.groupby(level=0).sum().sort_values(ascending=False, kind="stable").index, 8)
    if share > limit:
        raise SkillshiftError(
            f"{share:.1%} of [{section}], by weight, has codes that are not in {against}; the largest are {largest}. "
            "If they are of another classification or vintage, name a `crosswalk`. "
            f"The limit, max_unmatched, is {limit:.0%}."
        )
    return Match(section, against, share, largest)


def mean_by(rows: pd.DataFrame, keys: list[str], column: str, weight: "pd.Series[float]") -> "pd.Series[float]":
    """The weighted mean of the values that are there."""
    stated = weight.where(rows[column].notna(), 0)
    sums = rows[keys].assign(total=rows[column] * stated, weight=stated).groupby(keys, dropna=False).sum()
    return sums["total"] / sums["weight"].where(sums["weight"] > 0)


def carry_moves(moves: pd.DataFrame, sources: pd.DataFrame, targets: pd.DataFrame, *, same_codes: bool) -> pd.DataFrame:
    """Split each move over the pairs that its ends reach. A stayer in a code that splits is still a stayer.

    When the two ends are in different classifications, a stayer is someone whose ends reach a common occupation.
    """
    ends = ["source", "target"]
    ways = moves[ends].drop_duplicates()
    for end, reached in zip(ends, (sources, targets), strict=True):
        names = {"code": end, "occupation": f"new_{end}", "share": f"{end}_share"}
        ways = ways.merge(reached[list(names)].rename(columns=names), on=end)
    stays = ways["new_source"] == ways["new_target"]
    stayer = (
        ways["source"] == ways["target"] if same_codes else stays.groupby([ways[end] for end in ends]).transform("any")
    )
    ways["part"] = ways["source_share"] * ways["target_share"].where(~stayer, 1)
    ways = ways[stays | ~stayer]
    ways = ways.assign(part=ways["part"] / ways.groupby(ends)["part"].transform("sum"))
    moved = moves.merge(ways, on=ends)
    parts = {name: moved[name] * moved["part"] for name in ("count", "weight")}
    return moved.assign(source=moved["new_source"], target=moved["new_target"], **parts)[list(moves.columns)]
