"""Figures as the JSON that the page reads."""

import base64
import gzip
import json
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from skillshift.explorer.columns import label, number_format
from skillshift.explorer.figure import Figure

_LARGEST_PLAIN = 200_000


def as_json(value: object) -> str:
    """JSON that cannot end, or open a comment in, the script element that holds it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=np.generic.item).replace("<", "\\u003c")


def _rounded(values: np.ndarray, digits: int) -> list[float | int | None]:
    """To some digits, but never into the whole part."""
    known = np.isfinite(values)
    sizes = np.where(known & (abs(values) > 1e-300), abs(values), 1)
    scale = 10 ** np.maximum(digits - 1 - np.floor(np.log10(sizes)), 0)
    rounded = np.round(np.where(known, values, 0) * scale) / scale
    whole = (rounded == np.round(rounded)).all() and (abs(rounded) < 2**53).all()
    numbers = (rounded.astype(np.int64) if whole else rounded).astype(object)
    numbers[~known] = None
    return list(numbers)


def _column(values: "pd.Series[Any]", digits: int) -> dict[str, object]:
    """Numbers as they are; anything else as positions among its distinct values, with -1 for none."""
    if values.dtype.kind in "iuf":
        return {"values": _rounded(values.to_numpy(float), digits)}
    codes, levels = pd.factorize(values)
    return {"values": codes.tolist(), "levels": levels.tolist()}


def rows_element(name: str, figure: Figure) -> str:
    """A figure's rows, column by column. Few rows stay readable in the file; many are compressed."""
    text = as_json([{"name": column} | _column(values, figure.digits) for column, values in figure.data.items()])
    if len(text) <= _LARGEST_PLAIN:
        return f'<script type="application/json" id="rows-{name}">{text}</script>'
    packed = base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()
    return f'<script type="application/gzip" id="rows-{name}">{packed}</script>'


def described(figure: Figure) -> dict[str, object]:
    """All but the rows."""
    plain = ("title", "reading", "note", "subject", "empty", "layout", "choices", "follows", "sets", "top", "varying")
    return {name: getattr(figure, name) for name in plain} | {
        "spec": figure.spec and figure.dressed(figure.spec),
        "variants": [[option, figure.dressed(spec)] for option, spec in figure.variants.items()],
        "filters": [asdict(each) | {"options": list(each.options.items())} for each in figure.filters],
        "columns": [{"name": name, "label": label(name), "format": number_format(name)} for name in figure.columns],
    }
