"""Asking a language model: one on this machine, or an OpenAI-compatible endpoint that the project names."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

from skillshift.errors import SkillshiftError
from skillshift.settings.automation import LanguageModel
from skillshift.text import pretrained
from skillshift.text.memo import remembered

_BATCH = 16
_LONGEST_ANSWER = 64


def yes_or_no(model: LanguageModel, prompts: Sequence[str]) -> list[bool]:
    """A local model's likelier word of the two; an endpoint's first word."""

    def ask(new: list[str]) -> list[str]:
        if model.url is None:
            return _likelier(model.name, new)
        answers = [(each, re.match(r"\W*(yes|no)\b", each.lower())) for each in _from_endpoint(model, new, 0)]
        for answer, word in answers:
            if not word:
                raise SkillshiftError(f"{model.name} answered {answer[:60]!r} where Yes or No was asked for.")
        return [word[1] for _, word in answers if word]

    return [answer == "yes" for answer in _once(model, "yes or no", prompts, ask)]


def complete(model: LanguageModel, prompts: Sequence[str], draw: int) -> list[str]:
    """Sampled answers. Another `draw` gives other ones."""

    def ask(new: list[str]) -> list[str]:
        return _from_endpoint(model, new, 1) if model.url else _generated(model.name, new, draw)

    return _once(model, f"draw {draw}", prompts, ask)


def _once(model: LanguageModel, kind: str, prompts: Sequence[str], ask: Callable[[list[str]], list[str]]) -> list[str]:
    maker = f"{kind} {model.url} {pretrained.identity(model.name)}"
    answers = remembered(maker, prompts, lambda new: [each.encode() for each in ask(new)], saved_every=_BATCH)
    return [each.decode() for each in answers]


@lru_cache(1)
def _local(name: str) -> tuple[Any, Any]:
    paired = pretrained.load("AutoConfig", name).is_encoder_decoder
    tokenizer = pretrained.load("AutoTokenizer", name, padding_side="right" if paired else "left")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer, pretrained.load("AutoModelForSeq2SeqLM" if paired else "AutoModelForCausalLM", name).eval()


def _generate(name: str, prompts: list[str], **options: Any) -> tuple[Any, Any]:
    """The model's output, and the prompts' tokens."""
    tokenizer, model = _local(name)
    if tokenizer.chat_template:
        chats = [[{"role": "user", "content": each}] for each in prompts]
        prompts = tokenizer.apply_chat_template(chats, tokenize=False, add_generation_prompt=True)
    tokens = tokenizer(prompts, return_tensors="pt", padding=True, add_special_tokens=not tokenizer.chat_template)
    options |= {"pad_token_id": tokenizer.pad_token_id, "return_dict_in_generate": True}
    return model.generate(**tokens.to(model.device), **options), tokens["input_ids"]


def _likelier(name: str, prompts: list[str]) -> list[str]:
    logits = _generate(name, prompts, max_new_tokens=1, do_sample=False, output_logits=True)[0].logits[0]
    tokenizer = _local(name)[0]

    def chance(word: str) -> Any:
        spellings = tokenizer([word, word.lower(), f" {word}", f" {word.lower()}"], add_special_tokens=False)
        return logits[:, sorted({ids[0] for ids in spellings["input_ids"]})].logsumexp(1)

    return ["yes" if each else "no" for each in chance("Yes") > chance("No")]


def _generated(name: str, prompts: list[str], draw: int) -> list[str]:
    tokenizer, model = _local(name)
    import torch

    torch.manual_seed(draw)
    output, asked = _generate(name, prompts, max_new_tokens=_LONGEST_ANSWER, do_sample=True, top_p=0.95)
    new = output.sequences if model.config.is_encoder_decoder else output.sequences[:, asked.shape[1] :]
    return [text.strip() for text in tokenizer.batch_decode(new, skip_special_tokens=True)]


def _from_endpoint(model: LanguageModel, prompts: list[str], temperature: float) -> list[str]:
    import requests
    from requests.adapters import HTTPAdapter
    from urllib3 import Retry

    if model.key_variable and model.key_variable not in os.environ:
        raise SkillshiftError(f"The environment variable {model.key_variable}, named by `key_variable`, is not set.")
    key = os.environ[model.key_variable].strip() if model.key_variable else None
    retries = Retry(4, connect=0, backoff_factor=1, status_forcelist=(429, 500, 502, 503), allowed_methods=None)

    def ask(prompt: str) -> str:
        body: Any = {"model": model.name, "messages": [{"role": "user", "content": prompt}], "temperature": temperature}
        try:
            with requests.Session() as session:
                session.mount(str(model.url), HTTPAdapter(max_retries=retries))
                reply = session.post(
                    f"{str(model.url).rstrip('/')}/chat/completions",
                    json=body,
                    headers={"Authorization": f"Bearer {key}"} if key else {},
                    timeout=120,
                    allow_redirects=False,
                )
            if reply.status_code != 200:
                raise SkillshiftError(f"The language model at {model.url} answered HTTP {reply.status_code}.")
            return str(reply.json()["choices"][0]["message"]["content"]).strip()
        except (requests.RequestException, LookupError, TypeError) as error:
            raise SkillshiftError(
                f"No answer from the language model at {model.url} ({type(error).__name__})."
            ) from None

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(ask, prompts))
