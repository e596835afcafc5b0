"""The page in headless Chromium, as a reader uses it."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import skillshift
from skillshift.explorer.catalogue import VIEWS

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]  # fmt: skip


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


class Reader:
    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.evaluate("new Promise(requestAnimationFrame).then(() => new Promise(setTimeout))")
        self.page.wait_for_selector("main > [aria-busy=false]:not([hidden])")

    def open(self, file, place=""):
        self.page.goto(f"{file.as_uri()}#{place}")
        self.settle()

    def card(self, name):
        return self.page.locator(f"#figure-{name}")

    def subject(self, name):
        return self.card(name).locator(".subject").inner_text()

    def drawn(self, name):
        return self.card(name).locator("svg text").all_text_contents()

    def search(self, words):
        self.page.locator("input:visible").fill(words)
        self.page.keyboard.press("Enter")
        self.settle()

    def choose(self, name, menu, option):
        self.card(name).get_by_role("combobox", name=menu, exact=True).select_option(label=option)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as event:
            self.card(name).get_by_role("button", name="Download CSV").click()
        text = Path(event.value.path()).read_text("utf-8-sig")
        return event.value.suggested_filename, pd.read_csv(io.StringIO(text), dtype={"source": str, "target": str})


@pytest.fixture
def reader(browser):
    """Every test also fails on a console message, a dialog, or a request for anything but the file."""
    with browser.new_context(viewport={"width": 1280, "height": 800}, offline=True) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(20_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        yield Reader(page)
    assert not faults


@pytest.mark.parametrize("width", [1280, 360])
def test_every_view_draws_within_the_window(reader, explorer, width):
    page = reader.page
    page.set_viewport_size({"width": width, "height": 800})
    reader.open(explorer)
    for view in VIEWS:
        page.get_by_role("link", name=view.name).click()
        reader.settle()
        assert page.get_by_text("Synthetic data.").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for part in (part for part in view.parts if part.name != "rejections"):
            assert reader.card(part.name).locator(".holder").locator("svg path, td, dd").count(), part.name
            assert "NaN" not in reader.card(part.name).locator(".holder").inner_html(), part.name


def test_search_filter_choose_and_download(reader, explorer, demo):
    reader.open(explorer)
    reader.search("clean")
    assert reader.subject("occupation") == "Cleaner"
    reader.choose("moves", "Pay", "10% more")
    reader.choose("moves", "Essential", "True")
    expected = skillshift.recommend("Cleaner", lake=demo, min_salary_change=0.1, tags={"essential": True})
    assert [text for text in reader.drawn("moves") if text in set(expected["title"])] == list(expected["title"])
    name, rows = reader.download("moves")
    assert name == "synthetic-moves.csv"
    assert rows["synthetic"].all()
    assert list(rows["target"]) == list(expected["occupation"])
    assert list(rows["probability"]) == pytest.approx(list(expected["probability"]), rel=1e-5)

    first, second = expected["title"][:2]
    assert reader.subject("skills_to_learn") == f"From Cleaner to {first}"
    reader.card("moves").locator("svg").get_by_text(second, exact=True).click()
    reader.settle()
    assert reader.subject("skills_to_learn") == f"From Cleaner to {second}"
    skills = list(skillshift.gap("Cleaner", second, lake=demo)["skill"])
    assert list(reader.download("skills_to_learn")[1]["skill"]) == skills
    assert f"1.  {skills[0]}" in reader.drawn("skills_to_learn")

    reader.choose("moves", "Essential", "False")
    reader.choose("moves", "Essential", "Any")
    assert reader.subject("skills_to_learn") != f"From Cleaner to {second}"
    reader.choose("skills_to_learn", "Move to", second)
    assert reader.subject("skills_to_learn") == f"From Cleaner to {second}"

    reader.page.reload()
    reader.settle()
    assert reader.subject("skills_to_learn") == f"From Cleaner to {second}"
    for _ in range(2):
        reader.page.go_back()
    reader.settle()
    assert reader.subject("occupation") != "Cleaner"


def test_a_choice_shows_what_python_shows(reader, explorer, demo):
    reader.open(explorer, "mobility")
    reader.choose("race_by_sample", "Workers", "Stayers included")
    reader.choose("race_by_sample", "Split", "New credential")
    assert "New credential: true" in reader.drawn("race_by_sample")
    expected = skillshift.figure("race_by_sample", lake=demo, workers="Stayers included", split="New credential").data
    shown = reader.download("race_by_sample")[1].drop(columns="synthetic")
    pd.testing.assert_frame_equal(shown, expected, rtol=1e-5, check_dtype=False)

    reader.open(explorer, "occupations")
    reader.choose("occupation_map", "Colour by", "Pay")
    assert "Pay, as a percentile" in reader.drawn("occupation_map")
    reader.open(explorer, "skills")
    reader.search("PYTHON")
    assert set(skillshift.similar("Python", lake=demo)["skill"]) <= set(reader.drawn("nearest_skills"))
    reader.search("no such skill")
    assert reader.page.get_by_text("Nothing has that name").is_visible()


def test_the_keyboard_alone_will_do(reader, explorer, demo):
    page, keys = reader.page, reader.page.keyboard

    def tab_to(target):
        for _ in range(40):
            keys.press("Tab")
            if target.evaluate("(element) => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {target}")

    def press(*names):
        for name in names:
            keys.press(name)
        reader.settle()

    reader.open(explorer)
    tab_to(page.locator("input:visible"))
    keys.type("driver")
    second = page.get_by_role("listbox").get_by_role("option").nth(1).evaluate("(item) => item.firstChild.data")
    press("ArrowDown", "Enter")
    assert reader.subject("occupation") == second
    tab_to(reader.card("moves").get_by_label("Pay"))
    press("ArrowDown")
    tab_to(reader.card("skills_to_learn").get_by_label("Move to"))
    press("ArrowDown")
    target = skillshift.recommend(second, lake=demo, min_salary_change=0)["title"][1]
    assert reader.subject("skills_to_learn") == f"From {second} to {target}"
    tab_to(reader.card("skills_to_learn").get_by_role("button", name="Table"))
    press("Enter")
    listed = reader.card("skills_to_learn").locator("td:nth-child(2)").all_text_contents()
    assert listed == list(skillshift.gap(second, target, lake=demo)["skill"])
    tab_to(reader.card("skills_to_learn").get_by_role("button", name="Download CSV"))
    with page.expect_download():
        keys.press("Enter")
    tab_to(page.get_by_role("link", name="Trust"))
    press("Enter")
    assert reader.card("inputs").is_visible()


def test_names_that_look_like_code_stay_text(reader, awkward):
    page, titles = reader.page, awkward.titles
    for view in reversed(VIEWS):
        reader.open(awkward.file, view.name.lower())
    assert page.title() == page.locator(".name").inner_text() == "<i>$rows</i>"
    assert not page.get_by_text("Synthetic data.").count()
    reader.search("cafe")
    assert reader.subject("moves") == f"From {titles['21']}"
    reader.card("moves").locator("svg").get_by_text(titles["11"]).hover()
    assert titles["11"] in page.locator("#vg-tooltip-element").inner_text()
    reader.card("moves").get_by_role("button", name="Table").click()
    assert titles["11"] in reader.card("moves").locator("td").all_text_contents()
    assert not page.locator("img, b, i, svg[onload]").count()

    name, rows = reader.download("moves")
    assert name == "moves.csv"
    assert set(rows["target_title"]) == {titles["11"], f"'{titles['12']}", titles["22"], titles["31"]}
    assert rows["salary_change"].min() < 0
    reader.choose("moves", "Kind", "=x")
    assert set(reader.download("moves")[1]["target"]) == {"12", "22"}
    reader.choose("moves", "Pay", "25% more")
    assert "Nothing here meets these conditions" in reader.card("moves").inner_text()
    reader.search("lighthouse")
    assert "Moves are withheld" in reader.card("moves").inner_text()

    reader.open(awkward.file, "skills")
    reader.search("__proto__")
    assert reader.subject("nearest_skills") == "To __proto__"
    assert "+SUM(A1)" in reader.drawn("nearest_skills")


def test_the_page_forbids_the_network_and_other_scripts(browser, explorer):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(explorer.as_uri())
        broken = page.evaluate(
            """() => new Promise((done) => {
                const seen = [];
                document.addEventListener("securitypolicyviolation", (event) => seen.push(event.effectiveDirective) > 1 && done(seen));
                fetch("data:,x").catch(() => {});
                document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
            })"""
        )
        assert sorted(broken) == ["connect-src", "script-src-elem"]
        assert page.title() != "ran"
