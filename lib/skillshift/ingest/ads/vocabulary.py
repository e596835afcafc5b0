"""Giving each skill an id that never changes, and a name."""

from collections.abc import Callable, Mapping

from skillshift.names import name_key


def assign_ids(
    mentions: Mapping[str, int], known: Mapping[int, str], clean: Callable[[str], str | None]
) -> tuple[dict[str, int], dict[int, str]]:
    """Each spelling's id (-1 if it is no skill), and each id's commonest spelling.

    New skills are numbered in alphabetical order, so ids do not depend on how the work was split.
    """
    cleaned = {spelling: clean(spelling) for spelling in mentions}
    totals: dict[str, int] = {}
    for spelling, name in cleaned.items():
        if name:
            totals[name] = totals.get(name, 0) + mentions[spelling]
    keys = {name: name_key(name) for name in totals}
    ids = {name_key(name): skill_id for skill_id, name in known.items()}
    for skill_id, key in enumerate(sorted(set(keys.values()).difference(ids)), max(known, default=-1) + 1):
        ids[key] = skill_id
    commonest_last = sorted(totals, key=lambda name: (-totals[name], name), reverse=True)
    names = {**known, **{ids[keys[name]]: name for name in commonest_last}}
    return {spelling: ids[keys[name]] if name else -1 for spelling, name in cleaned.items()}, names
