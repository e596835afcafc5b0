"""The tables that account for what was read."""

from skillshift.lake.declaration import Column, Table

COUNTS = ("read", "kept", "filtered", "duplicates", "rejected")
INPUT = Column("input", "string", "Section of the project file, such as `ads`.")
FILE = Column("file", "string", "The input file, relative to the project file.")

INPUT_FILES = Table(
    "input_files",
    "Each file that was read, with counts that add up: read = kept + filtered + duplicates + rejected.",
    (
        INPUT,
        FILE,
        Column("read", "bigint", "Records read. Where an ad has one row per skill, its rows are one record."),
        Column("kept", "bigint", "Records now in the lake."),
        Column("filtered", "bigint", "Records left out by `keep` or `drop`."),
        Column("duplicates", "bigint", "Records that another copy won over."),
        Column("rejected", "bigint", "Records in `rejected_rows`."),
        Column("checksum", "string", "SHA-256 of the file."),
        Column("stamp", "string", "Size and time of last change, or a table's version."),
        Column("details", "string", "JSON: missing and unreadable values per column, and the conventions found."),
    ),
    key=("input", "file"),
)

REJECTED_ROWS = Table(
    "rejected_rows",
    "Rows that could not be used, and why.",
    (
        INPUT,
        FILE,
        Column("part", "string", "The sheet of a workbook, or the file within a zip.", True),
        Column("row", "bigint", "Row as a spreadsheet would number it; the line, in JSON lines."),
        Column("reason", "string", "What is wrong, with the value."),
    ),
)

INPUT_TERMS = Table(
    "input_terms",
    "How often each file of ads has each spelling of a skill, and each code.",
    (
        FILE,
        Column("kind", "string", "`skills`, `occupation` or `industry`."),
        Column("term", "string", "The spelling or code."),
        Column("mentions", "bigint", "Times it occurs in the file's usable rows."),
    ),
)
