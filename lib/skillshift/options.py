"""What the caller of a run asks for, beyond the project file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    force: bool = False
    """Redo a stage even if it is up to date."""
    prune: bool = False
    """Drop the rows of input files that are gone."""
