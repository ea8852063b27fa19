import hashlib
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandwise as bw
from bandwise import limits
from bandwise.model.model import from_bytes
from bandwise.model.storage import archive


def rewritten(model, member, change):
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(model.to_bytes())) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return content.getvalue()


def with_new_digest(content):
    return archive.pack(archive.unpack(content, "m.bwm")[0])


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("model.json", lambda text: text.replace(b'"a"', b'"A"')),
        ("model.json", lambda text: text.replace(b"content_sha256", b"other")),
        ("arrays/0.npy", lambda array: array[:-8] + np.float64(1800.001).tobytes()),
    ],
)
def test_an_edited_model_is_refused(model, member, change):
    with pytest.raises(bw.BandwiseError, match=r"m\.bwm: was edited"):
        from_bytes(rewritten(model, member, change), "m.bwm")


def test_another_layout_of_the_same_content_opens(model):
    indented = rewritten(model, "model.json", lambda text: json.dumps(json.loads(text), indent=1))
    assert from_bytes(indented, "m.bwm").to_bytes() == model.to_bytes()


def test_holds_json_and_plain_arrays(model, tmp_path):
    model.save(tmp_path / "m.bwm")
    assert model.sha256 == hashlib.sha256((tmp_path / "m.bwm").read_bytes()).hexdigest()
    with np.load(tmp_path / "m.bwm", allow_pickle=False) as members:
        document = json.loads(members["model.json"])
        assert all(members[name].dtype.kind in "fiub" for name in members if name != "model.json")
    assert document["format_version"] == 2
    assert document["summary"]["classes"] == ["a", "b", "c"]
    assert bw.load(tmp_path / "m.bwm").validation.to_json() == model.validation.to_json()


@pytest.mark.parametrize("steps", ["msc,d1:9,center", "baseline,norm,smooth:5,autoscale"])
def test_pretreatments_and_ranges_are_saved(steps, make_spectra):
    model = bw.train(
        make_spectra(), "kl", preprocess=steps, ranges="950:1300,1400:1750", validate=False
    )
    new = make_spectra(seed=1)
    reloaded = from_bytes(model.to_bytes(), "m.bwm")
    pd.testing.assert_frame_equal(reloaded.identify(new), model.identify(new), check_exact=True)


@given(st.floats(0, 0.999), st.booleans())
def test_damage_is_refused_or_harmless(model, where, cut):
    whole = model.to_bytes()
    at = int(where * len(whole))
    damaged = whole[:at] if cut else whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :]
    try:
        assert (
            from_bytes(damaged, "m.bwm").to_bytes() == whole
        )  # a zip has fields that nobody reads
    except bw.BandwiseError as error:
        assert str(error).startswith("m.bwm: ")


def test_a_newer_format_asks_for_an_upgrade(model):
    newer = rewritten(model, "model.json", lambda b: b.replace(b'_version": 2', b'_version": 3'))
    with pytest.raises(bw.BandwiseError, match=r"format 3.*Upgrade"):
        from_bytes(newer, "m.bwm")


def test_a_pickle_or_a_foreign_type_is_refused(model):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object))
    for content in (
        rewritten(model, "arrays/0.npy", lambda _: pickled.getvalue()),
        with_new_digest(
            rewritten(
                model, "model.json", lambda b: b.replace(b'"type": "ensemble"', b'"type": "load"')
            )
        ),
    ):
        with pytest.raises(bw.BandwiseError, match="damaged"):
            from_bytes(content, "m.bwm")


def test_the_unpacked_size_is_limited(monkeypatch):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("model.json", bytes(3_000_000))
    monkeypatch.setattr(limits, "MODEL_BYTES", 2_000_000)
    with pytest.raises(bw.BandwiseError, match="limit"):
        from_bytes(content.getvalue(), "m.bwm")


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_model_whole(model, tmp_path, monkeypatch, failure):
    def fail(_):
        raise failure

    (tmp_path / "m.bwm").write_bytes(b"the old model")
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises((bw.BandwiseError, KeyboardInterrupt)):
        model.save(tmp_path / "m.bwm")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"the old model"]


@pytest.mark.parametrize(
    ("old", "new"),
    [(b'"laplace"', b'"other"'), (b'"items": ["a", "b", "c"]', b'"items": ["a", "b"]')],
)
def test_parts_that_do_not_fit_together_are_refused_on_opening(model, old, new):
    edited = rewritten(model, "model.json", lambda b: b.replace(old, new))
    with pytest.raises(bw.BandwiseError, match="is damaged"):
        from_bytes(with_new_digest(edited), "m.bwm")
