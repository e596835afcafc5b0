"""The sections `[ads.extract]` and `[ads.coding]`."""

from typing import Annotated, Any, Literal, Self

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

    @model_validator(mode="after")
    def _is_semantic(self) -> Self:
        if self.matcher != "semantic" and (self.model or self.min_score is not None):
            raise ValueError('`model` and `min_score` need matcher = "semantic".')
        return self


class Coding(Vocabulary):
    coder: Literal["lexical", "semantic"] = "lexical"
    min_confidence: Share = 0.5
    depth: PositiveInt | None = None

    @model_validator(mode="after")
    def _is_semantic(self) -> Self:
        if self.coder != "semantic" and self.model:
            raise ValueError('`model` needs coder = "semantic".')
        return self
