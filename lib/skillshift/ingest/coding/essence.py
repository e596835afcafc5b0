"""What is left of an English job title without all that says nothing of the occupation."""

import re

from skillshift.names import name_key

_CONTRACT = re.compile(r"\bcontract\b(?! [a-z])")
"""A kind of employment, unless a word follows it, as in "contract manager"."""
_ASIDES = re.compile(
    "senior|junior|intern|internship|trainee|apprentice|apprenticeship|graduate|entry|level|experienced|fresh"
    "|full|part|time|temporary|temp|permanent|freelance|remote|hybrid|urgent|urgently|hiring|needed|wanted"
    "|required|vacancy|vacancies|immediate|immediately|jobs?|position|male|female|[mfwd]|i+|iv|cum|and|or|of|the|for|in"
    "|at|to|with|an?|based|up|new|speaker|speaking|months?|years?"
)
_IN_FULL = {
    "admin": "administrative", "asst": "assistant", "dev": "developer", "exec": "executive", "hr": "human resources",
    "it": "ict", "mgr": "manager", "ops": "operations", "qa": "quality assurance", "qc": "quality control",
    "rep": "representative", "ui": "user interface", "ux": "user experience",
    "jr": "junior", "snr": "senior", "sr": "senior",
}  # fmt: skip


def essence(title: str) -> str:
    """A title in the singular, without words on rank, hours and hurry: `Sr. HR Mgr` is `human resource manager`."""
    words = _words(title)
    words = [word for word in words if not _ASIDES.fullmatch(word)] or words
    return " ".join(re.sub(r"(?<=..[^s])s$", "", word) for word in words)


def asides(title: str) -> set[str]:
    """The words that `essence` drops."""
    return set(filter(_ASIDES.fullmatch, _words(title)))


def _words(title: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+", _CONTRACT.sub("", name_key(title)))
    return " ".join(_IN_FULL.get(word, word) for word in words).split()
