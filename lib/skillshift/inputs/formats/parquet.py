"""Parquet."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from skillshift.inputs.formats.nesting import Path, dotted_names, follow, is_list, shape_of_type
from skillshift.inputs.formats.raw import Document, RawBatch, Request

_BATCH_ROWS, _BATCH_BYTES = 1 << 17, 1 << 26


def read(document: Document, request: Request) -> Iterator[RawBatch]:
    with document.seekable() as source:
        metadata = pq.read_metadata(source)
        schema = metadata.schema.to_arrow_schema()
        shape, header = shape_of_type(pa.struct(schema)), schema.names
        ways = {name: follow(shape, name, document.name, named_items=name in request.lists) for name in request.wanted}
        paths = {name: path for name, path in ways.items() if path}
        request.require(paths, dotted_names(shape), document.name)
        columns = list({str(path[0]): None for path in paths.values()}) or None
        # Text that the file stores as a dictionary stays one, so a name is handled once, not once per mention.
        first = metadata.row_group(0) if metadata.num_row_groups else None
        leaves = [first.column(index) for index in range(metadata.num_columns)] if first else []
        encoded = [leaf.path_in_schema for leaf in leaves if leaf.physical_type == "BYTE_ARRAY" and _repeats(leaf)]
        file = pq.ParquetFile(source, metadata=metadata, read_dictionary=encoded, coerce_int96_timestamp_unit="us")
        starts = np.cumsum([1, *(metadata.row_group(group).num_rows for group in range(metadata.num_row_groups))])
        for group in document.row_groups or range(metadata.num_row_groups):
            row = starts[group]
            for batch in file.iter_batches(
                _batch_rows(metadata.row_group(group), columns), [group], columns, use_threads=False
            ):
                values = {name: _along(batch[path[0]], path[1:], name in request.lists) for name, path in paths.items()}
                yield RawBatch(values, row + np.arange(len(batch)), header=header)
                row += len(batch)


def _batch_rows(group: pq.RowGroupMetaData, columns: Sequence[str] | None) -> int:
    """Fewer where rows are long, as with the text of ads."""
    leaves = map(group.column, range(group.num_columns))
    size = sum(
        leaf.total_uncompressed_size for leaf in leaves if not columns or leaf.path_in_schema.startswith(tuple(columns))
    )
    return int(min(_BATCH_ROWS, max(_BATCH_BYTES * group.num_rows // max(size, 1), 1)))


def _repeats(leaf: pq.ColumnChunkMetaData) -> bool:
    """Whether a column takes so few bytes a value that it must be mostly dictionary indices."""
    return bool(leaf.has_dictionary_page and leaf.total_uncompressed_size < 6 * leaf.num_values)


def _along(values: pa.Array, path: Path, whole_lists: bool) -> pa.Array:
    if not path:
        return values
    if path[0] is not None:
        return _along(pc.struct_field(values, [values.type.get_field_index(path[0])]), path[1:], whole_lists)
    lengths = pc.list_value_length(values).fill_null(0).to_numpy()
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    items = _along(values.flatten(), path[1:], whole_lists)
    if not whole_lists:
        return items.take(pa.array(offsets[:-1], mask=lengths == 0))
    if is_list(items.type):
        return pa.ListArray.from_arrays(items.offsets.take(offsets), items.values)
    return pa.ListArray.from_arrays(offsets, items)
