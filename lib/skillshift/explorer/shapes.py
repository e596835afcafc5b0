"""The papers' own kinds of chart: the flow diagram, the map and the radar."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.explorer.charts import key, mark, ramp
from skillshift.explorer.figure import Spec
from skillshift.explorer.theme import FAINT, FALL_TO_RISE, GRID, INK, MUTED

_ROW = 46
_EDGE, _LABEL, _HALF_LETTER = 32, 160, 2.8
_LOOSE = {"zero": False, "nice": False, "padding": _EDGE}
_PLACE: Spec = {axis: {"field": axis, "type": "quantitative", "axis": None, "scale": _LOOSE} for axis in "xy"}


def _calculated(**formulas: str) -> list[Spec]:
    return [{"calculate": formula, "as": name} for name, formula in formulas.items()]


def _pixels(**fields: str) -> Spec:
    scaleless = {"type": "quantitative", "scale": None, "axis": None}
    return {channel: {"field": name} | ({} if "2" in channel else scaleless) for channel, name in fields.items()}


def flows(rows: int, remark: str, *, coloured: bool) -> Spec:
    """A ribbon from one source to each row's target, as wide as its `demand`. `remark` is an expression."""
    change = ramp("demand_change", FALL_TO_RISE, domain=[-0.3, -0.1, 0, 0.1, 0.3], clamp=True)
    change["legend"] |= {"values": [-0.3, 0, 0.3], "labelExpr": "datum.value ? datum.label + ' or more' : ''"}
    unknown = {"condition": {"test": "!isValid(datum.demand_change)", "value": FAINT}}
    colour = {"color": change | unknown} if coloured else {}
    chosen, pointer = "datum.target === picked", {"cursor": "pointer", "invalid": None}
    label: Spec = {"align": "left", "dx": 14, "limit": {"expr": "width - datum._end - 20"}} | pointer
    ribbon = mark("area", _pixels(x="_x", y="_top", y2="_bottom") | colour | {"detail": {"field": "target"}}, **pointer)
    ribbon["mark"] |= {"orient": "vertical", "opacity": 0.9}
    ribbon["transform"] = [
        *_calculated(_t="sequence(0, 1.001, 0.04)"),
        {"flatten": ["_t"]},
        *_calculated(
            _x="8 + datum._t * (datum._end - 8)",
            _top="lerp([datum._from, datum._y - datum._wide / 2], datum._t * datum._t * (3 - 2 * datum._t))",
            _bottom="datum._top + datum._wide",
        ),
    ]
    shade = {"opacity": {"condition": {"test": chosen, "value": 1}, "value": 0}}
    return {
        "height": rows * _ROW,
        "transform": [
            {"joinaggregate": [{"op": "max", "field": "demand", "as": "_most"}]},
            *_calculated(_wide=f"datum._most ? max(1.5, {_ROW - 10} * datum.demand / datum._most) : 8"),
            {"window": [{"op": "sum", "field": "_wide", "as": "_sum"}, {"op": "row_number", "as": "_row"}]},
            {"joinaggregate": [{"op": "sum", "field": "_wide", "as": "_all"}, {"op": "count", "as": "_rows"}]},
            *_calculated(
                _from=f"(datum._rows * {_ROW} - datum._all) / 2 + datum._sum - datum._wide",
                _to="datum._from + datum._wide + 0.5",
                _y=f"(datum._row - 0.5) * {_ROW}",
                _above=f"datum._y - {_ROW / 2 - 1}",
                _below=f"datum._y + {_ROW / 2 - 1}",
                _end="width * (room < 480 ? 0.2 : 0.34)",
                _remark=remark,
            ),
        ],
        "layer": [
            mark("rect", _pixels(x="_end", y="_above", y2="_below") | shade | {"x2": {"value": "width"}},
                 color="#e9f2f8", cornerRadius=6, **pointer),
            ribbon,
            mark("rect", _pixels(y="_from", y2="_to") | {"x": {"value": 0}, "x2": {"value": 8}}, color=INK,
                 tooltip=None),
            mark("text", _pixels(x="_end", y="_y") | {"text": {"field": "target_title"}}, dy=-8, fontSize=14,
                 fontWeight=600, **label),
            mark("text", _pixels(x="_end", y="_y") | {"text": {"field": "_remark"}}, dy=10, color=MUTED,
                 fontSize={"expr": "room < 480 ? 11 : 12"},
                 **label),
        ],
    }  # fmt: skip


def label_room(points: pd.DataFrame, title: str, height: int, most: int = 45) -> NDArray[np.int64]:
    """The least width of a map at which each row's label is clear of the earlier rows'; 9999 for none."""
    x, y = ((each - each.min()) / (np.ptp(each) or 1) for each in points[["x", "y"]].to_numpy().T)
    half = np.minimum(points[title].str.len().to_numpy() * _HALF_LETTER, _LABEL / 2)
    least = np.full(len(points), 9999)
    for width in (260, 560, 1000):
        middle = np.clip(_EDGE + x * (width - 2 * _EDGE), half, width - half)
        for at in range(min(len(points), 400)):
            near = (abs(middle - middle[at]) < half + half[at] + 16) & (abs(y - y[at]) * (height - 2 * _EDGE) < 24)
            if (shown := least <= width).sum() < most * width / 1000 and not (shown & near).any():
                least[at] = width
    return least


def _labels(title: str, place: Spec, where: str, size: int, widest: int, **style: object) -> list[Spec]:
    """Names that stay within the map, with a white edge that parts them from what lies beneath."""
    half, x = f"min(length(datum.{title}) * {_HALF_LETTER * size / 11}, {widest / 2})", "scale('x', datum.x)"
    text: Spec = style | {
        "fontSize": size,
        "limit": widest,
        "dx": {"expr": f"clamp({x}, {half}, width - {half}) - {x}"},
    }
    edge = {"stroke": "white", "strokeWidth": 3.5, "strokeJoin": "round", "strokeOpacity": 0.9}
    return [mark("text", place | {"text": {"field": title}}, where, **text | each) for each in (edge, {})]


def scatter(colour: Spec, size: str | None, points: int, height: int) -> Spec:
    """Rows at their `x` and `y`, which have no unit."""
    largest = int(np.clip(200_000 / points, 200, 700))
    area = {"field": size, "type": "quantitative", "legend": None, "scale": {"range": [36, largest], "zero": True}}
    dots = _PLACE | {"color": colour} | ({"size": area} if size else {})
    chart = mark("circle", dots, size=min(largest / 4, 70), opacity=0.82, stroke="white", strokeWidth=0.6, invalid=None)
    return chart | {"height": height}


def point_map(column: str, title: str, dots: Spec) -> Spec:
    """A scatter whose rows are named where their `_label` fits, with a ring round the picked one."""
    picked = f"datum.{column} === picked"
    apart = "abs(datum.x - datum._x) * width > 300 || abs(datum.y - datum._y) * height > 60"
    named = f"datum._label <= room && (!isValid(datum._x) || {apart})"
    layers = [
        {"mark": dots["mark"] | {"cursor": "pointer"}, "encoding": dots["encoding"]},
        *_labels(title, _PLACE, named, 11, _LABEL, dy=-13, cursor="pointer"),
        mark("point", _PLACE, picked, size=480, color=INK, strokeWidth=2, opacity=1),
        *_labels(title, _PLACE, picked, 14, 250, dy=-22, fontWeight=700),
    ]
    ring = [{"op": "max", "field": f"_picked_{axis}", "as": f"_{axis}"} for axis in "xy"]
    places = _calculated(**{f"_picked_{axis}": f"{picked} ? datum.{axis} : null" for axis in "xy"})
    return {"height": dots["height"], "transform": [*places, {"joinaggregate": ring}], "layer": layers}


def radar(spoke: str, value: str, colours: list[str]) -> Spec:
    """A closed line for each `year`, over a spoke for each name in the rows' order. The radius is the value's root."""
    turn, margin = "2 * PI * (datum._spoke - 1) / datum._spokes", "min(120, width * 0.24)"
    radius = f"min(height / 2 - 26, width / 2 - {margin})"

    def at(share: str, beyond: int = 0) -> list[Spec]:
        reach = f"(sqrt({share}) * {radius} + {beyond})"
        return _calculated(_x=f"width / 2 + {reach} * sin({turn})", _y=f"height / 2 - {reach} * cos({turn})")

    place, order = _pixels(x="_x", y="_y"), {"order": {"field": "_spoke"}}
    year = key("year", width=30, type="ordinal", sort="ascending", scale={"range": colours})
    spokes: list[Spec] = [{"filter": "datum._row == datum._first"}]
    rings = [*spokes, *_calculated(_ring="[0.1, 0.25, 0.5, 1]"), {"flatten": ["_ring"]}, *at("datum._ring")]
    points, closed = at(f"datum.{value} / datum._rim"), {"interpolate": "linear-closed", "tooltip": None}
    centre = {"x2": {"value": {"expr": "width / 2"}}, "y2": {"value": {"expr": "height / 2"}}}
    side = {"expr": f"abs(sin({turn})) < 0.1 ? 'center' : sin({turn}) > 0 ? 'left' : 'right'"}
    wash = {"fill": year | {"legend": None}}
    ticks = [{"filter": "datum._spoke == 1"}, *rings, *_calculated(_tick="datum._ring * datum._rim")]
    layers = [
        (mark("line", place | order | {"detail": {"field": "_ring"}}, color=GRID, strokeWidth=1, **closed), rings),
        (mark("rule", place | centre, color=GRID, tooltip=None), [*spokes, *at("1")]),
        (mark("line", place | order | wash, fillOpacity=0.12, strokeWidth=0, **closed), points),
        (mark("line", place | order | {"color": year}, strokeWidth=2, **closed), points),
        (mark("circle", place | {"color": year}, size=28, opacity=1), points),
        (mark("text", place | {"text": {"field": spoke}}, align=side, limit={"expr": f"{margin} - 12"}, tooltip=None),
         [*spokes, *at("1", 12)]),
        (mark("text", place | {"text": {"field": "_tick", "format": ".3~r"}}, align="right", dx=-6, dy=4, fontSize=10,
              color=MUTED, tooltip=None), ticks),
    ]  # fmt: skip
    most = [{"op": "max", "field": "_spoke", "as": "_spokes"}, {"op": "max", "field": value, "as": "_top"}]
    return {
        "height": 400,
        "params": [{"name": "height", "expr": "min(400, room * 0.75)"}],
        "transform": [
            {"window": [{"op": "row_number", "as": "_row"}]},
            {"joinaggregate": [{"op": "min", "field": "_row", "as": "_first"}], "groupby": [spoke]},
            {"window": [{"op": "dense_rank", "as": "_spoke"}], "sort": [{"field": "_first"}]},
            {"joinaggregate": most},
            *_calculated(
                _unit="pow(10, floor(log(datum._top || 1) / LN10)) * 0.2",
                _rim="ceil((datum._top || 1) / datum._unit) * datum._unit",
            ),
        ],
        "layer": [layer | {"transform": transform} for layer, transform in layers],
    }
