"""The command that writes the explorer."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from skillshift.cli.reading import reader


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    explore = reader(add, "explore", "write the lake's charts as one HTML file that opens offline", prints=False)
    explore.add_argument("--out", default="explorer.html", metavar="FILE", help="default: explorer.html")
    explore.add_argument("--title", metavar="TEXT", help="the page's heading")
    explore.add_argument("--min-respondents", type=int, metavar="N", help="withhold what rests on fewer (default: 10)")
    explore.add_argument("--region", help="show the occupations' pay and demand in this region")
    explore.add_argument("--period", metavar="MONTHS", help="the months of demand (default: the last twelve)")
    explore.add_argument("--baseline", metavar="MONTHS", help="the months to compare with (default: a year before)")
    explore.set_defaults(command=_explore)


def _explore(given: Namespace) -> None:
    from skillshift.explorer.page import explore

    names = ("lake", "run", "title", "min_respondents", "region", "period", "baseline")
    print(explore(given.out, **{name: value for name in names if (value := getattr(given, name)) is not None}))
