"""The command that writes the explorer."""

from argparse import ArgumentParser
from collections.abc import Callable


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    pass
