"""The one exception that users are meant to see."""


class SkillshiftError(Exception):
    """A fault in the user's input, settings or machine. The message names the cause and, if known, the cure."""
