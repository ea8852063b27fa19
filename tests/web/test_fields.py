import re
from inspect import signature
from pathlib import Path

import pytest

import bandwise as bw
from bandwise.web.fields import FIELDS, TASKS, arguments


def test_every_option_that_a_message_can_name_has_a_field():
    package = Path(bw.__file__).parent
    not_on_the_page = re.compile("^(cli|web)/|^workflows/(compare|select|papers|validate|demo)")
    named = {
        name
        for path in package.rglob("*.py")
        if not not_on_the_page.search(path.relative_to(package).as_posix())
        for name in re.findall(r"""\bOption\(\s*["'](\w+)""", path.read_text(encoding="utf-8"))
    }
    assert {"exclude", "ranges", "sheet", "layout", "claim"} <= named
    # The page takes all cores, and only compare has a split.
    assert named - {"jobs", "split"} <= FIELDS.keys()


def test_training_has_a_field_for_each_option_of_read_and_train():
    options = {*signature(bw.read).parameters, *signature(bw.train).parameters}
    not_choices = {"data", "spectra", "validate", "jobs", "progress"}
    assert options - not_choices == set(TASKS["train"].fields)


def test_each_form_shows_a_labelled_control_for_each_field(server, make_spectra, write_csv):
    files = server.client.post("/files", files=server.form([write_csv(make_spectra())])).json()
    for name in TASKS.keys() - {"watch"}:
        page = server.page(f"/{name.replace('identify', '')}?files={files['id']}")
        for option in TASKS[name].fields:
            assert page.select_one(f"label[for={option}]").text == FIELDS[option].title
            assert len(page.select(f"form #{option}")) == 1
    assert {option for task in TASKS.values() for option in task.fields} == FIELDS.keys()


def test_text_becomes_the_values_that_python_takes():
    typed = {
        "exclude": "leaf 1, top\r\n\n s2 ",
        "merge": "PE = HDPE, LDPE",
        "settings": "d2 = 3\nkernel=rbf",
        "alpha": "0,02",
        "average": "yes",
    }
    assert arguments(typed, FIELDS) == {
        "exclude": ["leaf 1, top", "s2"],
        "merge": {"PE": ["HDPE", "LDPE"]},
        "settings": {"d2": 3, "kernel": "rbf"},
        "alpha": 0.02,
        "average": True,
    }


@pytest.mark.parametrize(("name", "text"), [("merge", "PE"), ("folds", "three")])
def test_text_that_is_not_understood_names_its_field(name, text):
    with pytest.raises(bw.BandwiseError, match=text) as caught:
        arguments({name: text}, [name])
    assert [option.name for option in caught.value.options] == [name]
