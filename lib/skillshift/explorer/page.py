"""The explorer: one HTML file that holds its data, its code and its style, and may not use the network."""

import base64
import hashlib
import html
import os
import tempfile
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from string import Template

import vl_convert

from skillshift.errors import SkillshiftError
from skillshift.explorer.catalogue import VIEWS, open_sources
from skillshift.explorer.figure import Part
from skillshift.explorer.packing import as_json, described, rows_element
from skillshift.explorer.sources import Absent, Sources
from skillshift.explorer.theme import CONFIG
from skillshift.lake.disclosure import MIN_RESPONDENTS
from skillshift.lake.snapshot import Address
from skillshift.messages import log, quietly
from skillshift.names import FORMULA

_SCRIPTS = ("dom.js", "rows.js", "csv.js", "chart.js", "card.js", "search.js", "view.js", "main.js")
_GENERATOR = b'<meta name="generator" content="skillshift'


def explore(
    out: Address = "explorer.html",
    *,
    lake: Address = "lake",
    run: int | None = None,
    title: str | None = None,
    min_respondents: int = MIN_RESPONDENTS,
    region: str | None = None,
    period: str | None = None,
    baseline: str | None = None,
) -> Path:
    """Write the explorer of whatever the lake holds, under the disclosure rule. Returns the file's path.

    `region`, `period` and `baseline` choose the occupations' pay and demand, as they do in `recommend`.
    """
    file = Path(out).expanduser()
    _check_place(file)
    sources = open_sources(lake, run, min_respondents, region=region, period=period, baseline=baseline)
    with quietly():
        text = _page(sources, title or "Labour market explorer")
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, "explorer.html")
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(file)
    return file


def _check_place(file: Path) -> None:
    """Only an earlier explorer is replaced."""
    if file.is_dir():
        raise SkillshiftError(f"{os.fspath(file)} is a folder. Name a file, such as {file / 'explorer.html'}.")
    if file.exists():
        with file.open("rb") as old:
            start = old.read(2000) if file.is_file() else b"?"
        if start and _GENERATOR not in start:
            raise SkillshiftError(f"{os.fspath(file)} is not an explorer, so it is left alone. Choose another --out.")


def _web(name: str) -> str:
    return (files(__package__) / "web" / name).read_text(encoding="utf-8")


@cache
def _vega() -> str:
    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed")


def _page(sources: Sources, title: str) -> str:
    snapshot, elements = sources.snapshot, []

    def card(part: Part) -> dict[str, object]:
        try:
            figure = part.figure(sources)
        except (Absent, SkillshiftError) as why:
            if isinstance(why, SkillshiftError):
                log.warning(f"The figure {part.name!r} is left out. {why}")
            return {"name": part.name, "title": part.title, "absent": str(why) or part.needs}
        elements.append(rows_element(part.name, figure))
        return {"name": part.name} | described(figure)

    last = max(snapshot.latest.values(), key=lambda run: run.run_id, default=snapshot.runs[-1])
    manifest = {
        "views": [
            {"name": view.name, "question": view.question, "search": view.search, "cards": list(map(card, view.parts))}
            for view in VIEWS
        ],
        "synthetic": snapshot.synthetic,
        "outdated": snapshot.outdated(),
        "formula": FORMULA,
        "config": CONFIG,
    }
    scripts = {"library": _vega(), "code": "\n".join(map(_web, _SCRIPTS))}
    digests = (base64.b64encode(hashlib.sha256(each.encode()).digest()).decode() for each in scripts.values())
    return Template(_web("page.html")).substitute(
        scripts,
        title=html.escape(title + " (synthetic data)" * snapshot.synthetic),
        heading=html.escape(title),
        hashes=" ".join(f"'sha256-{each}'" for each in digests),
        style=_web("page.css"),
        manifest=as_json(manifest),
        rows="\n".join(elements),
        version=version("skillshift"),
        run=last.run_id,
        date=f"{last.started.day} {last.started:%B %Y}",
        minimum=sources.minimum,
    )
