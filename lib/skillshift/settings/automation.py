"""The `[automation]` section."""

from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from skillshift.names import suggestion
from skillshift.settings.section import Input, Section, as_list

_FOR_TEXTS = Literal[
    "default", "transformer", "ensemble", "heuristic",
    "logistic", "svm", "random_forest", "encoder_logistic", "word_svm", "bilstm", "gru", "conv1d",
]  # fmt: skip
_FOR_OCCUPATIONS = Literal[
    "default", "gcn", "ratings_logistic", "encoder_logistic", "decision_tree", "random_forest", "adaboost", "lightgbm"
]
WORDS = "words"
"""In place of an encoder: hashed letter sequences, which need no model."""


class Recipe(Section):
    """A model and how to train it. `transformer:NAME` is short for a model with an encoder."""

    model: str = "default"
    encoder: str | None = None
    epochs: PositiveInt | None = None
    learning_rate: PositiveFloat | None = None
    frozen_layers: NonNegativeInt = 0
    adapt_to: Input | None = None
    adapt_steps: PositiveInt = 200
    trials: NonNegativeInt = 0
    augment: Literal["balanced"] | Annotated[float, Field(gt=1, le=10)] | None = None
    vector_size: PositiveInt = 200
    hidden_size: PositiveInt = 256
    word_vectors: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        model, _, encoder = given.partition(":")
        return {"model": model, "encoder": encoder or None}

    @property
    def name(self) -> str:
        """`transformer (albert-base-v2, epochs 2)`."""
        own = self.model_dump(exclude_defaults=True, exclude={"model"})
        parts = [
            "adapted" if key == "adapt_to" else str(value).rstrip("/").rpartition("/")[2]
            if key in ("encoder", "word_vectors") else f"{key} {value}"
            for key, value in own.items()
        ]  # fmt: skip
        return f"{self.model} ({', '.join(parts)})" if parts else self.model


class Scoring(Section):
    """How tasks or skills are scored."""

    known: ClassVar[tuple[str, ...]] = get_args(_FOR_TEXTS)
    keepable: ClassVar[tuple[str, ...]] = known[:4]

    model: Recipe = Recipe()
    compare: Annotated[list[Recipe], BeforeValidator(as_list)] = [Recipe(model="logistic")]
    learning_curve: bool = False
    folds: Annotated[int, Field(ge=2)] = 5
    rounds: PositiveInt = 1

    @property
    def recipes(self) -> list[Recipe]:
        """The model, then its rivals."""
        return [self.model, *self.compare]

    @model_validator(mode="after")
    def _known_models(self) -> Self:
        for recipe in self.recipes:
            if recipe.model not in self.known:
                hint = suggestion(recipe.model, self.known) or f" The models are {', '.join(self.known)}."
                raise ValueError(f"unknown model {recipe.model!r}.{hint}")
        if self.model.model not in self.keepable:
            raise ValueError(f"{self.model.model} is a baseline, for `compare`; `model` is {', '.join(self.keepable)}.")
        return self


class OccupationScoring(Scoring):
    known: ClassVar[tuple[str, ...]] = get_args(_FOR_OCCUPATIONS)
    keepable: ClassVar[tuple[str, ...]] = known[:2]

    compare: Annotated[list[Recipe], BeforeValidator(as_list)] = []
    rounds: PositiveInt = 10
    size_sweep: bool = False


class LanguageModel(Section):
    name: str = "google/flan-t5-base"
    url: Annotated[str, Field(pattern=r"^https?://[^@?#]+$")] | None = None
    key_variable: str | None = None


class Automation(Section):
    tasks: Scoring = Scoring()
    skills: Scoring = Scoring()
    occupations: OccupationScoring = OccupationScoring()
    language_model: LanguageModel = LanguageModel()
    seed: NonNegativeInt = 0
