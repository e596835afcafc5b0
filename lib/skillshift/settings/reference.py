"""The sections for what is known about occupations: `occupations`, `profiles`, `moves` and `education`."""

from typing import Annotated

from pydantic import BeforeValidator, PositiveInt

from skillshift.settings.section import Input, Share, as_list


class Crosswalk(Input):
    """One step from a classification to another. With only `depth`, it just cuts the codes."""

    reverse: bool = False
    depth: PositiveInt | None = None

    def needs_source(self) -> bool:
        return self.depth is None or bool(self.path or self.table)


def _as_chain(value: object) -> object:
    steps = as_list(value)
    assert isinstance(steps, list | tuple)
    return [{"path": step} if isinstance(step, str) else step for step in steps]


Chain = Annotated[list[Crosswalk], BeforeValidator(_as_chain)]


class Coded(Input):
    """An input with occupation codes."""

    crosswalk: Chain = []
    max_unmatched: Share = 0.1


class Reference(Coded):
    wide: str | None = None
    year: int | None = None


class Moves(Reference):
    source_crosswalk: Chain = []
    target_crosswalk: Chain = []


class OwnDistance(Input):
    name: str


OwnDistances = Annotated[list[OwnDistance], BeforeValidator(as_list)]
CodedFiles = Annotated[list[Coded], BeforeValidator(as_list)]
References = Annotated[list[Reference], BeforeValidator(as_list)]
MoveFiles = Annotated[list[Moves], BeforeValidator(as_list)]
