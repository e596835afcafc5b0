"""What the docs show is true."""

import re
import runpy
import shlex

import pytest

import skillshift
from skillshift.cli import main
from skillshift.project import Project, load_project
from skillshift.settings.section import Section
from workshop import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)]


def test_the_table_reference_is_current():
    assert (ROOT / "docs/tables.md").read_text() == runpy.run_path(ROOT / "docs/write_tables.py")["page"]()


def test_every_setting_is_described():
    def keys(model):
        return {field.alias or name for name, field in model.model_fields.items()}

    def sections(model):
        return [each for child in model.__subclasses__() for each in (child, *sections(child))]

    text = "".join(page.read_text() for page in PAGES)
    assert Project in sections(Section)
    assert not {key for model in sections(Section) for key in keys(model) if not re.search(rf"\b{key}\b", text)}


def test_project_files_are_valid(tmp_path):
    for text in [*blocks("toml"), *(file.read_text() for file in (ROOT / "conf").glob("*.toml"))]:
        (tmp_path / "project.toml").write_text(text)
        assert load_project(tmp_path / "project.toml").model_fields_set


@pytest.mark.parametrize("query", blocks("sql"))
def test_queries(demo, query, request):
    if query.startswith("-- Spark SQL"):
        assert request.getfixturevalue("spark").sql(query.replace("/data/lake", demo.as_posix())).collect()
    else:
        assert len(skillshift.sql(query, lake=demo))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", file.read_text()) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
            anchor
        )


def test_commands_and_python(demo, monkeypatch, capsys):
    monkeypatch.chdir(demo.parent)  # The last --lake counts, so the README's own is overridden.
    lines = [line for block in blocks("sh") for line in block.splitlines() if line.startswith("skillshift ")]
    assert lines
    for line in lines:
        assert main([*shlex.split(line, comments=True)[1:], "--lake", "lake"]) == 0, line
        assert capsys.readouterr().out.count("\n") > 2, line
    for program in blocks("python"):
        exec(program, {})


@pytest.mark.parametrize("file", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda file: file.stem)
def test_notebooks(demo, file, monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.setenv("SKILLSHIFT_LAKE", str(demo))
    notebook = nbclient.execute(nbformat.read(file, 4))
    assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")
