"""The commands that answer from a lake."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from skillshift.cli.arguments import add_lake
from skillshift.cli.output import show


def reader(add: Callable[..., ArgumentParser], name: str, about: str, *, prints: bool = True) -> ArgumentParser:
    """A command with the options that all readers share."""
    command = add(name, help=about, description=about)
    add_lake(command)
    command.add_argument("--run", type=int, metavar="ID", help="read the lake as this run left it")
    if prints:
        command.add_argument("--format", choices=["table", "csv", "json"], default="table")
    return command


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    sql = reader(add, "sql", "query the lake's tables in DuckDB's SQL")
    sql.add_argument("query", metavar="QUERY")
    sql.set_defaults(command=_sql)

    tables = reader(add, "tables", "list the lake's tables, or the columns of one")
    tables.add_argument("table", nargs="?", metavar="TABLE")
    tables.set_defaults(command=_tables)

    similar = reader(add, "similar", "what is nearest to a skill, a group or a list of skills")
    similar.add_argument("names", nargs="+", metavar="NAME", help="a skill, a group's code or title, or several skills")
    similar.add_argument("--dimension", help="what NAME is: skill, occupation, industry, ... (default: whichever fits)")
    similar.add_argument("--to", metavar="DIMENSION", help="what to list: skill, occupation, industry, ...")
    similar.add_argument("--year", type=int, help="default: the latest in which NAME occurs")
    similar.add_argument("--top", type=int, default=10, metavar="N", help="rows to show (default: 10)")
    similar.add_argument(
        "--min-ads", type=int, metavar="N", help="list only what has N ads (default: all but thin groups)"
    )
    similar.set_defaults(command=_similar)

    export = reader(add, "export", "write results to a folder, without persons' rows or cells of few respondents")
    export.add_argument("tables", nargs="*", metavar="TABLE", help="default: every result")
    export.add_argument("--out", default="export", metavar="DIR", help="a new or empty folder (default: export)")
    export.add_argument("--min-respondents", type=int, metavar="N", help="withhold what rests on fewer (default: 10)")
    export.add_argument("--parquet", action="store_true", help="instead of CSV")
    export.set_defaults(command=_export)


def _sql(given: Namespace) -> None:
    from skillshift.lake.snapshot import open_lake
    from skillshift.lake.sql import query

    show(query(open_lake(given.lake, given.run), given.query), given.format)


def _tables(given: Namespace) -> None:
    from skillshift.advice.queries import tables

    show(tables(given.table, lake=given.lake, run=given.run), given.format)


def _similar(given: Namespace) -> None:
    from skillshift.advice.similar import similar

    options = {name: getattr(given, name) for name in ("lake", "run", "dimension", "to", "year", "top", "min_ads")}
    show(similar(given.names, **options), given.format)


def _export(given: Namespace) -> None:
    from skillshift.advice.export import export

    options = {
        name: value for name in ("lake", "run", "min_respondents") if (value := getattr(given, name)) is not None
    }
    show(export(given.out, given.tables, file_format="parquet" if given.parquet else "csv", **options), given.format)
