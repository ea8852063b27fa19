import re

import pytest

from bandwise.errors import Option
from bandwise.web.spelling import FIELDS, as_field, as_query_parameter


@pytest.mark.parametrize(
    ("path", "spelled"), [("/api/identify", "?model="), ("/api/batches", 'the field "Model"')]
)
def test_an_error_comes_in_parts_and_in_the_callers_words(client, path, spelled):
    answer = client.post(path, params={"model": "other.bwm"}).json()
    assert answer["cause"] == "There is no model 'other.bwm'." and answer["source"] is None
    assert spelled in answer["remedy"]
    assert answer["error"] == f"{answer['cause']} {answer['remedy']}"
    assert answer["options"] == [{"name": "model", "value": None}]


def test_the_page_has_every_field_that_a_message_may_name(client):
    labels = re.findall(r"<(?:label|legend)>([^<]+)", client.get("/").text)
    for field in FIELDS.values():
        assert any(label.startswith(field) for label in labels), field


def test_values_and_options_without_a_field():
    assert as_field(Option("unit", "nm")) == '"nm" in the field "Axis unit"'
    assert as_query_parameter(Option("sheet", "A&B")) == "?sheet=A%26B"
    assert "command line" in as_field(Option("exclude"))


def test_the_page_opens_and_focuses_the_field_of_an_error(page, address):
    error = {"error": "Say which.", "options": [{"name": "exclude"}, {"name": "kind"}]}
    page.route("**/api/models", lambda route: route.fulfill(status=400, json=error))
    page.goto(address)
    page.get_by_text("Say which.").wait_for()
    assert page.evaluate("document.activeElement.name") == "kind"
