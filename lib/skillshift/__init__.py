"""Labour-market analysis from job ads and job moves, on Spark and Delta Lake."""

from importlib import import_module
from typing import TYPE_CHECKING

from skillshift.errors import SkillshiftError

if TYPE_CHECKING:
    from skillshift.advice.export import export
    from skillshift.advice.gap import gap
    from skillshift.advice.people import recommend_people
    from skillshift.advice.queries import sql, tables
    from skillshift.advice.recommend import recommend
    from skillshift.advice.similar import similar
    from skillshift.automation.asking import score
    from skillshift.demo.run import run_demo
    from skillshift.explorer.catalogue import figure, figures
    from skillshift.explorer.page import explore
    from skillshift.lake.catalog import register
    from skillshift.lake.compaction import compact
    from skillshift.mobility.transport import sinkhorn
    from skillshift.pipeline import run

__all__ = [
    "SkillshiftError",
    "compact",
    "explore",
    "export",
    "figure",
    "figures",
    "gap",
    "recommend",
    "recommend_people",
    "register",
    "run",
    "run_demo",
    "score",
    "similar",
    "sinkhorn",
    "sql",
    "tables",
]

_HOMES = {
    "compact": "lake.compaction",
    "explore": "explorer.page",
    "export": "advice.export",
    "figure": "explorer.catalogue",
    "figures": "explorer.catalogue",
    "gap": "advice.gap",
    "recommend": "advice.recommend",
    "recommend_people": "advice.people",
    "register": "lake.catalog",
    "run": "pipeline",
    "run_demo": "demo.run",
    "score": "automation.asking",
    "similar": "advice.similar",
    "sinkhorn": "mobility.transport",
    "sql": "advice.queries",
    "tables": "advice.queries",
}


def __getattr__(name: str) -> object:
    """Load each function on first use, so that a query never pays for importing Spark."""
    if name not in _HOMES:
        raise AttributeError(f"module 'skillshift' has no attribute {name!r}")
    return getattr(import_module(f"skillshift.{_HOMES[name]}"), name)
