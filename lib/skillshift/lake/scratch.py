"""Files that tasks hand to one another during a run. They lie in the lake, the one place that all tasks can reach."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from skillshift.lake import storage


@dataclass(frozen=True)
class Scratch:
    folder: str

    def address(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def put(self, name: str, rows: pa.Table | Mapping[str, object]) -> None:
        """Store a table, or a dictionary of equally long arrays."""
        table = rows if isinstance(rows, pa.Table) else pa.table(rows)
        self.put_slices(name, table.schema, table.unify_dictionaries().combine_chunks().to_batches())

    def put_slices(self, name: str, schema: pa.Schema, slices: Iterable[pa.RecordBatch]) -> None:
        """Store batches that can be fetched by their position."""
        options = pa.ipc.IpcWriteOptions(compression="lz4" if storage.is_remote(self.folder) else None)
        with storage.replacing(self.address(name)) as sink, pa.ipc.new_file(sink, schema, options=options) as file:
            for batch in slices:
                file.write_batch(batch)

    def get(self, name: str, slices: Iterable[int] | None = None) -> pa.Table:
        address = self.address(name)
        with storage.open_to_read(address) if storage.is_remote(address) else pa.memory_map(address) as source:
            file = pa.ipc.open_file(source)
            return file.read_all() if slices is None else pa.Table.from_batches(map(file.get_batch, slices))

    def touch(self, name: str) -> None:
        storage.open_to_write(self.address(name)).close()

    def has(self, name: str) -> bool:
        return storage.exists(self.address(name))

    def count(self, folder: str) -> int:
        return len(storage.files_under(self.address(folder)))

    def clear(self, name: str | None = None) -> None:
        storage.remove(self.folder if name is None else self.address(name))
