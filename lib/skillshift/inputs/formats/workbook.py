"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from skillshift.errors import SkillshiftError
from skillshift.inputs.formats.raw import HEADER_ROWS, Document, RawBatch, Request, pick
from skillshift.messages import listed


def read(document: Document, request: Request) -> Iterator[RawBatch]:
    """Read the named sheet, or else every sheet that has the needed columns."""
    try:
        with document.seekable() as source:
            book = CalamineWorkbook.from_filelike(source)
        names = book.sheet_names
        if request.sheet:
            named = pick(request.sheet, names, document.name)
            if named is None:
                raise SkillshiftError(f"{document.name} has no sheet {request.sheet!r}, only {listed(names, 20)}.")
            names = [named]
        faults = []
        for name in names:
            try:
                yield _sheet(book.get_sheet_by_name(name).to_python(skip_empty_area=False), name, document, request)
            except SkillshiftError as fault:
                faults.append(fault)
        if len(faults) == len(names):
            raise faults[0]
    except CalamineError as error:
        raise SkillshiftError(f"Cannot read the workbook {document.name}; it may be damaged: {error}") from error


def _sheet(cells: list[list[object]], name: str, document: Document, request: Request) -> RawBatch:
    if not cells:
        raise SkillshiftError(f"{document.name} is empty.")
    top = [list(map(_text, row)) for row in cells[:HEADER_ROWS]]
    above = request.header_row(top)
    found = request.among(top[above], document.name)
    request.require(found, top[above], document.name)
    filled = [index for index in range(above + 1, len(cells)) if any(str(cell).strip() for cell in cells[index])]
    positions = {wanted: top[above].index(entry) for wanted, entry in found.items()}
    columns = {
        wanted: pa.array([_text(cells[index][position]) for index in filled], pa.string())
        for wanted, position in positions.items()
    }
    return RawBatch(columns, np.array(filled, np.int64) + 1, part=name)


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    if cell.is_integer():
        return str(int(cell)) if abs(cell) < 1e15 else f"{cell:E}"  # A spreadsheet keeps fifteen digits.
    return repr(cell)
