"""A process of its own for Great Expectations, whose import would hold the driver's GIL for seconds.

Questions and answers are pickled through its standard streams. It ends when they close, as when its caller is killed.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from skillshift.errors import SkillshiftError

if TYPE_CHECKING:
    import pandas as pd

    from skillshift.settings.section import Check

Result = tuple[bool, dict[str, Any]]
"""Whether a check succeeded, and what Great Expectations observed."""
_UNUSED_BACKENDS = ("pyspark", "sqlalchemy", "IPython")


class _Checker:
    def __init__(self) -> None:
        self._noise = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._noise,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is the caller's to handle.
        )

    def ask(self, question: object) -> Any:
        assert self.process.stdin and self.process.stdout  # noqa: PT018
        try:
            pickle.dump(question, self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self._noise.seek(0)
            cause = self._noise.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise SkillshiftError(f"The quality checks stopped: {cause or 'perhaps memory ran out'}.") from error

    def stop(self) -> None:
        with suppress(OSError), self._noise, self.process:
            self.process.kill()


_checkers: dict[int, _Checker] = {}
"""By the caller's process id, since a fork must not share its parent's pipes."""
_turn = threading.RLock()


def start() -> _Checker:
    """This process's checker. Start it early, and it loads while the files are read."""
    with _turn:
        if os.getpid() not in _checkers or _checkers[os.getpid()].process.poll() is not None:
            _stop()
            _checkers[os.getpid()] = _Checker()
        return _checkers[os.getpid()]


@atexit.register
def _stop() -> None:
    if checker := _checkers.pop(os.getpid(), None):
        checker.stop()


def validate(frame: "pd.DataFrame", checks: "Sequence[Check]") -> list[Result]:
    with _turn:
        try:
            answer: list[Result] | SkillshiftError = start().ask((frame, checks))
        except BaseException:
            _stop()  # Its late answer would be taken for the next question's.
            raise
    if isinstance(answer, SkillshiftError):
        raise answer
    return answer


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints is no answer.
    sys.modules.update(dict.fromkeys(_UNUSED_BACKENDS))  # type: ignore[arg-type]
    gc.disable()
    from skillshift.inputs import expectations

    gc.freeze()
    gc.enable()
    while True:
        try:
            answer: object = expectations.validate(*pickle.load(sys.stdin.buffer))
        except EOFError:
            return
        except SkillshiftError as error:
            answer = error
        answers.write(pickle.dumps(answer))
        answers.flush()


if __name__ == "__main__":
    _serve()
