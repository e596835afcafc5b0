import base64
import gzip
import json
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import skillshift
from workshop import Workshop, ad, without_spark

TITLES = {
    "11": "</script><img src=x onerror=alert(1)>",
    "12": '=HYPERLINK("x"), $title {source} \\',
    "21": "Café & <b>bar</b> staff<!--",
    "22": "constructor",
    "31": "Lighthouse keeper",
}
SKILLS = [
    "__proto__",
    "+SUM(A1)",
    "<svg onload=alert(1)>",
    "datum.x']",
    "Machine Learning",
    "日本語",
    "Rowing",
    "Knots",
]
_PROJECT = """
[ads]
path = "{folder}/SECRET-ads.jsonl"

[[ads.checks]]
expectation = "expect_column_values_to_be_in_set"
column = "employer"
value_set = ["nobody"]
severity = "warning"

[occupations]
path = "occupations.csv"

[moves]
path = "moves.csv"

[transitions]
folds = 2
repeats = 1

[mobility]
bootstrap = 0
"""


@pytest.fixture(scope="session")
def explorer(demo, tmp_path_factory):
    return skillshift.explore(tmp_path_factory.mktemp("explorer") / "demo.html", lake=demo)


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """A lake whose names look like code. All that must stay in it says SECRET, and only 3 people leave occupation 31."""
    shop, random, codes = Workshop(tmp_path_factory.mktemp("awkward")), np.random.default_rng(0), list(TITLES)
    ads = [
        ad(f"SECRET{n}", {SKILLS[(n % 5 + step) % 8] for step in random.integers(0, 4, 3)}, f"{2023 + n % 2}-{n // 2 % 12 + 1:02}-10",
           occupation=codes[n % 5], industry=SKILLS[n % 3], employer="SECRET Ltd", title="SECRET job", salary=30_000 + 1000 * (n % 5))
        for n in range(1200)
    ]  # fmt: skip
    shop.write("SECRET-ads.jsonl", [*ads, ad("bad", SKILLS, "SECRET date")])
    occupations = {"occupation": codes, "title": TITLES.values(), "notes": [f"SECRET {code}" for code in codes]}
    shop.write("occupations.csv", pd.DataFrame(occupations | {"kind": ["<i>", "=x"] * 2 + [None]}).to_csv(index=False))
    pairs = [("11", "12")] * 40 + [("12", "11")] * 30 + [("21", "22")] * 25 + [("22", "21")] * 12 + [("21", "11")] * 10
    pairs += [("11", "21")] * 9 + [("31", "11")] * 3 + [(code, code) for code in codes] * 20
    rows = "".join(f"SECRET{n},{source},{target}\n" for n, (source, target) in enumerate(pairs))
    shop.write("moves.csv", f"person,source,target\n{rows}SECRET,11,\n")
    with without_spark():
        shop.run(_PROJECT.format(folder=shop.folder.as_posix()))
    file = skillshift.explore(shop.folder / "awkward.html", lake=shop.lake, title="<i>$rows</i>")
    return SimpleNamespace(lake=shop.lake, file=file, titles=TITLES, skills=SKILLS)


@pytest.fixture(scope="session")
def embedded():
    """Reads every figure's rows out of a page, drawn or not."""

    def read(file):
        found = {}
        for kind, name, text in re.findall(
            r'type="application/(\w+)" id="rows-(\w+)">(.*?)</script>', file.read_text("utf-8")
        ):
            columns = json.loads(gzip.decompress(base64.b64decode(text)) if kind == "gzip" else text)
            found[name] = pd.DataFrame({
                each["name"]: [[*each["levels"], None][at] for at in each["values"]] if "levels" in each else each["values"]
                for each in columns
            })  # fmt: skip
        return found

    return read
