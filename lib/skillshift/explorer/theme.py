"""How every chart looks. `room` is the width in pixels that a chart has been given."""

from typing import Any

INK, MUTED, FAINT, GRID = "#1b2733", "#5a6875", "#b4bec7", "#e8ecef"
BLUE, RED, AMBER = "#1d6a96", "#c2472f", "#dd9a1f"
CATEGORIES = [
    *(BLUE, AMBER, "#3f9b7a", RED, "#7b5ea7", "#62b3dc", "#9a6a45", "#d67ba8"),
    *("#93a83a", "#26384f", "#f08a5d", "#17767a", "#8e2f5c", "#b7a3dc", "#8794a0", "#d8c45a"),
]
BLUES = ["#f4f8fb", "#9cc6e0", "#3b87b5", "#0f3d5c"]
FALL_TO_RISE = [RED, "#e5a48f", "#cfd4d8", "#86b7d6", BLUE]
LOW_TO_HIGH_RISK = FALL_TO_RISE[::-1]
ROOM = 720

_TEXT = {"labelColor": MUTED, "labelFontSize": 12, "titleColor": MUTED, "titleFontSize": 12, "titleFontWeight": 400}
CONFIG: dict[str, Any] = {
    "font": "BlinkMacSystemFont, Segoe UI, Roboto, Helvetica Neue, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "aria": False,
    "padding": {"left": 2, "top": 6, "right": 12, "bottom": 4},
    "view": {"stroke": None},
    "range": {"category": CATEGORIES},
    "mark": {"color": BLUE},
    "text": {"color": INK, "fontSize": 12},
    "title": {"anchor": "start", "color": INK, "fontSize": 16, "subtitleColor": MUTED, "offset": 14},
    "axis": _TEXT
    | {"domain": False, "ticks": False, "gridColor": GRID, "domainColor": FAINT, "labelPadding": 6, "titlePadding": 10},
    "axisX": {"labelSeparation": 8},
    "axisQuantitative": {"tickCount": 5},
    "axisYDiscrete": {"labelColor": INK, "labelLimit": {"expr": "room * 0.5"}, "title": None},
    "header": {"labelColor": INK, "labelFontSize": 13, "labelFontWeight": 600, "labelAnchor": "start", "title": None},
    "legend": _TEXT
    | {"orient": "bottom", "labelColor": INK, "symbolOpacity": 1, "rowPadding": 5, "columnPadding": 16, "offset": 14}
    | {"gradientLength": 170, "labelOverlap": True, "labelSeparation": 8, "gradientThickness": 9, "titleLimit": 300},
}
