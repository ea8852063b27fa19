import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandwise import BandwiseError, Spectra
from bandwise.spectra.spectra import is_flat

VALUES = np.arange(12.0).reshape(4, 3)


@given(st.permutations(range(6)))
def test_the_order_of_the_axis_never_matters(order):
    values = np.arange(12.0).reshape(2, 6)
    spectra = Spectra(values[:, order], axis=order)
    assert (spectra.axis.tolist(), spectra.values.tolist()) == (list(range(6)), values.tolist())


def test_values_in_order_are_not_copied():
    spectra = Spectra(VALUES)
    assert spectra.values is VALUES and np.shares_memory(spectra[1:3].values, VALUES)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"values": [[1, 2], [3]]}, "rows of one length"),
        ({"values": [["a", "b"]]}, "must be numbers"),
        ({"values": np.ones((0, 3))}, "shape"),
        ({"values": [[1, 2], [3, np.nan]], "axis": [400, 402]}, "'row 2' has nan at 402"),
        ({"axis": [1, 2]}, "axis has 2 values and each spectrum 3"),
        ({"axis": [1, 2, np.nan]}, "missing value"),
        ({"labels": ["a"]}, "4 spectra but 1 labels"),
        ({"unit": "Hz"}, "not a unit"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(BandwiseError, match=message):
        Spectra(**{"values": VALUES} | arguments)


def test_pandas_supplies_the_axis_the_names_and_blank_labels():
    frame = pd.DataFrame(VALUES, columns=["400", "402.5", "404"], index=list("abcd"))
    spectra = Spectra(frame, labels=pd.Series([1, 2, None, 1]), groups=["x", None, np.nan, "nan"])
    assert (spectra.axis.tolist(), spectra.names.tolist()) == ([400, 402.5, 404], list("abcd"))
    assert spectra.labels.tolist() == ["1", "2", "", "1"]
    assert spectra.groups.tolist() == ["x", "", "", "nan"]


def test_percentages_become_fractions():
    assert Spectra([[50, 100]], kind="Transmittance").values.tolist() == [[0.5, 1]]
    assert Spectra([[0.5, 1.02]], kind="reflectance").values.tolist() == [[0.5, 1.02]]


def test_rows_keep_what_is_known_of_them():
    spectra = Spectra(VALUES, [400, 402, 404], "nm", labels=list("aabb"), metadata={"n": range(4)})
    chosen = spectra[spectra.labels == "b"]
    assert (chosen.names.tolist(), chosen.metadata["n"].tolist()) == (
        ["row 3", "row 4"],
        ["2", "3"],
    )
    assert (
        repr(chosen) == "<Spectra: 2 spectra x 3 points, 400 to 404 nm, kind not stated, 1 class>"
    )


def test_averaging_never_mixes_classes():
    averaged = Spectra(VALUES, labels=list("aaab"), groups=list("xxyy")).averaged()
    assert averaged.values[:, 0].tolist() == [1.5, 6, 9]
    assert (averaged.labels.tolist(), averaged.groups.tolist()) == (list("aab"), list("xyy"))


def test_flatness_does_not_depend_on_scale():
    values = np.array([[0, 0], [5, 5], [0.3, 0.1 + 0.2], [1e-12, 2e-12], [1e4, 1e4 + 1]])
    assert is_flat(values).tolist() == [True, True, True, False, False]
