"""Progress and notes, on standard error. Silence them through the `skillshift` logger."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class _StandardError(logging.Handler):
    """Looks the stream up for every message, because notebooks swap it."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr, flush=True)


log = logging.getLogger("skillshift")
log.addHandler(_StandardError())
log.propagate = False
if log.level == logging.NOTSET:
    log.setLevel(logging.INFO)

_ESCAPES = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) != "\n"}


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot steer a terminal."""
    return text.translate(_ESCAPES)


def listed(items: Iterable[object], most: int = 5) -> str:
    """Join items for a message: `a, b and 3 more`."""
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def counted(number: int, noun: str) -> str:
    """`1 file`, `2,000 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back notes, but not warnings."""
    level = log.level
    log.setLevel(max(level, logging.WARNING))
    try:
        yield
    finally:
        log.setLevel(level)
