"""Deliveries: the units in which ads arrive, change and disappear. Most are one file."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass

from skillshift.errors import SkillshiftError
from skillshift.inputs.files import InputFile, find_files
from skillshift.inputs.spark_tables import SparkTable, find_sources
from skillshift.lake.engine.tasks import Engine
from skillshift.project import Project
from skillshift.settings.ads import Ads


@dataclass(frozen=True)
class Delivery:
    name: str
    stamp: str
    files: tuple[InputFile, ...] = ()
    skill_files: tuple[InputFile, ...] = ()
    """Files with a row per ad and skill, when `files` have no skills themselves."""
    table: SparkTable | None = None

    @property
    def size(self) -> int:
        return sum(file.size for file in (*self.files, *self.skill_files))

    def checksum(self) -> str:
        sums = [self.stamp] if self.table else [file.checksum() for file in (*self.files, *self.skill_files)]
        return sums[0] if len(sums) == 1 and not self.table else hashlib.sha256("".join(sums).encode()).hexdigest()


def find_deliveries(settings: Ads, project: Project, engine: Engine) -> list[Delivery]:
    sources = find_sources(settings, project)
    tables = [each for each in sources if isinstance(each, SparkTable)]
    files = [each for each in sources if isinstance(each, InputFile)]
    skill_files = find_files(settings.skills_path, project)
    if settings.layout == "burning_glass" and not skill_files:
        files, skill_files = _main_and_skill(files)
    files = [file for file in files if file not in skill_files]
    if settings.ads_span_files and files:
        groups = [("all files", files, skill_files)]
    elif skill_files:
        groups = _paired(files, skill_files)
    else:
        groups = [(file.name, [file], []) for file in files]
    return [
        *(Delivery(table.name, table.stamp(engine), table=table) for table in tables),
        *(
            Delivery(name, "; ".join(file.stamp for file in (*main, *skills)), tuple(main), tuple(skills))
            for name, main, skills in groups
        ),
    ]


def _base(file: InputFile) -> str:
    return file.name.rpartition("/")[2].lower()


def _main_and_skill(files: list[InputFile]) -> tuple[list[InputFile], list[InputFile]]:
    main, skill = ([file for file in files if word in _base(file)] for word in ("main", "skill"))
    if not main or not skill:
        raise SkillshiftError(
            "The burning_glass layout needs files named Main* and Skill*. Let `path` be the folder that holds both, "
            "or name the skill files in `skills_path`."
        )
    return main, skill


def _paired(files: list[InputFile], skills: list[InputFile]) -> list[tuple[str, list[InputFile], list[InputFile]]]:
    """Match each file of ads with its file of skills by the digits in their names: `Main_2020-01`, `Skills_2020-01`."""
    periods: dict[str, tuple[list[InputFile], list[InputFile]]] = defaultdict(lambda: ([], []))
    for side, group in enumerate((files, skills)):
        for file in group:
            digits = re.sub(r"\D", "", _base(file).partition(".")[0])
            periods["" if len(files) == len(skills) == 1 else digits][side].append(file)
    for main, skill in periods.values():
        if not main or not skill:
            raise SkillshiftError(
                f"{(main or skill)[0].name} has no file of {'skills' if main else 'ads'} with the same digits in its "
                "name. Add it, or set ads_span_files = true to join all files at once."
            )
    return [(main[0].name, main, skill) for main, skill in periods.values()]
