"""The stage `maps`."""


def plan(project, lake, engine, options):
    return None
