import json
import zipfile
from dataclasses import fields
from io import BytesIO

import pandas as pd
import pytest

import bandwise as bw
from bandwise.model.model import from_bytes
from bandwise.model.storage.schema import RECORDS


@pytest.mark.parametrize("record", RECORDS.values(), ids=RECORDS)
def test_the_schema_leaves_no_field_out(record):
    needed = {field.name for field in fields(record.kind) if "derived" not in field.metadata}
    assert set(record.attributes.values()) == needed


def test_a_new_stored_attribute_breaks_no_saved_model(model, make_spectra, monkeypatch):
    saved, new = model.to_bytes(), make_spectra(seed=1)
    monkeypatch.setattr(bw.EnsembleClassifier, "stored", (*bw.EnsembleClassifier.stored, "later_"))
    pd.testing.assert_frame_equal(from_bytes(saved, "m.bwm").identify(new), model.identify(new))


def test_members_carry_their_own_constants(model):
    document = json.loads(zipfile.ZipFile(BytesIO(model.to_bytes())).read("model.json"))
    members = document["parts"]["identifier"]["chain"]["classifier"]["fitted"]["members_"]
    assert {member["kernel"]["rate"] for member in members} == {0.1, 0.09}
    assert {member["view"]["window"] for member in members} >= {9, 15}
