"""The `[adoption]` section."""

from skillshift.settings.section import Section


class Adoption(Section):
    pass
