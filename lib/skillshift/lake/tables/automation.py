"""What the stage `automation` writes."""

from skillshift.lake.declaration import Column, Disclosure, Table
from skillshift.lake.tables.reference import OCCUPATION
from skillshift.lake.tables.work import SCORE

_SCORER = Column("scorer", "string", "What is scored, and for what: `tasks: automation`.")
_RISK = Column("risk", "double", "Expected class, from 0 for the lowest to 1 for the highest; with two, a probability.")
_PERCENTILE = Column("percentile", "double", "Share of its like with a lower risk, from 0 to 1. Lead with this.")
_TITLE = Column("title", "string", "Its name.", True)
_BASIS = Column(
    "basis", "string", "`tasks`: its tasks' scores. `ads`: its ads' skills, by importance. `labels`: its own scorer."
)
_YEAR = Column("year", "int", "Year of the ads; null for the other bases.", True)
_PROVENANCE = (
    Column("labels", "string", "The labels that taught the scorer."),
    Column("held_out_f1", "double", "Its macro F1 on held-out labels."),
)
_VERDICT = (
    Column("label", "string", "The class."),
    _RISK,
    _PERCENTILE,
    Column("confidence", "double", "Probability of that class; for the ensemble, the share of its heads that agree."),
    Column("probability_high", "double", "Probability of the highest class, such as substitution."),
    Column("probability_low", "double", "Probability of the lowest class, such as negligibility."),
)

TASK_AUTOMATION = Table(
    "task_automation",
    "Each task's scores. `tasks` says whose task it is.",
    (SCORE, Column("task_id", "string", "The task."), Column("task", "string", "Its text."), *_VERDICT, *_PROVENANCE),
    key=("score", "task_id"),
    disclosure=Disclosure(),
)

SKILL_AUTOMATION = Table(
    "skill_automation",
    "Scores of the skills in `skill_demand` and `occupation_skills`, and of the measures in `profiles`.",
    (
        SCORE,
        Column("skill", "string", "Its name."),
        Column("skill_id", "int", "Null for a skill that is in no ad.", True),
        *_VERDICT,
        *_PROVENANCE,
    ),
    key=("score", "skill"),
    disclosure=Disclosure(),
)

OCCUPATION_AUTOMATION = Table(
    "occupation_automation",
    "Each occupation's risk. Compare within one score, basis and year.",
    (
        SCORE,
        _BASIS,
        _YEAR,
        OCCUPATION,
        _TITLE,
        _RISK,
        _PERCENTILE,
        Column("share_high", "double", "Weighted share of its tasks or skills in the highest class.", True),
        Column("share_low", "double", "Likewise, in the lowest.", True),
        Column("at_risk", "boolean", "Over half are in the highest class; for `labels`, the risk is over 0.69."),
        Column("thin", "boolean", "It rests on too few ads. Such rows have no say in others' percentiles."),
        *_PROVENANCE,
    ),
    key=("score", "basis", "year", "occupation"),
    disclosure=Disclosure(),
)

INDUSTRY_AUTOMATION = Table(
    "industry_automation",
    "Each industry's risk: its occupations' weighted by `staffing`, or that of its ads' skills.",
    (
        SCORE,
        _BASIS,
        _YEAR,
        Column("dimension", "string", "`industry` for staffing; for ads, as in `group_summary`."),
        Column("industry", "string", "Its code."),
        _TITLE,
        _RISK,
        _PERCENTILE,
        Column("share_at_risk", "double", "Share of its scored workers in occupations at risk; null for ads.", True),
        Column("coverage", "double", "Share of its workers in `staffing` that are scored; null for ads.", True),
        Column("thin", "boolean", "It rests on too few ads, or on under half of its workers."),
        *_PROVENANCE,
    ),
    key=("score", "basis", "year", "dimension", "industry"),
    disclosure=Disclosure(),
)

AUTOMATION_SCORERS = Table(
    "automation_scorers",
    "Each scorer: what taught it, and how it did on held-out labels. `model_scores` has its rivals.",
    (
        _SCORER,
        Column("subject", "string", "`tasks`, `skills` or `occupations`."),
        SCORE,
        Column("model", "string", "The model, as `model_scores` names it."),
        _PROVENANCE[0],
        Column("classes", "string", "JSON: the classes, from the lowest."),
        Column("examples", "int", "Labelled texts or occupations."),
        _PROVENANCE[1],
        Column("held_out_f1_std", "double", "Standard deviation over folds."),
        Column("typed_f1", "double", "The same, for text whose occupation and activity are not known."),
        Column("recipe", "string", "JSON: the model's settings."),
        Column("fingerprint", "string", "Of all that went into it. While that holds, it is not trained again."),
    ),
    key=("scorer",),
    disclosure=Disclosure(),
)

AUTOMATION_MODELS = Table(
    "automation_models",
    "The scorers' weights: NumPy's `.npz`, without pickle, in parts.",
    (_SCORER, Column("part", "int", "From 0."), Column("content", "binary", "The part's bytes.")),
    key=("scorer", "part"),
)

TEXT_EMBEDDINGS = Table(
    "text_embeddings",
    "The embeddings of tasks and activities that the scorers compare new text with.",
    (
        Column("encoder", "string", "The model."),
        Column("text", "string", "The task or activity."),
        Column("vector", "binary", "Little-endian 32-bit floats."),
    ),
    key=("encoder", "text"),
)

AUTOMATION_SHARES = Table(
    "automation_shares",
    "The share of occupations at risk. It swings with the labels and the cut, so never quote it without them.",
    (
        _SCORER,
        Column("cut", "string", "What counts as at risk."),
        Column("share_at_risk", "double", "Share of occupations."),
        Column("share_from", "double", "The share, were 10 points fewer of the tasks, or the risk, to count."),
        Column("share_to", "double", "The share, were 10 points more to count."),
        Column("share_safe", "double", "Share of occupations that are as clearly in the lowest class."),
        *_PROVENANCE,
    ),
    key=("scorer",),
    disclosure=Disclosure(),
)

AUTOMATION_TERMS = Table(
    "automation_terms",
    "The words that mark each class.",
    (
        _SCORER,
        Column("model", "string", "The model that classed the texts."),
        Column("method", "string", "`attention` for a fine-tuned transformer, else `frequency`."),
        Column("label", "string", "The class."),
        Column("rank", "int", "From 1."),
        Column("term", "string", "The word."),
        Column("weight", "double", "Its share of the class's attention, or words, less its share of the others'."),
    ),
    key=("scorer", "model", "label", "rank"),
    disclosure=Disclosure(),
)

AUTOMATION_CURVES = Table(
    "automation_curves",
    "Held-out macro F1 as one thing varies.",
    (
        _SCORER,
        Column("model", "string", "The model."),
        Column("varied", "string", "`training share`, `vector_size` or `hidden_size`."),
        Column("setting", "double", "Its value."),
        Column("macro_f1", "double", "Mean over folds."),
        Column("std", "double", "Standard deviation over them."),
    ),
    key=("scorer", "model", "varied", "setting"),
    disclosure=Disclosure(),
)

OCCUPATION_EMBEDDINGS = Table(
    "occupation_embeddings",
    "Occupations in two dimensions, as an occupation scorer sees them and as they cluster without labels.",
    (
        _SCORER,
        Column("model", "string", "The model."),
        Column("method", "string", "`t-SNE` of what the model learned, or `k-means` on its inputs, shown by PCA."),
        OCCUPATION,
        Column("x", "double", "No unit."),
        Column("y", "double", "No unit."),
        Column("group", "string", "The predicted class, or the cluster."),
        Column("given_label", "string", "The class that the labels give it.", True),
    ),
    key=("scorer", "model", "method", "occupation"),
    disclosure=Disclosure(),
)

DECLINING_OCCUPATIONS = Table(
    "declining_occupations",
    "The 30 occupations projected to lose the most jobs, beside their risk. Jobs also go for other reasons.",
    (
        SCORE,
        _BASIS,
        OCCUPATION,
        _TITLE,
        Column("projected_jobs", "double", "`employment` times `projected_change`."),
        _RISK,
        _PERCENTILE,
    ),
    key=("score", "basis", "occupation"),
    disclosure=Disclosure(),
)
