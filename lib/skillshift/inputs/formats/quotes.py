"""Where the records of a CSV text end.

pyarrow lets a quote that is never closed swallow the following rows without a word, and does not number rows.
"""

import numpy as np
from numpy.typing import NDArray

from skillshift.compiled import compiled

_QUOTE, _NEWLINE, _SPACE, _BACKSLASH = b'"\n \\'
_ORDINARY = ~np.isin(np.arange(256), [_QUOTE, _NEWLINE, _BACKSLASH])


@compiled
def scan_records(
    text: NDArray[np.uint8], delimiter: int, quoted: bool, backslash: bool
) -> tuple[NDArray[np.int32], NDArray[np.bool_], int, bool]:
    """Scan UTF-8 text that starts at a record's start. Spaces before an opening quote are moved inside it.

    Returns each whole record's number of cells (0 for an empty line) and whether all its cells are empty; where the
    last whole record ends; and whether the scan stopped at a record whose quote ran on into a later row's.
    """
    most = 0
    for position in range(len(text)):
        most += text[position] == _NEWLINE
    fields, blank = np.empty(most, np.int32), np.empty(most, np.bool_)
    records = end = cell = at = 0
    cells, empty, fresh = 1, True, True
    while at < len(text):
        byte = text[at]
        if byte == delimiter:
            cells, cell, fresh = cells + 1, at + 1, True
        elif byte == _NEWLINE:
            fields[records], blank[records] = 0 if at == end else cells, empty
            records, end = records + 1, at + 1
            cells, cell, empty, fresh = 1, at + 1, True, True
        elif byte == _QUOTE and quoted and fresh:
            text[at], text[cell] = _SPACE, _QUOTE
            opened, broken = at, False
            at += 1
            while at + 1 < len(text) and (text[at] != _QUOTE or text[at + 1] == _QUOTE):
                broken |= text[at] == _NEWLINE
                at += 2 if text[at] == _QUOTE or (backslash and text[at] == _BACKSLASH) else 1
                # Most of a file of ads is prose, none of whose bytes matter here.
                while at + 1 < len(text) and _ORDINARY[text[np.uint64(at)]]:
                    at += 1
            empty, fresh = empty and at == opened + 1, False
            after = at + 1
            while after < len(text) and text[after] == _SPACE:
                after += 1
            if broken and after < len(text) and text[after] != delimiter and text[after] != _NEWLINE:
                return fields[:records], blank[:records], end, True
        elif byte != _SPACE:
            empty = fresh = False
            at += backslash and byte == _BACKSLASH
        at += 1
    return fields[:records], blank[:records], end, False
