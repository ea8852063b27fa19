import numpy as np

from bandwise.library.ranking import Substances, best_first


def test_pooling_agrees_with_its_formula_on_each_substances_three_best():
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.repeat(list("abcde"), [1, 7, 2, 3, 1]))
    scores = rng.uniform(-0.5, 0.99, (20, len(labels))).astype("f4")
    substances = Substances.of(labels)
    for name, pooled in zip(substances.names, substances.scores(scores).T, strict=True):
        distances = np.sort(1 - scores[:, labels == name])[:, :3]
        assert np.allclose(pooled, 1 - np.sum(distances**-6.0, axis=1) ** (-1 / 6), atol=1e-5)


def test_an_exact_copy_beats_any_number_of_close_references():
    substances = Substances.of(np.array(["many"] * 500 + ["one"]))
    scores = substances.scores(np.array([[0.99] * 500 + [1.0]], dtype="f4"))
    assert substances.names[scores.argmax()] == "one"


def test_best_first_agrees_with_a_whole_sort():
    scores = np.random.default_rng(0).random((9, 30))
    assert np.array_equal(best_first(scores, 4), np.argsort(-scores)[:, :4])
