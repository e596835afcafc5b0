"""The `[adoption]` section."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from skillshift.settings.section import Section, Texts

AI_SEEDS = ["Artificial Intelligence", "Machine Learning", "Data Science", "Data Mining", "Big Data"]


class Adoption(Section):
    technologies: dict[str, Annotated[Texts, Field(min_length=1)]] = {"AI": AI_SEEDS}
    dimensions: Texts | None = None
    list_size: PositiveInt = 100
    trends_within: Texts | None = None
    min_change: NonNegativeFloat = 0.05
