"""The commands that give advice."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from skillshift.cli.output import show
from skillshift.cli.reading import reader
from skillshift.errors import SkillshiftError
from skillshift.messages import printable

if TYPE_CHECKING:
    import pandas as pd

_SHARES = {
    "probability": "movers %",
    "share_of_arrivals": "arrivals %",
    "salary_change": "salary +%",
    "demand_change": "demand +%",
    "risk_percentile": "risk rank %",
}
_HEADINGS = _SHARES | {"occupation": "code", "education_gap": "education +y", "experience_gap": "experience +y"}


def _fraction(text: str) -> float:
    """`10%` or `0.1`."""
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise ArgumentTypeError("write a fraction such as 0.1, or 10%") from None


_WISHES: dict[str, tuple[Callable[[str], object], str, str]] = {
    "region": (str, "NAME", "use this region's pay and demand"),
    "period": (str, "MONTHS", "months for demand, such as 2020-03:2020-04 (default: the last twelve)"),
    "baseline": (str, "MONTHS", "months to compare with (default: a year before)"),
    "min_salary": (float, "PAY", "yearly pay of at least this"),
    "min_salary_change": (_fraction, "SHARE", "0 for no pay cut, 0.1 for a tenth more"),
    "max_education_gap": (float, "YEARS", "at most this many more years of education"),
    "max_experience_gap": (float, "YEARS", "at most this many more years of experience"),
    "min_demand": (float, "N", "at least this many ads, or workers"),
    "min_demand_change": (_fraction, "SHARE", "0 for demand that is not falling"),
    "max_risk_percentile": (_fraction, "SHARE", "0.5 for the safer half of occupations"),
    "risk": (str, "SCORE", "the risk to show, such as llm_exposure (default: automation)"),
}


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    recommend = reader(add, "recommend", "where people move from an occupation, or with a list of skills")
    recommend.add_argument("source", nargs="?", metavar="OCCUPATION", help="a code or title")
    recommend.add_argument("--to", metavar="OCCUPATION", help="paths to this goal; on its own, what feeds it")
    recommend.add_argument("--people", metavar="FILE", help="advise everyone in a file: person, skills, occupation")
    recommend.set_defaults(command=_recommend)

    gap = reader(add, "gap", "the skills to learn for a move, or those that open the most moves")
    gap.add_argument(
        "source", nargs="?", metavar="SOURCE", help="the occupation to start from; with --skills, the target"
    )
    gap.add_argument("target", nargs="?", metavar="TARGET")
    gap.add_argument(
        "--min-share",
        type=_fraction,
        default=0.05,
        metavar="SHARE",
        help="only skills in this share of the target's ads (0.05)",
    )
    gap.add_argument("--max-skill-risk", type=_fraction, metavar="SHARE", help="leave out skills with a higher risk")
    gap.set_defaults(command=_gap)

    for command in (recommend, gap):
        command.add_argument("--skills", default="", metavar="'A; B'", help="a person's own skills")
        command.add_argument("--top", type=int, metavar="N", help="rows to show (default: 10, or 5 a person)")
        group = command.add_argument_group("conditions on moves")
        for name, (kind, metavar, about) in _WISHES.items():
            group.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar=metavar, help=about)
        group.add_argument(
            "--tag", action="append", default=[], metavar="NAME[=VALUE]", help="only occupations with this tag"
        )


def _options(given: Namespace) -> dict[str, Any]:
    tags = {name: value or True for name, _, value in (tag.partition("=") for tag in given.tag)}
    options = {name: getattr(given, name) for name in ("lake", "run", "top", *_WISHES)}
    return {name: value for name, value in options.items() if value is not None} | {"tags": tags}


def _recommend(given: Namespace) -> None:
    if given.people is None:
        from skillshift.advice.recommend import recommend

        found = recommend(given.source, skills=given.skills, to=given.to, **_options(given))
    elif given.source or given.skills or given.to:
        raise SkillshiftError("With --people, each person's occupation and skills come from the file.")
    else:
        from skillshift.advice.people import recommend_people

        found = recommend_people(given.people, **_options(given))
    if given.format == "table" and len(found):
        _show_moves(found, with_notes=given.people is None)
    else:
        show(found, given.format)


def _show_moves(found: "pd.DataFrame", *, with_notes: bool) -> None:
    """Fit for a terminal: percentages, whole amounts, no empty columns, and the skills below the table."""
    table = found.dropna(axis=1, how="all").drop(columns="from_occupation" if with_notes else [], errors="ignore")
    table = table.assign(**{name: (table[name] * 100).round(1) for name in _SHARES if name in table})
    table = table.round({"salary": 0, "demand": 0, "education_gap": 1, "experience_gap": 1, "largest_education_gap": 1})
    lists = ["shared_skills", "lacking_skills"] if with_notes and "shared_skills" in table else []
    show(table.drop(columns=lists).rename(columns=_HEADINGS), "table")
    for row in table.dropna(subset=lists).to_dict("records") if lists else ():
        name, shared, lacking = row.get("title") or row["occupation"], *(row[each] or "-" for each in lists)
        print(printable(f"\n{row['rank']}. {name}\n   shared:  {shared}\n   lacking: {lacking}"))


def _gap(given: Namespace) -> None:
    from skillshift.advice.gap import gap

    source, target = (None, given.source) if given.skills and given.target is None else (given.source, given.target)
    own = {name: getattr(given, name) for name in ("skills", "min_share", "max_skill_risk")}
    show(gap(source, target, **own, **_options(given)), given.format)
