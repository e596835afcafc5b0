"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from skillshift.errors import SkillshiftError
from skillshift.inputs.formats import limits
from skillshift.inputs.formats.raw import HEADER_ROWS, Document, RawBatch, Request, pick
from skillshift.messages import listed


def read(document: Document, request: Request) -> Iterator[RawBatch]:
    """Read the named sheet, or else every sheet that has two or more of the wanted columns."""
    try:
        with document.seekable() as source:
            limits.check_whole(document.name, size := source.seek(0, io.SEEK_END))
            if zipfile.is_zipfile(source):
                packed = min(size, document.size)
                limits.check_whole(document.name, limits.unpacked_size(document.name, zipfile.ZipFile(source), packed))
            source.seek(0)
            book = CalamineWorkbook.from_filelike(source)
        names = book.sheet_names
        if request.sheet:
            named = pick(request.sheet, names, document.name)
            if named is None:
                raise SkillshiftError(f"{document.name} has no sheet {request.sheet!r}, only {listed(names, 20)}.")
            names = [named]
        sheets, spanned = {}, 0
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            spanned += (sheet.end[0] + 1) * (sheet.end[1] + 1) if sheet.end else 0
            if spanned > limits.WORKBOOK_CELLS:
                raise _too_wide(document)
            sheets[name] = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise _too_wide(document) from error
        raise SkillshiftError(f"Cannot read the workbook {document.name}; it may be damaged: {error}") from error
    tops = {name: [list(map(_text, row)) for row in cells[:HEADER_ROWS]] for name, cells in sheets.items() if cells}
    if not tops:
        raise SkillshiftError(f"{document.name} is empty.")
    above = {name: request.header_row(top) for name, top in tops.items()}
    headers = {name: top[above[name]] for name, top in tops.items()}
    for name in [name for name in tops if len(request.among(headers[name], document.name)) > 1] or list(tops)[:1]:
        place = f"{document.name}, sheet {name!r} (choose one with `sheet`)," if len(tops) > 1 else document.name
        found = request.among(headers[name], place)
        request.require(found, headers[name], place)
        cells = sheets[name]
        filled = [at for at in range(above[name] + 1, len(cells)) if any(str(cell).strip() for cell in cells[at])]
        positions = {wanted: headers[name].index(entry) for wanted, entry in found.items()}
        columns = {
            wanted: pa.array([_text(cells[at][position]) for at in filled], pa.string())
            for wanted, position in positions.items()
        }
        yield RawBatch(columns, np.array(filled, np.int64) + 1, part=name, header=headers[name])


def _too_wide(document: Document) -> SkillshiftError:
    return SkillshiftError(
        f"{document.name} spans over {limits.WORKBOOK_CELLS:,} cells, which is the limit. "
        "Clear any stray cell far below or beside the table, or save it as CSV."
    )


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    if cell.is_integer():
        return str(int(cell)) if abs(cell) < 1e15 else f"{cell:E}"  # A spreadsheet keeps fifteen digits.
    return repr(cell)
