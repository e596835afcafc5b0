"""What every section shares, and what every input shares."""

import codecs
import datetime as dt
import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from skillshift.names import suggestion

_SECRETS = re.compile(r'(https?://)(?:[^/@"]*@)?([^"?]*)[^"]*')


def as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Texts = Annotated[list[str], BeforeValidator(as_list)]
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, dict) and cls.model_config["extra"] == "forbid":
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in given:
                if key not in known:
                    hint = suggestion(key, known) or f" The keys are {', '.join(known)}."
                    raise ValueError(f"unknown key {key!r}.{hint}")
        return given


class Range(Section):
    min: float | dt.date | None = None
    max: float | dt.date | None = None


def _as_condition(value: object) -> object:
    return Range.model_validate(value) if isinstance(value, dict) else as_list(value)


Condition = Annotated[Range | list[str | bool | int | float], BeforeValidator(_as_condition)]


class Check(Section):
    """A Great Expectations expectation; the keys not named here are its arguments."""

    model_config = ConfigDict(extra="allow")

    expectation: str
    name: str | None = None
    severity: Literal["critical", "warning"] = "critical"
    on: Literal["rows", "files"] = "rows"

    @property
    def named_columns(self) -> list[str]:
        arguments = self.model_extra or {}
        named = [arguments[key] for key in ("column", "column_A", "column_B") if key in arguments]
        return [*named, *arguments.get("column_list", [])]

    @property
    def shown_name(self) -> str:
        return self.name or " ".join([self.expectation, *self.named_columns])


class Input(Section):
    path: Texts = []
    table: str | None = None
    sha256: str | list[str] | None = None
    saved_as: dict[str, str] = {}
    layout: str | None = None
    columns: dict[str, Texts] = {}
    extra: dict[str, Texts] = {}
    keep: dict[str, Condition] = {}
    drop: dict[str, Condition] = {}
    encoding: str | None = None
    sheet: str | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    decimal: Literal[".", ","] | None = None
    missing: dict[str, Texts] = {}
    not_missing: Texts = []
    recode: dict[str, dict[str, str | int | float]] = {}
    code_width: dict[str, Annotated[int, Field(ge=1, le=30)]] = {}
    code_pattern: dict[str, re.Pattern[str]] = {}
    max_rejected: Share = 0.1
    checks: list[Check] = []

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError as error:
            raise ValueError(str(error)) from error

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.needs_source() and bool(self.path) == bool(self.table):
            raise ValueError("give either `path` (files) or `table` (a table in Spark's catalog).")
        if isinstance(self.sha256, list) and len(self.sha256) != len(self.path):
            raise ValueError('a list under `sha256` has a checksum, or "", for each `path`.')
        return self

    def checksum_of(self, path: str) -> str | None:
        return (self.sha256[self.path.index(path)] or None) if isinstance(self.sha256, list) else self.sha256

    def needs_source(self) -> bool:
        return True

    def described(self) -> dict[str, Any]:
        """The settings as `runs` records them, without any password or token in an address."""
        given = self.model_dump(mode="json", exclude_unset=True)
        described: dict[str, Any] = json.loads(_SECRETS.sub(r"\1\2", json.dumps(given)))
        return described

    def meaning(self) -> dict[str, Any]:
        """The settings that decide what a given file's rows become."""
        where_or_whether = {"path", "skills_path", "table", "sha256", "saved_as", "max_rejected", "checks"}
        where_or_whether |= {"crosswalk", "max_unmatched", "max_vocabulary"}
        return self.model_dump(mode="json", exclude=where_or_whether, exclude_defaults=True)
