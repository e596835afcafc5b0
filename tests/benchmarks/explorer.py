"""How long the explorer takes to write and to open, and how large it is.

usage: python tests/benchmarks/explorer.py LAKE
"""

import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from measure import measure
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]  # fmt: skip
VIEWS = ("skills", "technology", "mobility", "automation", "trust")


def visit(page, file):
    """Seconds for each step of a visit, until every chart of the view is drawn."""

    def timed(act, selector):
        start = time.perf_counter()
        act()
        page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector)
        return time.perf_counter() - start

    yield "open", timed(lambda: page.goto(file.as_uri()), "main > [aria-busy=false]")
    for view in VIEWS:
        yield view, timed(page.locator(f"nav [href^='#{view}']").click, f"#view-{view}[aria-busy=false]")


def main(lake):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file, seconds = Path(folder, "explorer.html"), defaultdict(list)
        built = measure(sys.executable, "-m", "skillshift", "explore", "--lake", lake, "--out", file)
        print(f"write: {built.seconds:.1f} s, {built.peak_gb:.1f} GB of memory, {file.stat().st_size / 1e6:.1f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        for _ in range(3):
            with browser.new_context(viewport={"width": 1360, "height": 850}, offline=True) as context:
                for step, taken in visit(context.new_page(), file):
                    seconds[step].append(taken)
        for step, each in seconds.items():
            print(f"{step}: median {statistics.median(each):.2f} s, slowest {max(each):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
