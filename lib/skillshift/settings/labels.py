"""The `[[labels]]` sections: judgements of what can be automated or moved abroad."""

from itertools import pairwise
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from skillshift.names import name_key
from skillshift.settings.reference import Coded
from skillshift.settings.section import Texts, as_list

Subject = Literal["tasks", "skills", "occupations"]
_TASK_CLASSES = ["negligibility", "complementarity", "substitution"]
_TWO_CLASSES = {"automation": ["not automatable", "automatable"], "offshoring": ["not offshorable", "offshorable"]}
_PUBLIC_SETS: dict[str, dict[str, Any]] = {
    "duckworth": {"name": "experts' ratings of work activities (Duckworth, Graham and Osborne 2019)"},
    "workbank": {
        "name": "experts' ratings of the human agency that desk tasks need (WORKBank, Shao and others 2025)",
        "score": "ai_agents",
        "cuts": [2, 3.5],
        "falling": True,
    },
    "eloundou": {
        "name": "people's labels of exposure to language models (Eloundou and others 2023)",
        "score": "llm_exposure",
        "classes": ["not exposed", "exposed with software", "directly exposed"],
        "hold_out": "activity",
    },
    "frey_osborne": {"name": "researchers' labels of 70 occupations (Frey and Osborne 2017)", "of": "occupations"},
    "blinder": {"name": "Blinder's 2007 index of occupations", "score": "offshoring", "of": "skills", "cuts": [50]},
    "dingel_neiman": {
        "name": "Dingel and Neiman's 2020 rules on working from home",
        "score": "offshoring",
        "of": "skills",
        "cuts": [0.5],
    },
}


class Labels(Coded):
    score: Annotated[str, Field(pattern="^[a-z][a-z0-9_]*$")] = "automation"
    of: Subject = "tasks"
    name: str
    classes: Annotated[list[str], Field(min_length=2)]
    cuts: Annotated[list[float], BeforeValidator(as_list)] = []
    falling: bool = False
    raters: Texts = []
    agreement: Annotated[float, Field(ge=0.5, lt=1)] = 0.6
    hold_out: Literal["group", "activity"] = "group"
    use: Literal["train", "check"] = "train"

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = _PUBLIC_SETS.get(str(given.get("layout")), {}) | given
        score, graded = given.get("score", "automation"), given.get("of", "tasks") == "tasks"
        graded = graded and score in ("automation", "ai_agents")
        where = as_list(given.get("path") or given.get("table"))
        assert isinstance(where, list | tuple)
        defaults: dict[str, Any] = {
            "name": PurePosixPath(str(where[0]).partition("?")[0]).name,
            "classes": _TASK_CLASSES if graded else _TWO_CLASSES.get(str(score), ["no", "yes"]),
        }
        if given.get("layout") == "duckworth":
            defaults["cuts"] = [2, 3] if graded else [2.5]
        return defaults | given

    @model_validator(mode="after")
    def _fitting(self) -> Self:
        if len(set(map(name_key, self.classes))) < len(self.classes):
            raise ValueError("a class is listed twice.")
        if self.cuts and (len(self.cuts) != len(self.classes) - 1 or any(a >= b for a, b in pairwise(self.cuts))):
            raise ValueError(f"`cuts` takes {len(self.classes) - 1} rising numbers, to part the `classes`.")
        if self.layout == "rules" and self.of == "occupations":
            raise ValueError("rules label tasks or skills.")
        return self


LabelFiles = Annotated[list[Labels], BeforeValidator(as_list)]
