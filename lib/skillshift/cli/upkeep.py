"""The commands that look after a lake, and prepare a machine."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from itertools import chain

from skillshift.cli.arguments import add_lake, add_unlock
from skillshift.cli.output import show


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    def command(name: str, about: str, call: Callable[[Namespace], None]) -> ArgumentParser:
        parser = add(name, help=about, description=about)
        parser.set_defaults(command=call)
        return parser

    compact = command("compact", "merge a lake's small files, and delete those that no run needs", _compact)
    compact.add_argument(
        "--forget", type=_runs, nargs="+", default=[], metavar="RUNS", help="give up reading these runs: 3, or 1-40"
    )
    compact.add_argument("--dry-run", action="store_true", help="only say what would be done")
    add_unlock(compact)

    register = command("register", "give a lake's tables names in a Spark catalog", _register)
    register.add_argument("schema", metavar="SCHEMA", help="or CATALOG.SCHEMA")
    register.add_argument("tables", nargs="*", metavar="TABLE", help="default: all")
    register.add_argument("--remote", metavar="sc://HOST", help="a Spark Connect server")
    register.add_argument("--sql", action="store_true", help="print the statements instead of running them")
    for parser in (compact, register):
        add_lake(parser)

    fetch = command("fetch", "download the JARs, public files and models that projects need offline", _fetch)
    fetch.add_argument("projects", nargs="*", metavar="PROJECT.toml")
    fetch.add_argument("--model", action="append", default=[], metavar="NAME", help="a further Hugging Face model")
    fetch.add_argument("--s3", action="store_true", help="also the JARs with which Spark reaches S3 (690 MB)")


def _runs(text: str) -> range:
    if not (match := re.fullmatch(r"(\d{1,7})(?:-(\d{1,7}))?", text)):
        raise ArgumentTypeError(f"{text!r} is neither a run's id nor a range such as 1-40")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _compact(given: Namespace) -> None:
    from skillshift.lake.compaction import compact

    show(compact(given.lake, forget=chain(*given.forget), dry_run=given.dry_run, unlock=given.unlock), "table")


def _register(given: Namespace) -> None:
    from skillshift.lake.catalog import register, statements

    if given.sql:
        print(*statements(given.schema, given.tables, lake=given.lake), sep=";\n", end=";\n")
    else:
        show(register(given.schema, given.tables, lake=given.lake, remote=given.remote), "table")


def _fetch(given: Namespace) -> None:
    from skillshift.offline import fetch

    show(fetch(given.projects, models=given.model, s3=given.s3), "table")
