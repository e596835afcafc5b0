"""The Delta log: creating tables, committing files, and going back. Nothing else writes to it."""

import json
import time
from collections.abc import Sequence
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from deltalake import CommitProperties, DeltaTable, Schema
from deltalake.exceptions import DeltaError
from deltalake.transaction import AddAction, RemoveAction

from skillshift.errors import SkillshiftError
from skillshift.lake import s3, storage
from skillshift.lake.datafiles import DataFile
from skillshift.lake.declaration import Table

# Old log entries are what lets a published run be read again.
_PROPERTIES = {"delta.enableExpiredLogCleanup": "false"}


def is_table(folder: str) -> bool:
    return storage.exists(f"{folder}/_delta_log") and DeltaTable.is_deltatable(folder, storage.delta_options(folder))


def open_log(folder: str, version: int | None = None) -> DeltaTable:
    try:
        return DeltaTable(folder, version, storage.delta_options(folder))
    except (DeltaError, OSError) as error:
        raise SkillshiftError(f"Cannot read the Delta table {folder}: {s3.without_keys(error)}") from None


def create(folder: str, table: Table, *, afresh: bool = False) -> DeltaTable:
    """Open a table, making it if need be. With `afresh`, a new version with no rows and the declared columns."""
    return DeltaTable.create(
        folder,
        Schema.from_arrow(table.schema),
        mode="overwrite" if afresh else "ignore",
        partition_by=["year"] if table.by_year else None,
        name=table.name,
        description=table.description,
        configuration=_PROPERTIES,
        storage_options=storage.delta_options(folder),
    )


def schema_of(log: DeltaTable) -> pa.Schema:
    return pa.schema(log.schema().to_arrow())


def files_of(log: DeltaTable, folder: str) -> list[DataFile]:
    actions = pa.table(log.get_add_actions(flatten=True)).to_pylist()
    files = [
        DataFile(folder, unquote(add["path"]), add.get("partition.year"), add["num_records"], add["size_bytes"])
        for add in actions
    ]
    return sorted(files, key=lambda file: file.path)


def dataset(files: Sequence[DataFile], schema: pa.Schema) -> ds.Dataset:
    """Data files as one Arrow dataset, which skips the years that a filter rules out."""
    if not files:
        return ds.dataset(schema.empty_table())
    return ds.FileSystemDataset.from_paths(
        [storage.locate(file.address)[1] for file in files],
        schema=schema,
        format=ds.ParquetFileFormat(),
        filesystem=storage.locate(files[0].folder)[0],
        partitions=[pc.scalar(True) if file.year is None else pc.field("year") == file.year for file in files],
    )


def commit(
    log: DeltaTable, add: Sequence[DataFile], remove: Sequence[DataFile] = (), *, same_rows: bool = False
) -> int:
    """Add and remove files in one commit, which fails if anyone else got there first. Returns the new version."""
    if not add and not remove:
        return log.version()
    now = int(time.time() * 1000)

    def partition(file: DataFile) -> dict[str, str | None]:
        return {} if file.year is None else {"year": str(file.year)}

    actions: list[AddAction | RemoveAction] = [
        *(AddAction(f.path, f.size, partition(f), now, not same_rows, json.dumps({"numRecords": f.rows})) for f in add),
        *(
            RemoveAction(
                f.path, data_change=not same_rows, deletion_timestamp=now, size=f.size, partition_values=partition(f)
            )
            for f in remove
        ),
    ]
    version = log.version() + 1
    log.create_write_transaction(
        actions,
        "append",
        log.schema(),
        log.metadata().partition_columns,
        commit_properties=CommitProperties(max_commit_retries=0),
    )
    log.load_as_version(version)
    return version


def restore(folder: str, version: int) -> None:
    """Make the table's head show what `version` showed."""
    head = open_log(folder)
    if head.version() == version:
        return
    wanted = open_log(folder, version)
    if files_of(head, folder) != files_of(wanted, folder) or schema_of(head) != schema_of(wanted):
        head.restore(version)
