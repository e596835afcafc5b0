"""The command that scores text."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from skillshift.cli.output import show
from skillshift.cli.reading import reader
from skillshift.messages import printable


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    score = reader(add, "score", "how far a task or skill can be automated or moved abroad")
    score.add_argument("texts", nargs="*", metavar="TEXT")
    score.add_argument("--file", metavar="FILE", help="score its column text, task or skill")
    score.add_argument("--column", metavar="NAME", help="another column of the file")
    score.add_argument("--as", dest="kind", choices=["task", "skill"], help="default: skills have up to three words")
    score.add_argument("--score", dest="scores", action="append", default=[], metavar="NAME", help="default: all")
    score.add_argument("--explain", action="store_true", help="what each word adds to the risk")
    score.set_defaults(command=_score)


def _score(given: Namespace) -> None:
    from skillshift.automation.asking import score

    options = {name: getattr(given, name) for name in ("file", "column", "kind", "scores", "explain", "lake", "run")}
    rows = score(given.texts, **options)
    if given.format != "table":
        show(rows, given.format)
        return
    show(rows.drop(columns=["labels", "probability_high", "probability_low"], errors="ignore").round(3), "table")
    print()
    for scorer, labels in dict(zip(rows["scorer"], rows["labels"], strict=True)).items():
        print(printable(f"{scorer} was taught by: {labels}"))
