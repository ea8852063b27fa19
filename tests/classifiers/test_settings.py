import numpy as np
import pytest

import bandwise as bw


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        (bw.PLSDAClassifier, "n_components", 0),
        (bw.PLSDAClassifier, "n_components", 2.5),
        (bw.LSSVMClassifier, "n_components", [3, None]),
        (bw.LSSVMClassifier, "gamma", float("nan")),
        (bw.LSSVMClassifier, "sigma2", "wide"),
        (bw.SIMCAClassifier, "n_components", "6,5"),
        (bw.SIMCAClassifier, "alpha", 5),
        (bw.SIMCAClassifier, "rule", "F"),
    ],
)
def test_a_bad_setting_is_named(method, name, value):
    with pytest.raises(bw.BandwiseError, match=f"^{name} is"):
        method(**{name: value}).fit(np.eye(4), [0, 0, 1, 1])
