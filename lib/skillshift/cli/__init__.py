"""The command line: it parses, calls and prints. Nothing heavy is imported until a command needs it."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence

from skillshift.cli import advising, exploring, reading, running, scoring, upkeep
from skillshift.errors import SkillshiftError
from skillshift.messages import printable


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="skillshift", description="Labour-market analysis from job ads. Start with `skillshift demo`."
    )
    top.add_argument("--version", action="store_true", help="show the version")
    commands = top.add_subparsers(title="commands", metavar="COMMAND")
    running.add_commands(commands.add_parser)
    reading.add_commands(commands.add_parser)
    advising.add_commands(commands.add_parser)
    scoring.add_commands(commands.add_parser)
    exploring.add_commands(commands.add_parser)
    upkeep.add_commands(commands.add_parser)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    top = parser()
    given = top.parse_args(arguments)
    if given.version:
        from importlib.metadata import version

        print(version("skillshift"))
        return 0
    if not hasattr(given, "command"):
        top.print_help(sys.stderr)
        return 2
    try:
        given.command(given)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (SkillshiftError, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. The lake shows the last finished run.", file=sys.stderr)
        return 130
    return 0


def program() -> int:
    """`main`, in a process of its own. Searching the imported libraries for garbage would cost it about a second."""
    gc.set_threshold(100_000, 20, 100)
    atexit.register(lambda: None if "torch" in sys.modules else gc.freeze())  # torch would report leaks.
    return main()


def job(*stages: str) -> int:
    """The body of a `spark-submit` job: `run`, with the project file and options from the command line."""
    return main(["run", *sys.argv[1:2], *stages, *sys.argv[2:]])
