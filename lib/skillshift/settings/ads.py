"""The `[ads]` section."""

from typing import Literal

from pydantic import PositiveInt

from skillshift.settings.raw_ads import Coding, Extract
from skillshift.settings.reference import Coded
from skillshift.settings.section import Texts


class Ads(Coded):
    skills_path: Texts = []
    skill_separator: str | None = None
    one_row_per_skill: bool | None = None
    ads_span_files: bool | None = None
    pay_period: Literal["hour", "day", "week", "fortnight", "month", "year"] = "year"
    max_skills: PositiveInt = 2000
    max_vocabulary: PositiveInt = 1_000_000
    extract: Extract | None = None
    coding: Coding | None = None
