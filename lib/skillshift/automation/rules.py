"""Labelling skills by verb and topic."""

import fnmatch
import re
from collections.abc import Iterable

import pandas as pd

from skillshift.names import name_key


def apply_rules(rules: pd.DataFrame, texts: Iterable[str]) -> dict[str, str]:
    """The label of the first rule that fits each text. The verb is the first word or, as in German, the last."""

    def pattern(wildcards: str) -> re.Pattern[str]:
        return re.compile(fnmatch.translate(name_key(wildcards).replace("[", "[[]")))

    compiled = [(pattern(row["verb"]), pattern(row["topic"]), row["label"]) for row in rules.to_dict("records")]
    labels = {}
    for text in texts:
        first, *rest = name_key(text).rstrip(".").split(" ")
        readings = [(first.rstrip(","), " ".join(rest))]
        if rest and text.rstrip(".").split()[-1].islower() and re.search("(e[rl]?n)$", rest[-1]):
            readings.append((rest[-1], " ".join([first, *rest[:-1]])))
        for verb, topic, label in compiled:
            if any(verb.match(word) and topic.match(others) for word, others in readings):
                labels[text] = label
                break
    return labels
