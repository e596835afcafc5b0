"""The sections `[ads.extract]` and `[ads.coding]`."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, PositiveInt, model_validator

from skillshift.settings.section import Input, Share, Texts, as_list


class Names(Input):
    """A list of skills or occupations, each with its other names. A bare path will do for it."""

    alias_separator: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str | list) else given


class Vocabulary(Names):
    also: Annotated[list[Names], BeforeValidator(as_list)] = []
    model: str | None = None

    @property
    def lists(self) -> list[Names]:
        return [self, *self.also]


class Extract(Vocabulary):
    matcher: Literal["dictionary", "semantic"] = "dictionary"
    min_score: Share | None = None
    ambiguous: Texts = []
    ignore: Texts = []
    boilerplate: Texts = []
    max_characters: PositiveInt = 100_000


class Coding(Vocabulary):
    coder: Literal["lexical", "semantic"] = "lexical"
    min_confidence: Share = 0.5
    depth: PositiveInt | None = None
