"""More examples, by paraphrase."""

import numpy as np
import pandas as pd

from skillshift.automation.catalogue import text_key
from skillshift.automation.examples import Examples
from skillshift.automation.scorer import Job
from skillshift.text import pretrained
from skillshift.text.language_model import complete

_PROMPT = "Say this work task in other words, with the same meaning. Give only the new sentence.\n\nTask: {}"
_SAME_MEANING = 0.7
"""The least cosine between a paraphrase and its original."""
_SPARE_DRAWS = 2


def shortfalls(counts: np.ndarray, level: str | float) -> np.ndarray:
    """How many to add to each class: up to the largest, or up to `level` times its own size."""
    wanted = np.where(counts > 0, counts.max(), 0) if isinstance(level, str) else np.rint(counts * level)
    return np.asarray(wanted - counts, int)


def augmented(examples: Examples, job: Job) -> Examples:
    """A paraphrase inherits its original's label and group. One that repeats a text or drifts in meaning is dropped."""
    if job.recipe.augment is None or job.subject == "occupations":
        return examples
    counts = np.bincount(examples.labels, minlength=len(examples.classes))
    missing = shortfalls(counts, job.recipe.augment)
    order = examples.rows.sample(frac=1, random_state=job.seed)
    parts, seen = [examples.rows], set(map(text_key, examples.items))
    for draw in range(int(np.ceil(missing / np.maximum(counts, 1)).max()) + _SPARE_DRAWS):
        rows = order[missing[order["label"]] > 0]
        if rows.empty:
            break
        originals = list(rows["item"])
        answers = complete(job.language_model, [_PROMPT.format(text) for text in originals], draw)
        new = [answer.partition("\n")[0].strip('" ') for answer in answers]
        before, after = (job.catalogue.vectors(texts, pretrained.MULTILINGUAL) for texts in (originals, new))
        keys = pd.Series(map(text_key, new), rows.index)
        rows = rows.assign(item=new)[
            ((before * after).sum(axis=1) >= _SAME_MEANING) & ~keys.isin(seen) & ~keys.duplicated()
        ]
        rows = rows[rows.groupby("label").cumcount() < missing[rows["label"]]]
        missing = missing - np.bincount(rows["label"].to_numpy(int), minlength=len(missing))
        seen.update(keys)
        parts.append(rows)
    return Examples(examples.classes, pd.concat(parts, ignore_index=True))
