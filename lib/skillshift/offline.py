"""Fetching beforehand what a run would download, for machines with no internet."""

import os
from collections.abc import Sequence

import pandas as pd

from skillshift.automation.needs import located_settings, models_for
from skillshift.ingest.ads.columns import ads_settings
from skillshift.inputs.files import find_files, ingested_inputs, is_url
from skillshift.lake.engine import jars
from skillshift.project import Project, load_project
from skillshift.settings.automation import Recipe
from skillshift.text import pretrained


def fetch(projects: Sequence[str | os.PathLike[str]], *, models: Sequence[str] = (), s3: bool = False) -> pd.DataFrame:
    """Put delta-spark, the projects' public files and their models into the caches. Returns a row for each."""
    loaded = [load_project(path, downloads="") for path in projects]
    rows = [("jar", jar.name) for jar in jars.fetch_jars(s3=s3)]
    for project in loaded:
        for settings in (*ingested_inputs(project), *filter(None, (each.adapt_to for each in _recipes(project)))):
            rows += [("file", file.name) for file in find_files(filter(is_url, settings.path), project, settings)]
    for name in dict.fromkeys([*models, *(name for project in loaded for name in _models(project))]):
        for part in ("AutoTokenizer", "AutoModel"):
            pretrained.load(part, name)
        rows.append(("model", name))
    return pd.DataFrame(dict.fromkeys(rows).keys(), columns=["kind", "name"])


def _recipes(project: Project) -> list[Recipe]:
    subjects = {each.of for each in project.labels}
    scorings = [getattr(project.automation, subject) for subject in sorted(subjects)]
    return [recipe for scoring in scorings for recipe in scoring.recipes]


def _models(project: Project) -> list[str]:
    """Those that a run may download."""
    settings, subjects = located_settings(project), sorted({each.of for each in project.labels})
    names = [name for subject in subjects for name in models_for(settings, subject, rated=bool(project.profiles))]
    if ads := project.ads and ads_settings(project):
        if ads.extract and ads.extract.matcher == "semantic":
            names.append(ads.extract.model or pretrained.MINILM)
        if ads.coding and ads.coding.coder == "semantic":
            names.append(ads.coding.model or pretrained.MINILM)
    return [name for name in names if not os.path.exists(name)]
