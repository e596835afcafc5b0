"""What the matchers know of English. The lists in english.toml are model-written."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def words(name: str) -> tuple[str, ...]:
    """One of the lists. In the file, spaces part words and commas part phrases."""
    text: str = tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))[name]
    return tuple(each.strip() for each in text.split("," if name == "boilerplate" else None))
