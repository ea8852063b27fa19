"""Models saved in a released format keep their answers.

Run this file to write the folder for a new format. It refuses to touch an existing one.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bandwise as bw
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
    answers = model.identify(bw.read(path.with_name("simulated.csv")))
    saved = pd.DataFrame(expected["answers"])
    saved["probability"] = saved["probability"].mask(saved["verdict"] == "unknown")
    pd.testing.assert_frame_equal(answers[list(saved)], saved, atol=1e-4)
    assert model.validation.accuracy == expected["accuracy"]
    assert model.validation.shares.items() >= expected["shares"].items()
    assert "Held-out accuracy" in model._repr_html_()


def test_a_model_of_format_1_says_what_it_lacks():
    model = bw.load(HERE / "format_1" / "ensemble.bwm")
    answers = model.identify(bw.read(HERE / "format_1" / "simulated.csv"))
    assert any("does not look for blends" in note for note in answers.attrs["notes"])
    with pytest.raises(bw.BandwiseError, match="Train it again"):
        _ = model.blend_limits


def write_current_format():
    from bandwise.io.writing import as_table, write_table

    folder = HERE / f"format_{FORMAT_VERSION}"
    folder.mkdir()
    new = bw.simulate_orchids(8, 80, seed=1, n_classes=4)
    write_table(
        as_table(new.replace(values=np.round(new.values, 5), groups=None)), folder / "simulated.csv"
    )
    for method, options in RECIPES.items():
        model = bw.train(bw.simulate_orchids(24, 80, n_classes=3), method, **options)
        model.save(folder / f"{method}.bwm")
        answers = model.identify(bw.read(folder / "simulated.csv"))
        expected = {
            "answers": answers[["verdict", "label", "probability", "strangeness"]].to_dict("list"),
            "accuracy": model.validation.accuracy,
            "shares": model.validation.shares,
        }
        (folder / f"{method}.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_current_format()
