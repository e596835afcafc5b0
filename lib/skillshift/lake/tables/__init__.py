"""Every table of the lake, by name."""

from skillshift.lake.declaration import Table
from skillshift.lake.tables import ads, history, inputs, mobility, reference, scores, space, transitions

ALL = {
    table.name: table
    for module in (ads, space, reference, transitions, mobility, scores, inputs, history)
    for table in vars(module).values()
    if isinstance(table, Table)
}
