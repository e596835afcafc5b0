"""Running checks on a frame with Great Expectations. Only the checker's process imports this."""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types import base

from skillshift.errors import SkillshiftError
from skillshift.names import suggestion
from skillshift.settings.section import Check


@cache
def _batches() -> Any:
    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(),
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
    )
    source = gx.get_context(project_config=config, mode="ephemeral").data_sources.add_pandas("skillshift")
    return source.add_dataframe_asset("rows").add_batch_definition_whole_dataframe("all")


def _expectation(check: Check, index: int) -> Any:
    known = {
        kind.expectation_type: kind
        for name, kind in vars(gx.expectations).items()
        if name.startswith("Expect") and hasattr(kind, "expectation_type")
    }
    if check.expectation not in known:
        raise SkillshiftError(f"There is no expectation {check.expectation!r}.{suggestion(check.expectation, known)}")
    try:
        return known[check.expectation](**(check.model_extra or {}), meta={"index": index})
    except ValueError as error:
        raise SkillshiftError(f"The check {check.shown_name!r} is not valid: {error}") from error


def validate(frame: pd.DataFrame, checks: Sequence[Check]) -> list[tuple[bool, dict[str, Any]]]:
    batch = _batches().get_batch({"dataframe": frame})
    expectations = [_expectation(check, index) for index, check in enumerate(checks)]
    with warnings.catch_warnings(action="ignore"):
        suite = gx.ExpectationSuite("checks")
        suite.expectations = expectations
        results = {each.expectation_config.meta["index"]: each for each in batch.validate(suite).results}
    for index, check in enumerate(checks):
        about = results[index].exception_info or {}
        for cause in (about, *about.values()):
            if hasattr(cause, "get") and cause.get("raised_exception"):
                raise SkillshiftError(f"The check {check.shown_name!r} could not be run: {cause['exception_message']}")
    return [(bool(results[index].success), dict(results[index].result)) for index in range(len(checks))]
