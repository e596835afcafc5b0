"""Delta and catalog tables. Spark copies out the wanted columns, which are then read like any Parquet file."""

import hashlib
import uuid
from dataclasses import dataclass

from skillshift.inputs.files import InputFile, described, find_files, is_delta_table
from skillshift.inputs.formats.raw import Request
from skillshift.lake import delta, storage
from skillshift.lake.catalog import identifier, spark_errors
from skillshift.lake.engine.tasks import Engine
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
            table = delta.open_log(self.address)
            return f"version {table.version()} of {table.metadata().id}"
        from pyspark.errors import PySparkException

        try:
            last = engine.session.sql(f"DESCRIBE HISTORY {identifier(self.name)} LIMIT 1").collect()[0]
        except PySparkException:
            return uuid.uuid4().hex
        return f"version {last['version']} at {last['timestamp'].timestamp()}"

    def export(self, engine: Engine, request: Request | None, folder: str) -> tuple[InputFile, ...]:
        session = engine.session
        target = f"{folder}/{hashlib.sha256(self.name.encode()).hexdigest()[:16]}"
        with spark_errors(f"Spark cannot read {self.name}"):
            if self.address:
                frame = session.read.format("delta").load(storage.for_spark(self.address))
            else:
                frame = session.table(identifier(self.name))
            wanted = request.top_level(frame.columns, self.name) if request else frame.columns
            frame.select(*(f"`{name}`" for name in wanted)).write.parquet(storage.for_spark(target))
        files = [file for file in storage.files_under(target) if file.endswith(".parquet")]
        return tuple(described(file, self.name) for file in files)


def find_sources(settings: Input, project: Project) -> list[InputFile | SparkTable]:
    folders = [path for path in settings.path if is_delta_table(path, project)]
    return [
        *([SparkTable(settings.table)] if settings.table else []),
        *(SparkTable(path.rstrip("/"), storage.absolute(path, project.folder)) for path in folders),
        *find_files([path for path in settings.path if path not in folders], project, settings),
    ]
