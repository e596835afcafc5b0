"""Runs projects in forks of one warm process. Each line of input lists [project, moment of death] pairs to start at once.

A moment is the opening of a table's data file, or a step of a Delta log. The answer has each run's exit status, the
moments that it lived through, and its error.
"""

import json
import os
import signal
import sys

import numpy as np
import pandas as pd

import skillshift.ingest.stage
import skillshift.space.stage
from comparing import STAGES
from skillshift.inputs import checker, expectations, quality
from skillshift.inputs.formats.quotes import scan_records
from skillshift.lake import delta, storage
from skillshift.messages import quietly
from workshop import without_spark


def run(project, last):
    moments = 0

    def tick():
        nonlocal moments
        moments += 1
        if moments == last:
            os.kill(os.getpid(), signal.SIGKILL)

    def opening(address, real=storage.open_to_write):
        sink = real(address)
        if address.endswith(".parquet"):
            tick()
        return sink

    def stepping(real):
        return lambda *given, **named: (tick(), real(*given, **named))[1]

    storage.open_to_write, delta.create, delta.commit = opening, stepping(delta.create), stepping(delta.commit)
    try:
        with without_spark(), quietly():
            skillshift.run(project, STAGES)
    except BaseException as error:
        return moments, f"{type(error).__name__}: {error}"
    return moments, None


def start(project, last):
    reading, writing = os.pipe()
    if not (child := os.fork()):
        os.write(writing, json.dumps(run(project, last)).encode())
        os._exit(0)
    os.close(writing)
    return child, reading


def outcome(child, reading):
    with open(reading) as pipe:
        told = json.loads(pipe.read() or "[null, null]")
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), *told


# What is slow to load is loaded once. `deltalake` must not be used before a fork.
checker.start, checker.validate = lambda: None, expectations.validate
quality.check_files(pd.DataFrame({"file": ["a"], "n": [1]}), [quality.between("n", "n", 0, 1, critical=True)], {})
scan_records(np.zeros(1, np.uint8), 44, True, False)
for line in sys.stdin:
    started = [start(*each) for each in json.loads(line)]
    print(json.dumps([outcome(*each) for each in started]), flush=True)
