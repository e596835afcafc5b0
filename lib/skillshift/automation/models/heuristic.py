"""The skill paper's heuristic: a language model answers six questions, and two equations decide. Nothing is trained."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from skillshift.automation.examples import Examples
from skillshift.automation.scorer import Job, Verdicts, Weights
from skillshift.errors import SkillshiftError
from skillshift.text.language_model import yes_or_no

Answers = Mapping[str, NDArray[np.bool_]]
QUESTIONS = {
    "brawn": ("need physical handling of objects", "stack pallets", "draft a memo"),
    "people": ("need interaction with people", "comfort a patient", "sort parcels"),
    "brain": ("need abstract reasoning", "prove a theorem", "sweep a yard"),
    "location": ("have to be done on site", "repair a roof", "translate a manual"),
    "digital": ("lend itself to being done on a computer", "update a ledger", "cut hair"),
    "routine": ("follow the same standard steps everywhere", "scan barcodes", "settle a dispute"),
}
"""What is asked, with an example of yes and one of no."""
_PROMPT = "Does the activity {}? Answer only Yes or No.\n[{}] Yes\n[{}] No\n[{}]"


def automatable(answers: Answers) -> NDArray[np.bool_]:
    """Equation 1, in whole tenths: 1 - (0.4 B + 0.3 P + 0.2 T + L - 0.4 D) > 0.5."""
    hurdles = 4 * answers["brawn"] + 3 * answers["people"] + 2 * answers["brain"] + 10 * answers["location"]
    return np.asarray(10 - hurdles + 4 * answers["digital"] > 5)


def offshorable(answers: Answers) -> NDArray[np.bool_]:
    """Equation 2: not on site, and digital or routine."""
    return ~answers["location"] & (answers["digital"] | answers["routine"])


_EQUATIONS = {
    "automation": (automatable, ("brawn", "people", "brain", "location", "digital")),
    "offshoring": (offshorable, ("location", "digital", "routine")),
}


def fit(examples: Examples, job: Job) -> Weights:
    if len(examples.classes) != 2 or job.score not in _EQUATIONS:
        raise SkillshiftError("The heuristic is for the scores automation and offshoring, with two classes.")
    return {}


def predict(weights: Weights, items: Sequence[str], job: Job) -> Verdicts:
    equation, needed = _EQUATIONS[job.score]
    prompts = {name: [_PROMPT.format(*QUESTIONS[name], text) for text in items] for name in needed}
    answers = {name: np.array(yes_or_no(job.language_model, each)) for name, each in prompts.items()}
    return Verdicts.of(np.eye(2)[equation(answers).astype(int)])
