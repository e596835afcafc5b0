"""The table in which every stage that fits a model reports on it."""

from skillshift.lake.declaration import Column, Disclosure, Table

MODEL_SCORES = Table(
    "model_scores",
    "How each model did on held-out data, beside simple baselines.",
    (
        Column("stage", "string", "The stage."),
        Column("model", "string", "The model or baseline."),
        Column("dataset", "string", "What was held out."),
        Column("metric", "string", "What was measured."),
        Column("value", "double", "Mean over folds or repeats."),
        Column("std", "double", "Standard deviation over them.", True),
    ),
    key=("stage", "model", "dataset", "metric"),
    disclosure=Disclosure(),
)
