import numpy as np

import bandwise as bw
from bandwise.linalg.kernels import squared_distances
from bandwise.linalg.ridge import kernel_ridge


def test_the_closed_form_equals_members_fitted_without_the_class(make_spectra):
    spectra = make_spectra()
    _, y = np.unique(spectra.labels, return_inverse=True)
    ensemble = bw.EnsembleClassifier().fit(spectra.values, y)
    outputs = ensemble.outputs_without_own_class(spectra.values, y)
    for member, found in zip(ensemble.members_, outputs, strict=True):
        scaled = member.scaling(member.view.of(spectra.values, [0]))
        kernel = member.kernel(squared_distances(scaled, scaled[y > 0]))
        refit = kernel_ridge(kernel[y > 0], np.eye(3)[y[y > 0]], member.kernel.penalty, [])
        assert np.allclose(found[y == 0], kernel[y == 0] @ refit.dual + refit.bias, atol=1e-4)


def test_the_estimate_agrees_with_real_refits(make_spectra):
    spectra = make_spectra("abcdg", samples=25)  # a and g share their band
    estimate, real = (
        bw.train(spectra, challenge=refit, validate=False).challenge for refit in (False, True)
    )
    assert estimate.estimated and not real.estimated
    estimate, real = (each.per_class.set_index("class") for each in (estimate, real))
    assert estimate.loc["g", "passes_as"] == real.loc["g", "passes_as"] == "a"
    assert np.allclose(estimate["identified"], real["identified"], atol=0.25)
