"""The stage `adoption`."""


def plan(project, lake, engine, options):
    return None
