"""What was read, and how it was checked.

These tables cannot leave the lake, because they name files and quote values. Only counts and verdicts are taken here.
"""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.explorer.figure import Figure, part
from skillshift.explorer.sources import Sources, some
from skillshift.lake.tables import ALL
from skillshift.lake.tables.history import QUALITY_CHECKS
from skillshift.lake.tables.inputs import COUNTS, INPUT_FILES, REJECTED_ROWS
from skillshift.lake.tables.reference import CODE_MATCHES

NEEDS = "`skillshift run` fills this when it reads the project's inputs."


@part("What was read, kept and rejected", NEEDS)
def inputs(sources: Sources) -> Figure:
    files = some(sources.snapshot.frame(INPUT_FILES, ["input", *COUNTS])).assign(files=1)
    return Figure(
        files.groupby("input")[["files", *COUNTS]].sum().sort_values("read", ascending=False).reset_index(),
        "Every record that was read is kept, filtered out by the project, a duplicate, or rejected as unusable.",
    )


@part("Why rows were rejected", "No row was rejected.")
def rejections(sources: Sources) -> Figure:
    rows = sources.snapshot.read(REJECTED_ROWS, ["input", "reason"])
    # A reason begins with a column's name and goes on to quote the value. Only a name that skillshift knows is kept.
    known = pa.array(sorted({"skills", *(column.name for table in ALL.values() for column in table.columns)}))
    word = pc.replace_substring_regex(rows["reason"], r"(?s) .*", "")
    fault = pc.if_else(pc.ends_with(rows["reason"], " is missing"), "is missing", "is not usable")
    reason = pc.if_else(pc.is_in(word, known), pc.binary_join_element_wise(word, fault, " "), "the row is not usable")
    counts = pa.table({"input": rows["input"], "reason": reason}).to_pandas().value_counts().reset_index(name="rows")
    return Figure(some(counts), "Rejected rows by cause. The rows themselves stay in the lake, in `rejected_rows`.")


@part("Quality checks", NEEDS)
def quality_checks(sources: Sources) -> Figure:
    snapshot = sources.snapshot
    rows = snapshot.frame(QUALITY_CHECKS, ["run_id", "input", "name", "severity", "success"])
    last = snapshot.latest["ingest"].run_id if "ingest" in snapshot.latest else 0
    rows = rows[
        rows["run_id"].isin([run.run_id for run in snapshot.runs if run.status == "finished" and run.run_id <= last])
    ]
    rows = some(rows[rows["run_id"] == rows.groupby("input")["run_id"].transform("max")])
    checks = rows.groupby(["success", "name"])["input"].agg(lambda each: ", ".join(sorted(set(each)))).reset_index()
    result = checks["success"].map({True: "Passed", False: "Failed"})
    return Figure(
        pd.DataFrame({"result": result, "check": checks["name"], "inputs": checks["input"]}),
        "Each input's latest checks, with failures first. A failure here is a warning: a critical one stops the run.",
        layout="wide",
    )


@part("How well the inputs' codes match", "Two inputs that name occupations, or a crosswalk, would fill this.")
def code_matches(sources: Sources) -> Figure:
    return Figure(
        some(sources.snapshot.frame(CODE_MATCHES, ["input", "against", "unmatched_share"])),
        "The share of each input whose occupation code was not found in another. Lower is better.",
    )


@part("When each result was made", NEEDS)
def stages(sources: Sources) -> Figure:
    outdated = sources.snapshot.outdated()
    rows = [
        (
            run.stage,
            run.run_id,
            f"{run.started:%Y-%m-%d %H:%M} UTC",
            "Out of date" if run.stage in outdated else "Current",
        )
        for run in sources.snapshot.latest.values()
    ]
    return Figure(
        some(pd.DataFrame(rows, columns=["stage", "run", "started", "result"])),
        "A result is out of date if its inputs changed after it was made.",
    )
