import numpy as np
import pytest

import bandwise as bw


def test_unknown_labels_are_challenge_samples(model, make_spectra):
    new = make_spectra("abce", seed=1)
    result = bw.validate(model, new.replace(labels=np.char.upper(new.labels)))
    assert result.accuracy == 1 and result.validation.n_spectra == 36
    assert result.challenge.per_class["class"].tolist() == ["E"]
    assert result.challenge.shares["unknown"] > 0.8
    assert result.independent and not result.seen


def test_training_samples_are_noticed_after_rounding_and_left_out(model, make_spectra):
    new = make_spectra(seed=1, replicates=2)
    new.values[0] = model.spectra.values[0].round(4)
    result = bw.validate(model, new)
    assert result.seen == [new.names[0]]
    assert result.validation.n_spectra == len(new) - 2  # its replicate goes too


def test_the_training_data_is_no_independent_test(model):
    result = bw.validate(model, model.spectra)
    assert not result.independent and len(result.seen) == len(model.spectra)


def test_classes_merged_for_training_are_merged_here(make_spectra):
    model = bw.train(make_spectra("abg"), merge={"ag": ["a", "g"]}, validate=False)
    result = bw.validate(model, make_spectra("bg", seed=1))
    assert result.accuracy == 1 and result.challenge is None


def test_merging_the_models_own_classes_is_refused(make_spectra):
    model = bw.train(make_spectra(), validate=False)
    with pytest.raises(bw.BandwiseError, match="has 'b' among its classes"):
        bw.validate(model, make_spectra(seed=1), merge={"A": ["a", "B"]})
