"""The `[maps]` section."""

from skillshift.settings.section import Section


class Maps(Section):
    pass
