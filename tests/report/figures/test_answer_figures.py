"""The figure of an answer shows its reason."""

import re
from dataclasses import replace

import numpy as np
import pytest

import bandwise as bw
from bandwise.report.figures.authenticity_figures import answer_plot
from bandwise.report.figures.known_spectra import known_views
from bandwise.report.rendering import plot_json
from bandwise.workflows.identify import identify
from bandwise.workflows.verify import verify


def figure_of(record, row=0):
    answer = record.answers.iloc[row]
    plot = answer_plot(record.model, answer, record.shapes[row])
    plot_json(plot)
    return answer, plot


def identified(model, spectra):
    return figure_of(identify(model, spectra, keep_shapes=True))


def legend(plot):
    return [trace["name"] for trace in plot["data"] if "xaxis" not in trace]


def traces(plot, name):
    return [trace for trace in plot["data"] if trace.get("name") == name and "xaxis" in trace]


@pytest.mark.parametrize("short_by", [0, 3])
def test_an_unknown_has_its_region_marked(short_by, model, make_spectra):
    spectra = make_spectra("a", samples=1, seed=2)
    spectra.values[0] += 0.2 * np.exp(-(((spectra.axis - 1600) / 15) ** 2))
    answer, plot = identified(model, spectra.at(slice(short_by, None)))
    named = float(re.search(r"higher around (\d+)", answer["reason"])[1])
    region = plot["layout"]["shapes"][0]
    assert 1570 < region["x0"] < named < region["x1"] < 1630
    assert f"Higher around {named:g} cm-1" in legend(plot)
    for own in traces(plot, "This spectrum"):
        assert np.isnan(own["y"]).sum() == short_by


def test_a_small_sharp_difference_shows_in_a_derivative(make_spectra):
    def with_wide_variation(spectra, seed):
        waves = np.cos(np.outer(np.arange(1, 6), np.linspace(0, np.pi, 120)))
        changes = np.random.default_rng(seed).normal(0, 0.04, (len(spectra), 5)) @ waves
        return spectra.replace(values=spectra.values + changes)

    model = bw.train(with_wide_variation(make_spectra(samples=30), 0), validate=False)
    new = make_spectra("a", samples=1, seed=2)
    new.values[0] += 0.05 * np.exp(-(((new.axis - 1600) / 12) ** 2))
    record = identify(model, new, keep_shapes=True)
    answer = record.answers.iloc[0].copy()
    answer["verdict"] = "unknown"
    profiles, shape = model.identifier.profiles, record.shapes[0]
    assert (np.abs(shape - profiles.means[0]) < 2 * profiles.spreads[0]).all()
    assert "in small details" in profiles.differences(new.values, np.array([0]))[0]
    (outside,) = traces(answer_plot(model, answer, shape), "Outside the limit")
    assert abs(np.median(outside["x"]) - 1600) < 25


def test_about_nine_in_ten_new_spectra_are_inside_the_limit(make_spectra):
    model = bw.train(make_spectra(samples=40), validate=False)
    shapes = identify(model, make_spectra("b", samples=200, seed=1), keep_shapes=True).shapes
    inside = [known.excess(known.of(s), 1) <= 1 for known in known_views(model) for s in shapes]
    assert 0.82 < np.mean(inside) < 0.97


def test_a_mixture_and_its_failed_claim_draw_every_class(model, make_spectra):
    pure = make_spectra("ab", samples=1, seed=3)
    blend = pure[0].replace(values=np.array([[0.7, 0.3]]) @ pure.values)
    assert legend(identified(model, blend)[1])[:2] == ["Main: a", "Added: b"]
    _, plot = figure_of(verify(model, blend, "c", keep_shapes=True))
    assert legend(plot)[:3] == ["Main: a", "Added: b", "Claimed: c"]
    _, plot = figure_of(verify(model, pure[0], "c", keep_shapes=True))
    assert legend(plot)[:2] == ["Found: a", "Claimed: c"]
    _, mean, *_ = traces(plot, "Claimed: c")
    assert mean["y"] == pytest.approx(model.identifier.profiles.means[2])


@pytest.mark.parametrize(
    ("reason", "other"),
    [("between 'a' (60%) and 'b' (40%)", "b"), ("like 'a', but it may hold about 9% of 'c'", "c")],
)
def test_an_ambiguous_sample_has_the_classes_of_its_reason(reason, other, model, make_spectra):
    record = identify(model, make_spectra("a", samples=1, seed=3), keep_shapes=True)
    answers = record.answers.assign(verdict="ambiguous", runner_up="b", reason=reason)
    assert legend(figure_of(replace(record, answers=answers))[1])[:2] == ["a", other]


@pytest.mark.parametrize("factor", [0.02, 0])
def test_an_unusable_spectrum_keeps_its_scale(factor, model, make_spectra):
    new = make_spectra("a", samples=1, seed=3)
    answer, plot = identified(model, new.replace(values=factor * new.values))
    assert answer["verdict"] == "unusable"
    assert traces(plot, "This spectrum")[0]["y"] == pytest.approx(factor * new.values[0])
    (usual,) = traces(plot, "Training spectra")
    assert np.nanmax(usual["y"]) == pytest.approx(model.spectra.values.max())


def test_a_spike_in_a_long_spectrum_keeps_its_height(make_spectra):
    model = bw.train(make_spectra(samples=6, points=3000), validate=False)
    new = make_spectra("a", samples=1, points=3000, seed=3)
    new.values[0, 2000] = 9
    answer, plot = identified(model, new)
    assert answer["verdict"] == "unusable" and traces(plot, "This spectrum")[0]["y"].max() == 9


@pytest.mark.parametrize("options", [{"select": "forward:4", "preprocess": "none"}, {}])
@pytest.mark.parametrize("kept", [True, False])
def test_every_verdict_draws_for_few_bands_and_without_training_spectra(
    options, kept, make_spectra
):
    model = bw.train(make_spectra(samples=6), "knn", validate=False, **options)
    if not kept:
        model = replace(model, training=replace(model.training, kept=None))
    new = make_spectra("aad", samples=1, seed=3)
    new.values[0] *= 100
    record = verify(model, new, "b", keep_shapes=True)
    for row in range(3):
        answer, plot = figure_of(record, row)
        assert "This spectrum" in legend(plot)
        plot_json(answer_plot(model, answer, None))
