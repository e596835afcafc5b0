import string

import numpy as np
import pytest

VERBS = {
    "substitution": ["sort", "copy"],
    "complementarity": ["review", "repair"],
    "negligibility": ["teach", "comfort"],
}
THINGS = [f"{first}{second}" for first in ("box", "bill", "form", "pipe") for second in "abcde"]


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SKILLSHIFT_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A folder with an untrained two-layer BERT."""
    import torch
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    folder = tmp_path_factory.mktemp("tiny")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "yes", "no", *THINGS, *string.ascii_lowercase]
    words += [verb for each in VERBS.values() for verb in each]
    BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    BertForMaskedLM(BertConfig(vocab_size=len(words), initializer_range=0.1, **shape)).save_pretrained(folder)
    return folder.as_posix()


@pytest.fixture
def market(shop):
    """Synthetic work in which the verb alone decides the class. Occupations A* sort and copy; C* teach and comfort."""
    random = np.random.default_rng(0)
    tasks = [
        (f"{letter}{n // 2}", f"{verb} {thing}", label)
        for letter, (label, verbs) in zip("ABC", VERBS.items(), strict=True)
        for verb in verbs
        for n, thing in enumerate(THINGS)
    ]
    codes = sorted({code for code, _, _ in tasks})
    files = {
        "tasks": ["occupation,task", *(f"{code},{text}" for code, text, _ in tasks)],
        "graded": ["group,text,label", *map(",".join, tasks[::2])],
        "binary": ["text,label", *(f"{text},{code < 'B'}" for code, text, _ in tasks[::2] if code[0] != "B")],
        "jobs": ["occupation,label", *(f"{code},{code < 'B'}" for code in codes if code[0] != "B" and code[1] != "9")],
        "skills": ["occupation,skill", *(f"{code},{VERBS[label][0]} tool" for code, _, label in tasks)],
        "profiles": [
            "occupation,p,q",
            *(f"{code},{ord(code[0]) + random.random() / 2},{random.random()}" for code in codes),
        ],
    }
    for name, lines in files.items():
        shop.write(f"{name}.csv", "\n".join(lines) + "\n")

    def run(subject, scoring, labels=None, **options):
        toml = (
            '[tasks]\npath = "tasks.csv"\n[occupation_skills]\npath = "skills.csv"\n[profiles]\npath = "profiles.csv"\n'
        )
        labels = labels or {"tasks": "graded", "skills": "binary", "occupations": "jobs"}[subject]
        toml += f'[[labels]]\npath = "{labels}.csv"\nof = "{subject}"\n[automation.{subject}]\nfolds = 2\nrounds = 1\n{scoring}'
        shop.run(toml, ["ingest", "automation"], **options)
        return dict(
            shop.rows(
                f"SELECT model, value FROM model_scores WHERE metric = 'macro_f1' AND dataset = '{subject}: automation'"
            )
        )

    return run
