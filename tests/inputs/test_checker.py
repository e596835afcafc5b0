import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import psutil
import pytest

from skillshift import SkillshiftError
from skillshift.inputs import checker
from skillshift.settings.section import Check

LARGEST = [Check(expectation="expect_column_max_to_be_between", column="n", max_value=5)]


def largest(n):
    [(success, result)] = checker.validate(pd.DataFrame({"n": [0, n]}), LARGEST)
    return success, result["observed_value"]


class Fatal:
    def __reduce__(self):
        return os._exit, (1,)


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(largest, range(12))) == [(n <= 5, n) for n in range(12)]


def test_an_interrupted_question_leaves_no_answer_behind(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(pickle, "load", interrupt)
        with pytest.raises(KeyboardInterrupt):
            largest(9)
    assert largest(3) == (True, 3)


def test_a_dead_checker_is_an_error_while_asked_and_is_replaced():
    with pytest.raises(SkillshiftError, match="quality checks stopped"):
        checker.validate(Fatal(), LARGEST)
    idle = checker.start().process
    idle.kill()
    idle.wait()
    assert largest(7) == (False, 7)


def test_it_ends_with_a_killed_caller():
    script = "from skillshift.inputs import checker; print(checker.start().process.pid, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as caller:
        child = psutil.Process(int(caller.stdout.readline()))
        caller.kill()
    psutil.wait_procs([child], timeout=30)
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE
