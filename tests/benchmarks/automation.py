"""The automation scorers on the public labels.

python tests/benchmarks/automation.py DATA PART [--lake DIR] [--only TEXT]

DATA holds copies of the files that conf/onet.toml names. PART is one of:

targets     the default model and the simple baselines, on every label set
published   every model of the three papers; about half an hour on two cores
german      whether ESCO's German and English names for a skill score alike
speed       scoring new text, against a plain transformers pipeline with BERT-base

`german` and `speed` take a lake that conf/onet.toml has been run into.
"""

import argparse
import os
import tempfile
import time
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow as pa

import skillshift
from skillshift.automation import protocol
from skillshift.automation.study import Study
from skillshift.lake.snapshot import Snapshot
from skillshift.options import Options
from skillshift.pipeline import run_project
from skillshift.project import load_project
from skillshift.settings.automation import Automation, Recipe
from skillshift.text.markup import plain_text
from skillshift.text.pretrained import MINILM

CONF = Path(__file__).parents[2] / "conf/onet.toml"
BERT, DISTILBERT = "google-bert/bert-base-uncased", "distilbert/distilbert-base-uncased"
SIMPLE = ["default", "logistic", f"encoder_logistic:{MINILM}"]
TARGETS = {
    "tasks: duckworth_halves": SIMPLE,
    "tasks: duckworth_ibcc": SIMPLE,
    "tasks: automation": SIMPLE,
    "skills: automation": SIMPLE,
    "skills: offshoring": SIMPLE,
    "tasks: ai_agents": SIMPLE,
    "occupations: automation": ["default", "ratings_logistic", "encoder_logistic"],
    "tasks: eloundou_by_occupation": SIMPLE,
    "tasks: llm_exposure": SIMPLE,
}
SMALL = {"model": "transformer", "encoder": MINILM, "learning_rate": 1e-4}
PUBLISHED = {
    "occupations: automation": ["gcn", "decision_tree", "random_forest", "adaboost", "lightgbm"],
    "tasks: automation": [
        *["default", "logistic", "svm", "random_forest", "bilstm", "gru", "conv1d", SMALL],
        *[{"model": "logistic", "augment": "balanced"}, {"model": "logistic", "augment": 2}, SMALL | {"augment": 2}],
        *[f"transformer:{name}" for name in (DISTILBERT, BERT, "albert/albert-base-v2", "google/electra-base-discriminator")],
    ],
    "skills: automation": [
        *["default", "word_svm", SMALL, SMALL | {"frozen_layers": 3}, SMALL | {"adapt_to": {"path": "ads"}}],
        *[SMALL | {"trials": 3}, "transformer", "ensemble", "heuristic"],
    ],
}  # fmt: skip


def study_of(data, lake):
    """conf/onet.toml's inputs, and the same labels cut and split in further ways."""
    project = load_project(CONF, lake=str(lake), downloads=str(data))
    duckworth, eloundou = (next(each for each in project.labels if each.layout == name) for name in ("duckworth", "eloundou"))  # fmt: skip
    halves = {"classes": ["no", "yes"], "cuts": [2.5]}
    more = [
        duckworth.model_copy(update=halves | {"score": "duckworth_halves"}),
        duckworth.model_copy(update=halves | {"score": "duckworth_ibcc", "columns": {"rating": ["ibcc*"]}}),
        eloundou.model_copy(update={"score": "eloundou_by_occupation", "hold_out": "group"}),
    ]
    run_project(project.model_copy(update={"labels": [*project.labels, *more]}), ["ingest"], Options())
    posts = pd.read_json(data / "ads/hacker_news/posts.jsonl.gz", lines=True)["html"].sample(2000, random_state=0)
    lines = [line[:200] for post in plain_text(pa.array(posts)) for line in post.splitlines() if len(line.split()) > 3]
    adapted = Recipe.model_validate(SMALL | {"adapt_to": {"path": "ads"}}).name
    return Study(Snapshot(lake), Automation(), {adapted: lines}, afresh=True)


def compare(study, plan, only, text_rounds):
    lessons = {lesson.scorer: lesson for lesson in study.lessons}
    for name, recipes in plan.items():
        lesson = lessons[name]
        rounds = 10 if lesson.subject == "occupations" else text_rounds if len(lesson.examples) < 1000 else 1
        print(f"\n{name}: {len(lesson.examples):,} labels, {rounds} x 5 folds", flush=True)
        for recipe in map(Recipe.model_validate, recipes):
            if only and not any(each in f"{name} {recipe.name}" for each in only):
                continue
            start, job = time.process_time(), study.job(lesson, recipe)
            try:
                scores = protocol.cross_validate(lesson.examples, job, 5, rounds)
            except skillshift.SkillshiftError as error:
                print(f"  {recipe.name}: not run: {str(error)[:80]}", flush=True)
                continue
            shown = scores.reindex(["macro_f1", "f1", "spearman", "typed_macro_f1", "calibration_error"]).dropna(
                how="all"
            )
            figures = [f"{metric} {row.value:.3f} ({row['std']:.3f})" for metric, row in shown.iterrows()]
            if lesson.checks and "trials" not in recipe.name:
                weights = protocol.train(lesson.examples, job)
                for held in lesson.checks.values():
                    found = protocol.check(weights, held, job)["value"]
                    figures.append(f"on {len(held)} rule labels {found['macro_f1']:.3f}")
            print(f"  {recipe.name}: {', '.join(figures)} [{time.process_time() - start:.0f} s]", flush=True)


def german(data, lake):
    with zipfile.ZipFile(next((data / "reference/esco_1_1_1").glob("* en - csv.zip"))) as archive:
        english = pd.read_csv(archive.open("skills_en.csv"))
    theirs = pd.concat(map(pd.read_csv, (data / "reference/esco_1_2_0_de").glob("*SkillsCollection_de.csv*")))
    pairs = english.merge(theirs.drop_duplicates("conceptUri"), on="conceptUri")
    pairs = pairs[pairs["preferredLabel_x"].str.lower() != pairs["preferredLabel_y"].str.lower()]
    en, de = (skillshift.score(list(pairs[f"preferredLabel_{end}"]), kind="skill", lake=lake) for end in "xy")
    for scorer, own in en.groupby("scorer"):
        other = de.loc[own.index]
        print(
            f"{scorer}: {len(own):,} skills named differently; Spearman {own['risk'].corr(other['risk'], 'spearman'):.3f}, "
            f"same class {(own['label'] == other['label']).mean():.3f}, mean risk {own['risk'].mean():.3f} and {other['risk'].mean():.3f}"
        )


def speed(data, lake):
    """Tasks that the lake does not have, with an empty cache. Each side's models are loaded beforehand."""
    from transformers import pipeline

    tasks = pd.read_csv(data / "reference/onet_30_0/Emerging Tasks.txt", sep="\t", quoting=3)["Task"]
    texts = list(dict.fromkeys(tasks))
    plain = pipeline("text-classification", BERT)
    rivals = {
        "skillshift.score": lambda some: skillshift.score(some, kind="task", scores="automation", lake=lake),
        "pipeline": plain,
        "pipeline, batches of 32": lambda some: plain(some, batch_size=32),
    }
    with tempfile.TemporaryDirectory() as cache:
        os.environ["SKILLSHIFT_CACHE"] = cache
        for name, call in rivals.items():
            call(["Warm the model up with one task."])
            start = time.perf_counter()
            call(texts)
            print(f"{name}: {len(texts) / (time.perf_counter() - start):.0f} of {len(texts)} tasks a second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("part", choices=["targets", "published", "german", "speed"])
    parser.add_argument("--lake", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", action="append", help="only the label sets or models with this in their name")
    given = parser.parse_args()
    if given.part in ("german", "speed"):
        globals()[given.part](given.data, given.lake or "lakes/onet")
    else:
        study = study_of(given.data, given.lake or Path("benchmark/automation").resolve())
        compare(study, *((TARGETS, given.only, 5) if given.part == "targets" else (PUBLISHED, given.only, 1)))
