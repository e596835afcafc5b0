"""Delta and catalog tables. Spark copies out the wanted columns, which are then read like any Parquet file."""

import hashlib
import uuid
from dataclasses import dataclass

from deltalake import DeltaTable
from deltalake.exceptions import DeltaError

from skillshift.errors import SkillshiftError
from skillshift.inputs.files import InputFile, described, find_files, is_delta_table
from skillshift.inputs.formats.raw import Request
from skillshift.lake import storage
from skillshift.lake.engine.tasks import Engine, last_cause
from skillshift.project import Project
from skillshift.settings.section import Input


@dataclass(frozen=True)
class SparkTable:
    name: str
    address: str | None = None
    """The folder of a Delta table; None for a table in the catalog."""

    def stamp(self, engine: Engine) -> str:
        """Changes whenever the rows may have. A table that keeps no versions gets a new one every time."""
        if self.address:
            try:
                table = DeltaTable(self.address)
            except DeltaError as error:
                raise SkillshiftError(f"Cannot read the Delta table {self.name}: {error}") from error
            return f"version {table.version()} of {table.metadata().id}"
        from pyspark.errors import PySparkException

        try:
            last = engine.session.sql(f"DESCRIBE HISTORY {self._identifier()} LIMIT 1").collect()[0]
        except PySparkException:
            return uuid.uuid4().hex
        return f"version {last['version']} at {last['timestamp'].timestamp()}"

    def _identifier(self) -> str:
        return ".".join(f"`{part.strip('`').replace('`', '``')}`" for part in self.name.split("."))

    def export(self, engine: Engine, request: Request | None, folder: str) -> tuple[InputFile, ...]:
        from py4j.protocol import Py4JError
        from pyspark.errors import PySparkException

        session = engine.session
        target = f"{folder}/{hashlib.sha256(self.name.encode()).hexdigest()[:16]}"
        try:
            if self.address:
                frame = session.read.format("delta").load(_for_spark(self.address))
            else:
                frame = session.table(self._identifier())
            wanted = request.top_level(frame.columns, self.name) if request else frame.columns
            frame.select(*(f"`{name}`" for name in wanted)).write.parquet(_for_spark(target))
        except (PySparkException, Py4JError) as error:
            hint = " Does this session have delta-spark? See docs/clusters.md." if "delta" in str(error).lower() else ""
            raise SkillshiftError(f"Spark cannot read {self.name}: {last_cause(error)}{hint}") from error
        files = [file for file in storage.files_under(target) if file.endswith(".parquet")]
        return tuple(described(file, self.name) for file in files)


def find_sources(settings: Input, project: Project) -> list[InputFile | SparkTable]:
    folders = [path for path in settings.path if is_delta_table(path, project)]
    return [
        *([SparkTable(settings.table)] if settings.table else []),
        *(SparkTable(path.rstrip("/"), storage.absolute(path, project.folder)) for path in folders),
        *find_files([path for path in settings.path if path not in folders], project, settings),
    ]


def _for_spark(address: str) -> str:
    return address.replace("s3://", "s3a://", 1) if storage.is_remote(address) else address
