"""Fetching beforehand what a run would download, for machines with no internet."""

import os
from collections.abc import Sequence

import pandas as pd

from skillshift.inputs.files import find_files, ingested_inputs, is_url
from skillshift.lake import storage
from skillshift.lake.engine import jars
from skillshift.project import Project, load_project
from skillshift.settings.automation import WORDS, Recipe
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
    """The encoders that a project names, and the default ones of the features that it uses."""
    names = [recipe.encoder for recipe in _recipes(project) if recipe.encoder and recipe.encoder != WORDS]
    for subject, encoder in (("tasks", pretrained.MINILM), ("skills", pretrained.MULTILINGUAL)):
        if getattr(project.automation, subject).model == Recipe() and any(
            each.of == subject for each in project.labels
        ):
            names.append(encoder)
    if ads := project.ads:
        if ads.extract and ads.extract.matcher == "semantic":
            names.append(ads.extract.model or pretrained.MINILM)
        if ads.coding and ads.coding.coder == "semantic":
            names.append(ads.coding.model or pretrained.MINILM)
    return [name for name in names if not storage.exists(storage.absolute(name, project.folder))]
