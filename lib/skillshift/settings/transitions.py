"""The `[transitions]` section."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from skillshift.settings.section import Section


class Transitions(Section):
    model: Literal["default", "paper"] = "default"
    folds: Annotated[int, Field(ge=2)] = 5
    search: Literal["pruned", "full"] = "pruned"
    repeats: PositiveInt = 10
    thin_movers: NonNegativeInt = 20
    seed: NonNegativeInt = 0
