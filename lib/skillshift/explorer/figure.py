"""A figure: its rows, its Vega-Lite chart, and how to read it. The page and Python both show this one declaration."""

import html
import json
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import vl_convert

from skillshift.errors import SkillshiftError
from skillshift.explorer.columns import label, number_format
from skillshift.explorer.sources import Sources
from skillshift.explorer.theme import CONFIG, ROOM
from skillshift.lake.snapshot import Address
from skillshift.messages import listed

if TYPE_CHECKING:
    import altair

Spec = dict[str, Any]


@dataclass(frozen=True)
class Filter:
    """A condition that the reader may set on a column. An unknown value meets none."""

    title: str
    column: str
    side: str
    """`min`, `max` or `is`."""
    options: Mapping[str, object]


@dataclass(frozen=True, eq=False, repr=False)
class Figure:
    data: pd.DataFrame
    """Columns whose names begin with `_` serve only the drawing."""
    reading: str
    spec: Spec | None = None
    """None for a table."""
    choices: tuple[str, ...] = ()
    """Columns of which one value shows at a time, by default the first."""
    variants: Mapping[str, Spec] = field(default_factory=dict)
    """Charts that stand in for `spec` under some values of the first choice."""
    follows: tuple[str, ...] = ()
    """Like choices, but picked for a whole view: `source`, `target` or `skill`."""
    sets: tuple[str, str] | None = None
    """The pick that a click on a mark changes, and the column with its new value."""
    filters: tuple[Filter, ...] = ()
    top: int | None = None
    subject: str = ""
    """What the rows are about, with `{columns}` of the first."""
    empty: str = "The lake has nothing to show for this choice."
    note: str = ""
    layout: str = "half"
    """On the page: `half`, `wide`, or `tiles` for a single row's numbers."""
    digits: int = 6
    """Of its numbers in the page."""
    title: str = ""
    """If other than its part's."""
    synthetic: bool = False
    picked: object = None
    """The mark to ring, by its value in the column of `sets`."""

    def only(self, top: int | None = None, **wanted: object) -> "Figure":
        """The figure under some choices, and conditions such as `min_salary_change`."""
        rows = self.data
        for column in (*self.follows, *self.choices):
            options = list(rows[column].unique())
            value = wanted.pop(column, options[0] if options else None)
            if column in self.choices and options and str(value) not in map(str, options):
                raise SkillshiftError(f"The {column} can be {listed(map(repr, map(str, options)), 12)}.")
            rows = rows[rows[column].astype(str) == str(value)]
        if rows.empty:
            raise SkillshiftError(self.empty)
        for name, limit in wanted.items():
            side, _, column = name.partition("_")
            if side in ("min", "max") and column in rows.select_dtypes("number"):
                rows = rows[rows[column].ge(limit) if side == "min" else rows[column].le(limit)]  # type: ignore[arg-type]
            elif name in (each.column for each in self.filters):
                rows = rows[rows[name].astype(str).str.casefold() == str(limit).casefold()]
            else:
                known = [each.column if each.side == "is" else f"{each.side}_{each.column}" for each in self.filters]
                takes = listed([*self.follows, *self.choices, *known], 12) or "none"
                raise SkillshiftError(f"This figure has no choice {name!r}. It takes: {takes}.")
        rows = rows.head(top or self.top or len(rows)).reset_index(drop=True)
        variant = self.variants.get(rows[self.choices[0]][0]) if self.choices and len(rows) else None
        return replace(self, data=rows, spec=variant or self.spec)

    @property
    def columns(self) -> list[str]:
        return [name for name in self.data if not str(name).startswith("_")]  # type: ignore[misc]

    @property
    def varying(self) -> list[str]:
        """The columns worth showing beside the chart: not those that the choices fix, nor codes that have titles."""
        fixed = {*self.choices, *self.follows, *(f"{name}_title" for name in self.follows)}
        return [name for name in self.columns if name not in fixed and f"{name}_title" not in self.data]

    def dressed(self, spec: Spec) -> Spec:
        """A chart with its tips, and the parameters that its host sets; still without data or theme."""
        numbers = self.data.select_dtypes("number")
        tips = [
            {"field": name, "title": label(name)}
            | ({"type": "quantitative", "format": number_format(name)} if name in numbers else {"type": "nominal"})
            for name in self.varying
            if name.isidentifier()
        ]

        def tipped(chart: Spec) -> Spec:
            if "spec" in chart:
                return chart | {"spec": tipped(chart["spec"])}
            if "layer" in chart:
                return chart | {"layer": [tipped(each) for each in chart["layer"]]}
            quiet = "tooltip" in chart["mark"]
            return chart if quiet else chart | {"encoding": {"tooltip": tips} | chart.get("encoding", {})}

        size = {} if "facet" in spec else {"width": ROOM, "autosize": {"type": "fit-x", "contains": "padding"}}
        host = [{"name": "room", "value": ROOM}, {"name": "picked", "value": self.picked}]
        return size | tipped(spec) | {"params": host + spec.get("params", [])}

    @property
    def _heading(self) -> list[str]:
        subject = self.subject.format_map(self.data.iloc[0].to_dict()) if len(self.data) else ""
        return [each for each in (self.title, subject, "Synthetic data" * self.synthetic) if each]

    @property
    def vega_lite(self) -> Spec:
        """The whole chart, as a Vega-Lite specification."""
        if self.spec is None:
            raise SkillshiftError("This figure is a table, not a chart; its rows are in `.data`.")
        title, *below = self._heading
        below = [line for each in below for line in textwrap.wrap(each, 110)]
        data = {"values": json.loads(self.data.to_json(orient="records", double_precision=15))}
        return self.dressed(self.spec) | {"data": data, "config": CONFIG, "title": {"text": title, "subtitle": below}}

    @property
    def chart(self) -> "altair.TopLevelMixin":
        """The chart as an Altair object, to restyle."""
        import altair

        chart: altair.TopLevelMixin = altair.Chart.from_dict(self.vega_lite)
        return chart

    def save(self, file: Address) -> None:
        """Write the chart as `.svg`, `.png` or `.pdf`."""
        draw: dict[str, Callable[[Spec], bytes]] = {
            ".svg": lambda spec: vl_convert.vegalite_to_svg(spec).encode(),
            ".png": lambda spec: vl_convert.vegalite_to_png(spec, scale=2),
            ".pdf": vl_convert.vegalite_to_pdf,
        }
        if (kind := Path(file).suffix.lower()) not in draw:
            raise SkillshiftError(f"A figure is saved as {listed(draw)}.")
        Path(file).write_bytes(draw[kind](self.vega_lite))

    def __repr__(self) -> str:
        return f"<Figure: {' / '.join(self._heading)}; {len(self.data):,} rows>"

    def _repr_html_(self) -> str:
        """For notebooks: drawn here, so that it needs no network and stays in the saved file."""
        if self.spec is None:
            rows = self.data[self.varying].rename(columns=label).to_html(index=False, na_rep="")
            body = f"<p><b>{html.escape(' / '.join(self._heading))}</b></p>{rows}"
        else:
            body = vl_convert.vegalite_to_svg(self.vega_lite)
        return f"<figure>{body}<figcaption>{html.escape(f'{self.reading} {self.note}')}</figcaption></figure>"


@dataclass(frozen=True)
class Part:
    """A place for a figure. `needs` says which input would fill it."""

    name: str
    title: str
    needs: str
    draw: Callable[[Sources], Figure]

    def figure(self, sources: Sources) -> Figure:
        drawn = self.draw(sources)
        return replace(drawn, title=drawn.title or self.title, synthetic=sources.snapshot.synthetic)


def part(title: str, needs: str) -> Callable[[Callable[[Sources], Figure]], Part]:
    return lambda draw: Part(draw.__name__, title, needs, draw)
