"""The tables of the stage `transitions`."""

from skillshift.lake.declaration import Column, Disclosure, Table
from skillshift.lake.tables.reference import OCCUPATION, SOURCE, TARGET

_RESPONDENTS = Column("respondents", "double", "People seen to leave the source, unweighted.")
_SAMPLE = Column("sample", "string", "`all` moves, stayers included, or `movers` alone.")

TRANSITION_PROBABILITIES = Table(
    "transition_probabilities",
    "Where each occupation's movers go, as modelled. Empty if there are no observed moves.",
    (
        Column("year", "int", "Null: all years' moves are pooled, with the latest statistics.", True),
        SOURCE,
        TARGET,
        Column("probability", "double", "Share of the source's movers; sums to 1 over its targets."),
        Column("rank", "int", "Place among the source's targets, from 1."),
        _RESPONDENTS,
    ),
    key=("source", "target"),
    disclosure=Disclosure(counts=("respondents",)),
)

OCCUPATION_SUMMARY = Table(
    "occupation_summary",
    "Each occupation as advice sees it: the latest national figures, and how much evidence there is.",
    (
        OCCUPATION,
        Column("title", "string", "Its name.", True),
        Column("salary", "double", "Pay per year, from `occupations` if that has any, else from ads.", True),
        Column("education_years", "double", "Likewise.", True),
        Column("experience_years", "double", "Likewise.", True),
        Column("employment", "double", "People employed.", True),
        Column("ads", "double", "Postings in the latest year; a fraction after a crosswalk.", True),
        Column("movers_out", "double", "Respondents seen to leave it."),
        Column("movers_in", "double", "Respondents seen to enter it."),
        Column("leaving_share", "double", "Its modelled share of all movers, as their source.", True),
    ),
    key=("occupation",),
    disclosure=Disclosure(blanks={"movers_out": ("leaving_share",), "movers_in": ()}),
)

TRANSITIONS_MAP = Table(
    "transitions_map",
    "The paper's asymmetric map. Its scores tell real moves from random ones; they are not shares of anyone.",
    (SOURCE, TARGET, Column("score", "double", "The classifier's output, 0 to 1."), _RESPONDENTS),
    key=("source", "target"),
    disclosure=Disclosure(counts=("respondents",)),
)

TRANSITION_CALIBRATION = Table(
    "transition_calibration",
    "Predicted against observed held-out movers, for pairs in bands of predicted probability.",
    (
        Column("model", "string", "The model or baseline."),
        Column("low", "double", "The band's lowest probability."),
        Column("high", "double", "Its highest."),
        Column("predicted", "double", "Share of movers that the model sends to such pairs."),
        Column("observed", "double", "Share that went there."),
    ),
    key=("model", "low"),
    disclosure=Disclosure(),
)

CLASSIFIER_FEATURES = Table(
    "classifier_features",
    "What each feature does for the paper's classifier.",
    (
        Column("feature", "string", "The feature."),
        Column("gain", "double", "Its share of XGBoost's gain."),
        Column("accuracy_without", "double", "Held-out accuracy when it is left out.", True),
        Column("std", "double", "Standard deviation of that over repeats.", True),
    ),
    key=("feature",),
    disclosure=Disclosure(),
)

CLASSIFIER_ROC = Table(
    "classifier_roc",
    "The ROC curve of the paper's classifier, over all repeats. The row at threshold 0.5 is its confusion matrix.",
    (
        _SAMPLE,
        Column("threshold", "double", "Pairs that score this or more are called real."),
        Column("true_positive_rate", "double", "Share of real moves called real."),
        Column("false_positive_rate", "double", "Share of random moves called real."),
        Column("true_positives", "bigint", "Real moves called real."),
        Column("false_negatives", "bigint", "Real moves called random."),
        Column("false_positives", "bigint", "Random moves called real."),
        Column("true_negatives", "bigint", "Random moves called random."),
    ),
    key=("sample", "threshold"),
    disclosure=Disclosure(),
)

SIMILARITY_TESTS = Table(
    "similarity_tests",
    "Paired t-tests of the similarity of real targets against random ones.",
    (
        Column("measure", "string", "`ads` (the Skills Space) or `profiles` (minus the distance)."),
        _SAMPLE,
        Column("draw", "int", "Which random sample, from 1."),
        Column("moves", "bigint", "Moves tested."),
        Column("respondents", "double", "People behind them, unweighted."),
        Column("t_statistic", "double", "Positive if real targets are the more similar.", True),
        Column("p_value", "double", "Two-sided.", True),
        Column("cohens_d", "double", "Difference of means over the pooled standard deviation.", True),
        Column("auc", "double", "Chance that a real move is more similar than a random one."),
    ),
    key=("measure", "sample", "draw"),
    disclosure=Disclosure(counts=("respondents",)),
)
