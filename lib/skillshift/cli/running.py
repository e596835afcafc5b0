"""The commands that write a lake."""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from skillshift.cli.arguments import add_unlock
from skillshift.cli.output import show
from skillshift.messages import quietly


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    demo = add("demo", help="build a lake from a synthetic labour market, and show some results")
    demo.add_argument("--lake", default="demo-lake", metavar="DIR", help="where to put it (default: demo-lake)")
    demo.set_defaults(command=_demo)

    run = add("run", help="run the stages of a project that are out of date")
    run.add_argument("project", metavar="PROJECT.toml")
    run.add_argument("stages", nargs="*", metavar="STAGE", help="only these stages")
    run.add_argument("--force", action="store_true", help="redo stages that are up to date")
    run.add_argument("--prune", action="store_true", help="drop the ads of input files that are gone")
    add_unlock(run)
    run.add_argument("--lake", metavar="DIR", help="instead of the project's lake")
    run.add_argument(
        "--downloads", metavar="DIR", help="a folder with copies of the files that the project's URLs name"
    )
    run.set_defaults(command=_run)
    for command in (demo, run):
        command.add_argument("--engine", choices=["spark", "sail"], help="instead of the project's engine")


def _run(given: Namespace) -> None:
    from skillshift.inputs import checker

    if not given.stages or "ingest" in given.stages:
        checker.start()  # A small ingest ends by waiting for it, so it starts before the slow imports.
    from skillshift.pipeline import run

    options = {name: getattr(given, name) for name in ("force", "prune", "unlock", "lake", "engine", "downloads")}
    run(given.project, given.stages, **options)


def _demo(given: Namespace) -> None:
    from skillshift.demo.run import NEXT_STEPS, run_demo
    from skillshift.explorer.page import explore

    for heading, rows in run_demo(given.lake, engine=given.engine).items():
        print(f"\n{heading}\n")
        show(rows, "table")
    print("\nTry next:\n")
    for step in NEXT_STEPS:
        print(f"  skillshift {step} --lake {shlex.quote(given.lake)}")
    with quietly():
        print(f"\nOpen the explorer: {explore(Path(given.lake, 'explorer.html'), lake=given.lake)}")
