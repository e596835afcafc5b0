"""The stage `automation`."""


def plan(project, lake, engine, options):
    return None
