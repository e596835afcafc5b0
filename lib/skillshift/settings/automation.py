"""The `[automation]` section."""

from skillshift.settings.section import Section


class Automation(Section):
    pass
