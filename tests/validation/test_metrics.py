import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from bandwise.validation.metrics import Performance


def performance(labels, predicted, groups=None, rows=None):
    rows = np.arange(len(labels)) if rows is None else np.array(rows)
    groups = rows if groups is None else groups
    return Performance(rows, rows.astype(str), groups, np.array([*labels]), np.array([*predicted]))


def test_agrees_with_scikit_learn():
    labels, predicted = np.random.default_rng(0).choice([*"abcd"], (2, 200))
    result = performance(labels, predicted)
    precision, recall, *_ = metrics.precision_recall_fscore_support(labels, predicted)
    true_negatives, false_positives = metrics.multilabel_confusion_matrix(labels, predicted)[:, 0].T
    assert np.array_equal(result.confusion, metrics.confusion_matrix(labels, predicted))
    assert np.allclose(result.per_class[["precision", "sensitivity"]].T, [precision, recall])
    assert np.allclose(
        result.per_class["specificity"], true_negatives / (true_negatives + false_positives)
    )
    assert result.balanced_accuracy == pytest.approx(recall.mean())


@pytest.mark.parametrize("replicates", [1, 10])
def test_the_interval_counts_groups(replicates):
    labels, predicted, groups = (
        np.repeat([*column], replicates) for column in ("aaaaabbbbb", "aaaabbbbbb", range(10))
    )
    expected = binomtest(9, 10).proportion_ci(method="wilson")
    assert performance(labels, predicted, groups).interval == pytest.approx(expected)


def test_missed_classes_are_those_found_less_than_half_of_the_time():
    assert performance("aaabbbccd", "abbbbbcze").missed_classes == ["d", "a"]


def test_repeats_name_a_misclassified_spectrum_once():
    result = performance("ababab", "cbcbbb", rows=[0, 1] * 3)
    (wrong,) = result.to_json()["misclassified"]
    assert (wrong["name"], wrong["predicted"], wrong["times_wrong"]) == ("0", "c", 3)
    assert result.n_spectra == 2
