"""The common kinds of chart, in Vega-Lite. Users' text enters them only as data, never as a field or an expression."""

from collections.abc import Mapping, Sequence
from typing import Any

from skillshift.explorer.columns import label, number_format
from skillshift.explorer.figure import Spec
from skillshift.explorer.theme import FAINT, MUTED


def number(column: str, axis: Spec | None = None, **more: Any) -> Spec:
    """A column on an axis."""
    form = number_format(column)
    ticks = form[0] * (form[0] == "+") + "~%" if form.endswith("%") else "d" if form == "d" else ",~r"
    return {
        "field": column,
        "type": "quantitative",
        "title": label(column),
        "axis": {"format": ticks} | (axis or {}),
    } | more


def names(column: str, **more: Any) -> Spec:
    """A column of names, in the order of the rows."""
    return {"field": column, "type": "nominal", "sort": None, "title": None} | more


def key(column: str, colours: Mapping[str, str] | None = None, *, width: int = 130, **more: Any) -> Spec:
    """Colours by name, with a legend whose entries are about `width` pixels wide."""
    across = f"max(1, floor(room / {width + 36}))"
    legend = {"columns": {"expr": across}, "labelLimit": {"expr": f"max({min(width, 200)}, room / {across} - 44)"}}
    scale = {"scale": {"domain": list(colours), "range": list(colours.values())}} if colours else {}
    return names(column, legend=legend, **scale) | more


def ramp(column: str, colours: Sequence[str], **scale: Any) -> Spec:
    """Colours by number."""
    form = number_format(column)
    return {
        "field": column,
        "type": "quantitative",
        "title": label(column),
        "scale": {"range": list(colours), "interpolate": "lab"} | scale,
        "legend": {"format": form.replace(".1%", ".0%") if form.endswith("%") else "~r", "tickCount": 4},
    }


def either(test: str, colour: str, otherwise: str) -> Spec:
    return {"condition": {"test": test, "value": colour}, "value": otherwise}


def mark(kind: str, encoding: Spec, where: str | None = None, **style: Any) -> Spec:
    """One layer, over the rows that meet `where`."""
    return {"mark": {"type": kind} | style, "encoding": encoding} | (
        {"transform": [{"filter": where}]} if where else {}
    )


def bars(name: str, value: Spec, colour: Spec | None = None, step: int = 25) -> Spec:
    """A bar for each name, with its number at the end."""
    column = value["field"]
    scale = value.get("scale", {}) | {"range": [0, {"expr": "width - 40"}]}
    place = {
        "y": names(name, axis={"labelExpr": "split(datum.label, '\\n')"}),
        "x": value | {"stack": None, "scale": scale, "axis": {"labels": False, "grid": False, "titleAnchor": "start"}},
    }
    text = {"text": {"field": column, "format": number_format(column)}}
    return {
        "height": {"step": step},
        "layer": [
            mark("bar", place | ({"color": colour} if colour else {}), height={"band": 0.66}, cornerRadiusEnd=2),
            mark("text", place | text, f"datum.{column} >= 0", align="left", dx=5, color=MUTED, fontSize=11),
            mark(
                "text",
                place | text | {"x": {"datum": 0}},
                f"datum.{column} < 0",
                align="left",
                dx=5,
                color=MUTED,
                fontSize=11,
            ),
        ],
    }


def dots(name: str, value: Spec, low: str, high: str, colour: Spec | None = None, step: int = 36) -> Spec:
    """A dot for each name, on a line from `low` to `high`, under its number unless the rows are close."""
    shared = {"y": names(name, axis={"grid": True, "labelPadding": 10})} | ({"color": colour} if colour else {})
    span = {"x": value | {"field": low}, "x2": {"field": high}}
    text = {"y": shared["y"], "x": value, "text": {"field": value["field"], "format": number_format(value["field"])}}
    return {
        "height": {"step": step},
        "layer": [
            mark("rule", shared | span, strokeWidth=2.5, opacity=0.55, color=MUTED),
            mark("circle", shared | {"x": value}, size=90, opacity=1),
            *([mark("text", text, dy=-12, color=MUTED, fontSize=11)] if step >= 30 else []),
        ],
    }


def lines(x: Spec, y: Spec, colour: Spec | None = None, height: int = 280, **style: Any) -> Spec:
    """Lines, with unseen points that answer the pointer."""
    place = {"x": x, "y": y} | ({"color": colour} if colour else {})
    return {
        "height": height,
        "layer": [
            mark("line", place, strokeWidth=2.2, tooltip=None, **style),
            mark("circle", place, size=120, opacity=0),
        ],
    }


def diagonal(x: Spec, y: Spec, column: str) -> Spec:
    """The line on which both axes are equal, over the range of a column."""
    place = {"x": x | {"field": column}, "y": y | {"field": column}}
    return mark("line", place, color=FAINT, strokeDash=[4, 4], strokeWidth=1.5, tooltip=None)


def shifts(name: str, value: Spec, before: str, colour: Spec) -> Spec:
    """For each name, a line from a hollow dot at `before` to a full one."""
    row, start = names(name, axis={"grid": True, "labelPadding": 10}), value | {"field": before}
    span = {"y": row, "x": start, "x2": {"field": value["field"]}, "color": colour}
    return {
        "height": {"step": 25},
        "layer": [
            mark("rule", span, strokeWidth=2.5, opacity=0.5),
            mark("point", {"y": row, "x": start}, color=MUTED, fill="white", size=46, opacity=1, strokeWidth=1.5),
            mark("circle", {"y": row, "x": value, "color": colour}, size=100, opacity=1),
        ],
    }


def panels(column: str, chart: Spec) -> Spec:
    """The same chart for each value of a column. The page refits them to its width."""
    return {
        "transform": [{"window": [{"op": "row_number", "as": "_row"}]}],
        "facet": names(column, sort={"field": "_row", "op": "min"}),
        "columns": 2,
        "spacing": 24,
        "spec": chart | {"width": 300},
    }


def over(*charts: Spec) -> Spec:
    """Charts and layers on one pair of axes."""
    height = next((each["height"] for each in charts if "height" in each), 320)
    return {"height": height, "layer": [layer for each in charts for layer in each.get("layer", [each])]}
