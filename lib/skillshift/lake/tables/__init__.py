"""Every table of the lake, by name."""

from skillshift.lake.declaration import Table
from skillshift.lake.tables import (
    adoption,
    ads,
    automation,
    history,
    inputs,
    maps,
    mobility,
    reference,
    scores,
    space,
    transitions,
    work,
)

ALL = {
    table.name: table
    for module in (
        ads,
        space,
        adoption,
        reference,
        work,
        transitions,
        mobility,
        automation,
        maps,
        scores,
        inputs,
        history,
    )
    for table in vars(module).values()
    if isinstance(table, Table)
}
