"""The `[space]` section."""

from typing import Any

from pydantic import NonNegativeInt, PositiveInt, field_validator, model_validator

from skillshift.settings.section import Section


class Dimension(Section):
    """A way to group ads: a column, perhaps cut to the first `depth` letters and digits of its codes."""

    column: str
    depth: PositiveInt | None = None
    largest: PositiveInt | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        column, _, depth = given.partition(":")
        return {"column": column, "depth": depth or None}

    @property
    def name(self) -> str:
        return f"{self.column}_{self.depth}" if self.depth else self.column


class Space(Section):
    dimensions: list[Dimension] = [
        Dimension(column="occupation"),
        Dimension(column="industry"),
        Dimension(column="region", largest=1000),
    ]
    min_skill_ads: PositiveInt = 5
    thin_ads: NonNegativeInt = 20
    neighbours: PositiveInt = 20
    max_groups: PositiveInt = 5000
    ad_rca: bool = False

    @field_validator("dimensions")
    @classmethod
    def _each_once(cls, dimensions: list[Dimension]) -> list[Dimension]:
        if len({dimension.name for dimension in dimensions}) < len(dimensions):
            raise ValueError("a dimension is listed twice.")
        return dimensions
