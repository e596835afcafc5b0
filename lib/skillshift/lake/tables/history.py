"""The tables that only grow: they record every run, whether or not it finished."""

from skillshift.lake.declaration import Column, Table

RUN_ID = Column("run_id", "int", "Number of the run; `--run` reads the lake as that run left it.")

RUNS = Table(
    "runs",
    "One row per run of a stage. Readers see the table versions that finished runs wrote.",
    (
        RUN_ID,
        Column("stage", "string", "The stage, or `compact`."),
        Column("status", "string", "`finished` or `failed`."),
        Column("started", "timestamp", "When it began."),
        Column("seconds", "double", "How long it took."),
        Column("message", "string", "What it did, or why it failed."),
        Column("settings", "string", "JSON: the settings that shaped the result."),
        Column("versions_read", "string", "JSON: Delta version of each table of other stages that it depends on."),
        Column("versions_written", "string", "JSON: Delta version of each of the stage's tables."),
        Column("state", "string", "JSON: what the next run needs in order to tell what is out of date."),
        Column("synthetic", "boolean", "Whether the project declares its data synthetic."),
        Column("skillshift_version", "string", "The release that ran."),
        Column("lake_format", "int", "Version of the lake's format."),
    ),
    key=("run_id",),
)

QUALITY_CHECKS = Table(
    "quality_checks",
    "Result of each Great Expectations check in each run of `ingest`.",
    (
        RUN_ID,
        Column("input", "string", "Section of the project file."),
        Column("name", "string", "What was checked."),
        Column("expectation", "string", "The expectation's type."),
        Column("severity", "string", "A failed `critical` check stops the write; a `warning` does not."),
        Column("success", "boolean", "Whether it passed."),
        Column("observed", "string", "What was found."),
    ),
)
