"""Models saved in a released format keep their answers.

Run this file to add the models that the current format's folder lacks. It replaces none.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bandwise as bw
from bandwise.catalog import METHODS
from bandwise.io.writing import as_table, write_table
from bandwise.model.model import from_bytes
from bandwise.model.storage import FORMAT_VERSION

HERE = Path(__file__).parent

# Between them, every kind of part that a file can hold.
RECIPES = {
    "ensemble": {"challenge": True, "permutations": 2, "ranges": "550:1800,2700:3600"},
    "ssae": {"settings": {"hidden_layer_sizes": [16, 3]}, "select": "ssae-gb:12"},
    "kl": {"preprocess": "msc,d1:5,center"},
    "simca": {"preprocess": "baseline,norm"},
    "lssvm": {"select": "cars:20"},
    "svm": {"preprocess": "autoscale", "select": "forward:10"},
    "knn": {"select": "pca-loading:15"},
    "plsda": {"select": "even:30"},
}


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize(
    "path", sorted(HERE.glob("format_*/*.bwm")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_a_released_model_opens_whole(path, saved_again):
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    model = bw.load(path)
    if saved_again:
        model = from_bytes(model.to_bytes(), "again.bwm")
    new = bw.read(path.with_name("simulated.csv"))
    answers = model.identify(new)
    saved = pd.DataFrame(expected["answers"])
    saved["probability"] = saved["probability"].mask(saved["verdict"] == "unknown")
    pd.testing.assert_frame_equal(answers[list(saved)], saved, atol=1e-4)
    chain = model.identifier.chain
    values = model.intake.admit(new).values
    features = chain.features.transform_needed(values)
    labels = chain.classifier.predict(features)
    most_probable = chain.classifier.predict_proba(features).argmax(axis=1)
    assert np.array_equal(chain.classifier.classes_[most_probable], labels)
    assert model.validation.accuracy == expected["accuracy"]
    assert model.validation.shares.items() >= expected["shares"].items()
    assert model.accuracy_name in model._repr_html_()


def test_a_model_of_format_1_says_what_it_lacks():
    model = bw.load(HERE / "format_1" / "ensemble.bwm")
    answers = model.identify(bw.read(HERE / "format_1" / "simulated.csv"))
    assert any("does not look for blends" in note for note in answers.attrs["notes"])
    with pytest.raises(bw.BandwiseError, match="Train it again"):
        _ = model.blend_limits


def new_model(name):
    spectra = bw.simulate_orchids(24, 80, n_classes=3)
    if name == "one-class":
        return bw.train(bw.simulate_orchids(24, 80, n_classes=1))
    if name == "updated":
        local = bw.simulate_orchids(12, 80, seed=2, n_classes=3)
        return bw.update(bw.train(spectra), local.replace(values=1.5 * local.values))
    return bw.train(spectra, name, **RECIPES.get(name, {}))


def write_current_format():
    folder = HERE / f"format_{FORMAT_VERSION}"
    folder.mkdir(exist_ok=True)
    table = folder / "simulated.csv"
    if not table.exists():
        new = bw.simulate_orchids(8, 80, seed=1, n_classes=4)
        values = np.vstack([new.values, new.values[[0, 2]].mean(axis=0)]).round(5)
        write_table(as_table(bw.Spectra(values, new.axis, new.unit, new.kind)), table)
    for name in [*METHODS, "one-class", "updated"]:
        path = folder / f"{name}.bwm"
        if path.exists():
            continue
        model = new_model(name)
        model.save(path)
        answers = model.identify(bw.read(table))
        columns = ["verdict", "label", "probability", "strangeness", "mixed_share"]
        expected = {
            "answers": answers[columns].to_dict("list"),
            "accuracy": model.validation.accuracy,
            "shares": model.validation.shares,
        }
        path.with_suffix(".json").write_text(json.dumps(expected) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_current_format()
