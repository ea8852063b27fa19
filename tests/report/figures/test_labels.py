from hypothesis import given
from hypothesis import strategies as st

from bandwise.report.figures.labels import short_names, text


@given(st.text("<>&/b; "))
def test_text_never_holds_a_tag(name):
    assert "<" not in text(f"<b>{name}</b>")


@given(st.lists(st.text("ab ", max_size=30), unique=True, max_size=30), st.integers(12, 32))
def test_different_names_stay_different_and_short(middles, longest):
    short = short_names([f"{'x' * 20}{middle}{'y' * 20}" for middle in middles], longest)
    assert len(set(short)) == len(middles)
    assert all(len(name) <= longest + len(" [30]") for name in short)


def test_the_word_that_differs_is_kept():
    kinds = ["high", "low", "medium"]
    names = [
        f"Polyethylene from the north, {kind} density, washed and then dried" for kind in kinds
    ]
    *short, plain = short_names([*names, "Nylon"], 22)
    assert plain == "Nylon"
    assert all(kind in name for kind, name in zip(kinds, short, strict=True))
