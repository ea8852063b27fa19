import numpy as np

import bandwise as bw
from bandwise.model.tolerance import widest_copies
from bandwise.workflows.preparation import prepare


def test_classes_that_are_far_apart_bear_another_instrument(make_spectra):
    model = bw.train(make_spectra(samples=20, contrast=3), validate=False)
    new = make_spectra(seed=1, contrast=3)
    ramp = np.linspace(-1, 1, len(new.axis))
    answers = model.identify(new.replace(values=new.values * (4 + ramp) + 0.2 * ramp**2))
    assert (answers["strangeness"] < 1).all() and (answers["label"] == new.labels).all()


def test_classes_that_are_near_each_other_keep_the_usual_tolerance(make_spectra):
    assert not widest_copies(prepare(make_spectra(samples=20, contrast=0.08)), seed=0)
