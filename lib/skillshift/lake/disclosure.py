"""The one rule for all that is meant to leave the lake.

No person's row leaves, and nothing observed that rests on fewer than a minimum of respondents. What does leave keeps
its unweighted counts, for the vetting officer. A table leaves only if its declaration says how.
"""

from collections.abc import Iterator
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from skillshift.errors import SkillshiftError
from skillshift.lake.declaration import Disclosure, Table
from skillshift.lake.snapshot import Snapshot

MIN_RESPONDENTS = 10


def releasable(snapshot: Snapshot, table: Table, minimum: int = MIN_RESPONDENTS) -> Iterator[pa.Table]:
    """A table's rows as they may leave, a piece at a time."""
    rule = table.disclosure
    if rule is None:
        raise SkillshiftError(
            f"The table {table.name} holds input rows or may quote them, so it cannot leave the lake."
        )
    if not set(rule.counts) <= set(snapshot.schema(table).names):  # Without its counts, no row can be vouched for.
        return
    for batch in snapshot.dataset(table).to_batches(batch_readahead=1, fragment_readahead=1):
        yield vetted(pa.table(batch), rule, minimum)


def vetted(rows: pa.Table, rule: Disclosure, minimum: int) -> pa.Table:
    # A split respondent's parts may add up to a hair under a whole number.
    few = {name: pc.less(rows[name], minimum - 1e-6).fill_null(False) for name in (*rule.counts, *rule.blanks)}
    for count, columns in rule.blanks.items():
        for name in (count, *columns):
            rows = rows.set_column(rows.column_names.index(name), name, pc.if_else(few[count], None, rows[name]))
    rows = pa.table(rows.columns, names=rows.column_names)
    return rows.filter(pc.invert(reduce(pc.or_, [few[name] for name in rule.counts]))) if rule.counts else rows


def check_minimum(minimum: int) -> None:
    if minimum < 2:
        raise SkillshiftError("The minimum must be 2 respondents or more: one is a person.")
