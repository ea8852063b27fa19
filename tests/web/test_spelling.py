from bandwise.errors import Option
from bandwise.web.spelling import as_field, as_query_parameter


def test_an_option_is_spelled_as_its_field():
    assert as_field(Option("unit", "nm"), "identify") == '"nm" in the field "Axis unit"'
    assert as_field(Option("unit"), "library") == 'the library\'s field "Axis unit"'
    assert as_field(Option("ranges"), "verify") == 'the field "Range" of the page "Train"'


def test_a_lab_system_is_told_the_query_parameter_if_there_is_one():
    assert as_query_parameter(Option("sheet", "A&B")) == "?sheet=A%26B"
    assert "command line" in as_query_parameter(Option("exclude"))
