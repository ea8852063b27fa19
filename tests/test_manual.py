"""The manual's examples run as printed."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from typer.main import get_command

from bandwise.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for command in get_command(app).commands.values():
        for option in command.params:
            names = [*option.opts, *option.secondary_opts]
            assert not names[0].startswith("-") or any(name in manual for name in names), names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
