"""Options that several commands share."""

import os
from argparse import ArgumentParser


def add_lake(command: ArgumentParser) -> None:
    default = os.environ.get("SKILLSHIFT_LAKE", "lake")
    command.add_argument("--lake", default=default, metavar="DIR", help="default: $SKILLSHIFT_LAKE, or else ./lake")


def add_unlock(command: ArgumentParser) -> None:
    command.add_argument("--unlock", action="store_true", help="take over from a run that died on another machine")
