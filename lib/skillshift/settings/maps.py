"""The `[maps]` section."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from skillshift.settings.section import Section


class Maps(Section):
    year: int | None = None
    skills: Annotated[int, Field(ge=1, le=3000)] = 500
    clusters: PositiveInt = 13
    occupations_by: Literal["ads", "profiles"] | None = None
    seed: NonNegativeInt = 0
