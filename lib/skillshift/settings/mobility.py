"""The `[mobility]` section."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, field_validator, model_validator

from skillshift.settings.section import Section, Share, Texts


class Scenario(Section):
    name: str
    shock: dict[str, Annotated[float, Field(ge=-1)]] = {}
    employment: dict[str, NonNegativeFloat] = {}
    from_year: int | None = None
    to_year: int | None = None
    distance: str | None = None
    epsilon: PositiveFloat | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.shock or self.employment or self.to_year):
            raise ValueError("a scenario needs a `shock`, target `employment` or a `to_year`.")
        return self


class Mobility(Section):
    distances: Texts = []
    hierarchy: Literal["prefix", "noc"] = "prefix"
    by: Texts = []
    epsilons: Annotated[list[PositiveFloat], Field(min_length=1)] = [2 ** (step / 10) for step in range(-10, 11)]
    bootstrap: NonNegativeInt = 200
    years: tuple[int, int] | None = None
    max_left_out: Share = 0.1
    scenarios: list[Scenario] = []
    seed: NonNegativeInt = 0

    @field_validator("distances", "by", "epsilons", "scenarios")
    @classmethod
    def _each_once(cls, given: list[object]) -> list[object]:
        if len({getattr(each, "name", each) for each in given}) < len(given):
            raise ValueError("something is listed twice.")
        return given
