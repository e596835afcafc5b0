"""How the work of reading ads is cut up."""

# Up to these sizes, the driver has finished before Spark could have handed the work out.
SMALL_FILES = 16 << 20
SMALL_CHECKSUMS = 2 << 30
SMALL_ROWS = 500_000
SMALL_SEARCH = 20_000_000
SMALL_TEXT = 1 << 20

PART_ROWS = 1_000_000
PIECE_BYTES = 48 << 20
TASK_BYTES = 64 << 20
TASK_KEYS = 5_000_000
TASK_TITLES = 50_000
TASK_TEXT = 256 << 10
"""What the semantic matcher gets through in about a minute."""
