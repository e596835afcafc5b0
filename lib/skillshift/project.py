"""The project file, typed and validated."""

import os
import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import PrivateAttr, ValidationError

from skillshift.errors import SkillshiftError
from skillshift.lake import storage
from skillshift.settings.adoption import Adoption
from skillshift.settings.ads import Ads
from skillshift.settings.automation import Automation
from skillshift.settings.labels import LabelFiles
from skillshift.settings.maps import Maps
from skillshift.settings.mobility import Mobility
from skillshift.settings.reference import Coded, CodedFiles, MoveFiles, OwnDistances, References
from skillshift.settings.section import Input, Section
from skillshift.settings.space import Space
from skillshift.settings.transitions import Transitions


class Project(Section):
    lake: str = "lake"
    engine: Literal["spark", "sail"] = "spark"
    remote: str | None = None
    spark: dict[str, str | bool | int | float] = {}
    synthetic: bool = False
    downloads: str | None = None
    ads: Ads | None = None
    occupations: References = []
    profiles: References = []
    moves: MoveFiles = []
    education: References = []
    distances: OwnDistances = []
    tasks: CodedFiles = []
    occupation_skills: CodedFiles = []
    staffing: CodedFiles = []
    labels: LabelFiles = []
    space: Space = Space()
    transitions: Transitions = Transitions()
    mobility: Mobility = Mobility()
    adoption: Adoption = Adoption()
    maps: Maps = Maps()
    automation: Automation = Automation()

    _folder: str = PrivateAttr(".")
    _fetched: dict[object, Any] = PrivateAttr(default_factory=dict)

    @property
    def folder(self) -> str:
        """Where relative paths start."""
        return self._folder

    @property
    def fetched(self) -> dict[object, Any]:
        """The files behind its URLs, so that one run fetches each once."""
        return self._fetched

    @property
    def lake_address(self) -> str:
        return storage.absolute(self.lake, self.folder)

    def reference_inputs(self) -> list[Input]:
        """Every section and crosswalk that names files, other than `[ads]` itself."""
        sections: list[Coded] = [*self.occupations, *self.profiles, *self.moves, *self.education]
        sections += [*self.tasks, *self.occupation_skills, *self.staffing, *self.labels]
        chains = [each.crosswalk for each in (*sections, *([self.ads] if self.ads else []))]
        chains += [chain for each in self.moves for chain in (each.source_crosswalk, each.target_crosswalk)]
        return [*sections, *self.distances, *(step for chain in chains for step in chain)]

    @property
    def spark_settings(self) -> dict[str, str]:
        return {key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in self.spark.items()}


def load_project(path: str | os.PathLike[str], **overrides: object) -> Project:
    """Read a project file. Overrides that are not None replace its top-level settings."""
    try:
        given = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
        project = Project.model_validate(given | {key: value for key, value in overrides.items() if value is not None})
    except OSError as error:
        raise SkillshiftError(f"Cannot read the project file {os.fspath(path)}: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SkillshiftError(f"{os.fspath(path)} is not TOML in UTF-8: {error}") from error
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc'])) or 'top level'}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        )
        raise SkillshiftError(f"In {os.fspath(path)}, " + "\n".join(faults)) from error
    project._folder = storage.absolute(Path(path).parent)
    return project
