"""Every table of the lake, by name."""

from skillshift.lake.declaration import declared_in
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
    for table in declared_in(module)
}
