"""The manual's examples run as printed, and it agrees with the product and with itself."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from typer.main import get_command

import bandwise as bw
from bandwise.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "".join(page.read_text(encoding="utf-8") for page in PAGES)


def blocks(page, language):
    fenced = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"))
    return [code for marked, code in fenced if marked == language]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") and page.stem != "tutorial"],
    ids=lambda page: page.name,
)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})


def test_the_tutorial(run):
    page = ROOT / "docs" / "tutorial.md"
    for line in "".join(blocks(page, "")).splitlines():
        assert run(*shlex.split(line)[1:]).exit_code == int(" identify " in line), line
    verdicts = pd.read_excel("study/verdicts.xlsx", engine="calamine")["verdict"].tolist()
    assert verdicts[-2:] == ["unknown", "unusable"] and "identified" in verdicts
    exec(*blocks(page, "python"), {})


def test_every_option_is_in_the_manual():
    for command in get_command(app).commands.values():
        for option in command.params:
            names = [*option.opts, *option.secondary_opts]
            assert not names[0].startswith("-") or any(name in MANUAL for name in names), names


def test_every_public_name_is_in_the_manual():
    assert [name for name in bw.__all__ if not re.search(rf"\b{name}\b", MANUAL)] == []


def test_example_commands_use_options_that_exist():
    commands = get_command(app).commands
    examples = re.findall(r"(?m)(?:^|`)bandwise ([a-z]+)([^`\n]*)", MANUAL)
    assert examples
    for name, arguments in examples:
        known = {flag for each in commands[name].params for flag in each.opts + each.secondary_opts}
        assert set(re.findall(r" (--?[a-z][a-z-]*)", arguments)) <= known, (name, arguments)


def test_the_readme_gives_only_measured_figures():
    def figures(page):
        return set(re.findall(r"[\d.]+(?:%| s\b)", page.read_text(encoding="utf-8")))

    assert set() < figures(ROOT / "README.md") <= figures(ROOT / "docs" / "benchmarks.md")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
