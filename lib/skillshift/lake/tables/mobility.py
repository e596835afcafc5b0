"""The tables of the stage `mobility`."""

from skillshift.lake.declaration import Column, Disclosure, Table
from skillshift.lake.tables.reference import DISTANCE, OCCUPATION, SOURCE, TARGET

_SAMPLE = Column("sample", "string", "`all`, `movers`, or a part of either, such as `movers, gating quartile 4`.")
_RESPONDENTS = Column("respondents", "double", "People behind the row, unweighted.")
_LABELS = (
    _SAMPLE,
    Column("workers", "string", "`all`, or `movers` alone, with staying barred."),
    Column("split", "string", "What the sample is a part by; null for the whole.", True),
    Column("level", "string", "Which part.", True),
    _RESPONDENTS,
)
_KL = Column("kl", "double", "KL divergence of the flows from the fitted plan; lower is better.")
_EXPLAINED = Column("explained", "double", "Share of independence's KL that the plan removes.", True)
_GRID = (
    DISTANCE,
    Column("epsilon", "double", "The temperature."),
    _KL,
    _EXPLAINED,
)
_TRUTH = Column("truth", "string", "How the synthetic flows were made: `mix 0.25`, `independence`, `mix by gating`.")
_SCENARIO = Column("scenario", "string", "Its name in the project file.")
_CONCENTRATION = (
    Column("workers", "double", "Its workers in `education`."),
    _RESPONDENTS,
    Column("kl", "double", "KL divergence of their spread from the whole workforce's."),
)
_MARGIN = Column("respondents", "double", "If employment was taken from the moves, the people behind it.", True)
_OPEN, _VETTED = Disclosure(), Disclosure(counts=("respondents",))

OCCUPATION_DISTANCES = Table(
    "occupation_distances",
    "Every distance as raced, on the common scale.",
    (DISTANCE, SOURCE, TARGET, Column("value", "double", "About 1 between occupations that are related.")),
    key=("distance", "source", "target"),
    disclosure=_OPEN,
)

DISTANCE_SCALES = Table(
    "distance_scales",
    "How each distance was put on the common scale.",
    (
        DISTANCE,
        Column("occupations", "int", "Occupations in the race."),
        Column("anchor", "double", "The raw distance that became 1."),
        Column("percentile", "double", "Percent of pairs at or below the hierarchy's anchor."),
        Column("components", "int", "Principal components kept, for `skill`.", True),
    ),
    key=("distance",),
    disclosure=_OPEN,
)

MOBILITY_RACE = Table(
    "mobility_race",
    "Each distance's fit over a grid of temperatures. This is the picture; `mobility_verdicts` decides.",
    (*_LABELS, *_GRID),
    key=("sample", "distance", "epsilon"),
    disclosure=_VETTED,
)

MOBILITY_VERDICTS = Table(
    "mobility_verdicts",
    "Each distance at its own fitted temperature, with 95% bootstrap intervals.",
    (
        *_LABELS,
        DISTANCE,
        Column("rank", "int", "1 is the winner."),
        _KL,
        Column("kl_low", "double", "Its interval.", True),
        Column("kl_high", "double", "Its interval.", True),
        _EXPLAINED,
        Column("behind", "double", "KL above the winner's."),
        Column("behind_low", "double", "Its interval; at or below 0, the race is too close to call.", True),
        Column("behind_high", "double", "Its interval.", True),
        Column("wins", "double", "Share of bootstrap draws that it wins.", True),
        Column("epsilon", "double", "The fitted temperature; null if flows do not fall with the distance.", True),
        Column("epsilon_low", "double", "Its interval.", True),
        Column("epsilon_high", "double", "Its interval; null if unbounded.", True),
    ),
    key=("sample", "distance"),
    disclosure=_VETTED,
)

MOBILITY_COSTS = Table(
    "mobility_costs",
    "The mix of distances and the temperature that fit best together. This is also the gravity model.",
    (
        *_LABELS,
        DISTANCE,
        Column("coefficient", "double", "Fall in log flow per unit of the distance: weight / epsilon."),
        Column("coefficient_error", "double", "Its standard error."),
        Column("weight", "double", "The distance's weight in the mix. Weights sum to 1, and can be negative.", True),
        Column("weight_error", "double", "Its standard error.", True),
        Column("epsilon", "double", "The mix's temperature.", True),
        Column("epsilon_error", "double", "Its standard error.", True),
        _KL,
        _EXPLAINED,
    ),
    key=("sample", "distance"),
    disclosure=_VETTED,
)

MOBILITY_RESIDUALS = Table(
    "mobility_residuals",
    "The 25 moves that each distance most underrates, and the 25 that it most overrates.",
    (
        _SAMPLE,
        DISTANCE,
        SOURCE,
        TARGET,
        Column("observed", "double", "Workers who moved, weighted."),
        Column("fitted", "double", "Workers that the plan moves."),
        Column("residual", "double", "Signed root deviance, on the scale of respondents."),
        _RESPONDENTS,
    ),
    key=("sample", "distance", "source", "target"),
    disclosure=_VETTED,
)

OBSERVED_FLOWS = Table(
    "observed_flows",
    "The moves between the race's occupations, summed by pair.",
    (SOURCE, TARGET, Column("workers", "double", "Weighted."), _RESPONDENTS),
    key=("source", "target"),
    disclosure=_VETTED,
)

SIMULATION_RACE = Table(
    "simulation_race",
    "The race on synthetic flows made from a known cost.",
    (_TRUTH, _SAMPLE, *_GRID),
    key=("truth", "sample", "distance", "epsilon"),
    disclosure=_OPEN,
)

SIMULATION_RECOVERY = Table(
    "simulation_recovery",
    "What fitting recovers from those synthetic flows, whose true temperature is 1.",
    (
        _TRUTH,
        _SAMPLE,
        Column("true_weight", "double", "The hierarchy's weight in the true cost, if there is one.", True),
        Column("fitted_weight", "double", "As fitted.", True),
        Column("fitted_epsilon", "double", "Null if distance plays no part.", True),
        Column("winner", "string", "The single distance that fits best.", True),
    ),
    key=("truth", "sample"),
    disclosure=_OPEN,
)

OCCUPATION_GATING = Table(
    "occupation_gating",
    "How narrowly each occupation recruits from fields of study.",
    (
        OCCUPATION,
        *_CONCENTRATION,
        Column("gating", "double", "Log KL, less what the occupation's size explains.", True),
        Column("quartile", "int", "1 for the most open quarter of occupations, 4 for the most gated.", True),
    ),
    key=("occupation",),
    disclosure=_VETTED,
)

FIELD_SPECIFICITY = Table(
    "field_specificity",
    "How narrowly each field of study leads to occupations.",
    (
        Column("field", "string", "Field of study."),
        *_CONCENTRATION,
        Column("specificity", "double", "Log KL, less what the field's size explains.", True),
    ),
    key=("field",),
    disclosure=_VETTED,
)

CREDENTIAL_REGRESSION = Table(
    "credential_regression",
    "Among people with a new credential, distance travelled on specificity and gating, with two-digit origin effects.",
    (
        DISTANCE,
        Column("term", "string", "`specificity` or `gating`."),
        Column("clustered_by", "string", "`destination`, `field` or `origin`."),
        Column("coefficient", "double", "Null if the terms do not vary enough.", True),
        Column("std_error", "double", "Clustered (CRV1).", True),
        Column("p_value", "double", "Two-sided, from t with clusters - 1 degrees of freedom.", True),
        Column("clusters", "int", "With under about 30, the error is too small.", True),
        _RESPONDENTS,
    ),
    key=("distance", "term", "clustered_by"),
    disclosure=_VETTED,
)

SCENARIO_FLOWS = Table(
    "scenario_flows",
    "Who absorbs whom in each scenario, as modelled. Stayers are on the diagonal.",
    (
        _SCENARIO,
        SOURCE,
        TARGET,
        Column("workers", "double", "Workers who go this way."),
        Column("extra_workers", "double", "More than would with no change in employment."),
        _MARGIN,
    ),
    key=("scenario", "source", "target"),
    disclosure=_VETTED,
)

SCENARIO_OCCUPATIONS = Table(
    "scenario_occupations",
    "What each scenario asks of each occupation.",
    (
        _SCENARIO,
        OCCUPATION,
        Column("employment", "double", "Before."),
        Column("target_employment", "double", "After; the total is unchanged."),
        Column("leavers", "double", "Workers who leave."),
        Column("extra_leavers", "double", "More than would with no change."),
        Column("extra_arrivals", "double", "Likewise, for those who enter."),
        Column(
            "distance_per_leaver", "double", "How far they travel, in the first distance that is not by code.", True
        ),
        Column("extra_distance_per_worker", "double", "The added travel, spread over all its workers.", True),
        Column("cost", "string", "The cost that guides the flows."),
        _MARGIN,
    ),
    key=("scenario", "occupation"),
    disclosure=_VETTED,
)
