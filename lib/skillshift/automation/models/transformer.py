"""A Hugging Face encoder, fine-tuned as a classifier."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from scipy.special import log_softmax, softmax

from skillshift.automation.examples import Examples, Positions
from skillshift.automation.models import descent
from skillshift.automation.models.calibration import Matrix, fit_temperature
from skillshift.automation.models.views import once
from skillshift.automation.scorer import Job, Verdicts, Weights
from skillshift.text import pretrained
from skillshift.text.encoders import MAX_TOKENS, batches

VALIDATION_FOLDS = 9
"""One of these is held back from training, which with the tested part gives about the paper's 8:1:1."""


def tokenizer_for(job: Job) -> Any:
    return once(job.catalogue, ("tokenizer", job.encoder), lambda: pretrained.load("AutoTokenizer", job.encoder))


def _tokens(job: Job, texts: Sequence[str], rows: Positions, **options: bool) -> Any:
    some = [texts[at] for at in rows]
    return tokenizer_for(job)(
        some, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt", **options
    )


def _classifier(job: Job, **options: str) -> Any:
    torch.manual_seed(job.seed)
    kind = "AutoModelForSequenceClassification"
    return pretrained.load(kind, job.encoder, num_labels=len(job.classes), ignore_mismatched_sizes=True, **options)


def _adapted(job: Job) -> dict[str, Any]:
    """The encoder's weights after it has learned to fill in masked words of the domain's text."""
    from transformers import DataCollatorForLanguageModeling

    model = pretrained.load("AutoModelForMaskedLM", job.encoder)
    masking = DataCollatorForLanguageModeling(tokenizer_for(job))

    def loss(rows: Positions) -> Any:
        tokens = _tokens(job, job.domain_texts, rows)
        tokens["input_ids"], tokens["labels"] = masking.torch_mask_tokens(tokens["input_ids"])
        return model(**tokens.to(model.device)).loss.nan_to_num()

    descent.descend(model, loss, len(job.domain_texts), job.recipe.adapt_steps, 5e-5, job.seed)
    return dict(model.base_model.state_dict())


def freeze(model: Any, layers: int) -> None:
    """The embeddings and the lowest layers. ALBERT's layers are one and the same, so there only its embeddings."""
    if layers:
        count = model.config.num_hidden_layers
        stacks = [each for each in model.modules() if isinstance(each, torch.nn.ModuleList) and len(each) == count]
        for part in (model.base_model.embeddings, *(stacks[0][:layers] if stacks else ())):
            part.requires_grad_(False)


def fine_tuned(taught: Examples, job: Job) -> Any:
    recipe, model, texts = job.recipe, _classifier(job), taught.items
    if recipe.adapt_to:
        key = ("adapted", job.encoder, recipe.adapt_to.model_dump_json(), recipe.adapt_steps)
        model.base_model.load_state_dict(once(job.catalogue, key, lambda: _adapted(job)), strict=False)
    freeze(model, recipe.frozen_layers)

    def logits(rows: Positions) -> Any:
        return model(**_tokens(job, texts, rows).to(model.device)).logits

    descent.classify(model, logits, taught, recipe.epochs or 3, recipe.learning_rate or 5e-5, job.seed)
    return model


def _logits(model: Any, texts: Sequence[str], job: Job) -> Matrix:
    logits = np.empty((len(texts), len(job.classes)))
    with torch.inference_mode():
        for rows, tokens in batches(tokenizer_for(job), texts):
            logits[rows] = model(**tokens).logits.float().cpu().numpy()
    return logits


def _attempt(taught: Examples, validation: Examples, job: Job) -> tuple[float, Weights]:
    model = fine_tuned(taught, job)
    logits = _logits(model, validation.items, job)
    temperature = fit_temperature(logits, validation.labels)
    loss = -log_softmax(logits / temperature, axis=1)[np.arange(len(logits)), validation.labels].mean()
    counts = np.bincount(taught.labels, minlength=len(job.classes))
    leaning = 1 / np.maximum(counts, 1) if len(counts) > 2 else np.ones(2)  # Or the middle class would take all.
    return float(loss), descent.arrays_of(model) | {"temperature": np.array(temperature), "leaning": leaning}


def fit(examples: Examples, job: Job) -> Weights:
    """With `trials`, Optuna searches the learning rate, epochs and frozen layers for the least validation loss."""
    taught, validation = next(examples.folds(VALIDATION_FOLDS, job.seed))
    if not job.recipe.trials:
        return _attempt(taught, validation, job)[1]
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    search = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=job.seed))
    layers, best = pretrained.load("AutoConfig", job.encoder).num_hidden_layers, (np.inf, Weights())
    for _ in range(job.recipe.trials):
        trial = search.ask()
        choices = {
            "learning_rate": trial.suggest_float("learning_rate", 1e-5, 2e-4, log=True),
            "epochs": trial.suggest_int("epochs", 1, job.recipe.epochs or 5),
            "frozen_layers": trial.suggest_int("frozen_layers", 0, layers - 1),
        }
        found = _attempt(taught, validation, replace(job, recipe=job.recipe.model_copy(update=choices)))
        search.tell(trial, found[0])
        best = min(best, found, key=lambda each: each[0])
    return best[1]


def restored(weights: Weights, job: Job, **options: str) -> Any:
    return descent.restored(_classifier(job, **options), weights)


def predict(weights: Weights, items: Sequence[str], job: Job) -> Verdicts:
    logits = _logits(restored(weights, job), items, job)
    return Verdicts.of(softmax(logits / weights["temperature"], axis=1), weights["leaning"])


def attention(weights: Weights, texts: Sequence[str], job: Job) -> list[dict[str, float]]:
    """For each text, the attention that the classifying token pays each word in the last layer, over all heads."""
    model, found = restored(weights, job, attn_implementation="eager"), list[dict[str, float]]()
    with torch.inference_mode():
        for rows in np.array_split(np.arange(len(texts)), descent.steps_in(1, len(texts))):
            tokens = _tokens(job, texts, rows)
            paid = model(**tokens.to(model.device), output_attentions=True).attentions[-1][:, :, 0].mean(1).tolist()
            for number, at in enumerate(rows):
                own = defaultdict[str, float](float)
                for word, weight in zip(tokens.word_ids(number), paid[number], strict=True):
                    if word is not None:
                        own[texts[at][slice(*tokens.word_to_chars(number, word))].strip().casefold()] += weight
                found.append(own)
    return found
