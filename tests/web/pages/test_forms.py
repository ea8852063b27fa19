import html

import pandas as pd

import bandwise as bw
from bandwise.model.model import from_bytes


def classes(server, address):
    return server.texts(address, ".classes td")


def downloaded_model(server, address):
    link = server.page(address).find("a", string="Model")["href"]
    return from_bytes(server.client.get(link).content, "the download")


def test_a_folder_of_classes_gives_the_model_of_python(server, make_spectra, write_files, tmp_path):
    spectra = make_spectra("ab", samples=6, replicates=2)
    names = [f"oils/{label}/s{row // 2}_{row % 2}.csv" for row, label in enumerate(spectra.labels)]
    paths = write_files(spectra, names)[::-1]
    for name in "Thumbs.db", "leaf.jpg":
        paths.append(tmp_path / "oils" / "a" / name)
        paths[-1].write_bytes(b"x")
    form = server.drop("train", paths, group="{sample}_*", ranges="1000:1700")
    assert classes(server, form) == ["a", "12", "6", "b", "12", "6"]
    assert any("'leaf.jpg'" in note for note in server.texts(form, ".notes li"))
    training = server.press(form)
    server.start()
    model = downloaded_model(server, training)
    read = bw.read(tmp_path / "oils", group="{sample}_*")
    local = bw.train(read, ranges="1000:1700", validate=False)
    assert model.training.sha256 == local.training.sha256
    report = html.unescape(server.client.get(f"/models/{model.sha256}/report").text)
    assert "bandwise train oils --group" in report and "--range 1000:1700 -o oils.bwm" in report


def test_tables_are_labelled_by_their_own_names(server, make_spectra, tmp_path):
    paths = [tmp_path / "hemp.csv", tmp_path / "jute.csv"]
    for path in paths:
        spectra = make_spectra([path.stem], 5)
        pd.DataFrame(spectra.values, columns=spectra.axis).to_csv(path, index=False)
    assert classes(server, server.drop("train", paths)) == ["hemp", "5", "5", "jute", "5", "5"]


def test_a_wrong_choice_names_its_field_and_offers_the_columns(server, make_spectra, write_csv):
    form = server.drop("train", [write_csv(make_spectra())], label="colour")
    failed = server.press(form)
    (problem,) = server.texts(form, "main .problem")
    assert problem.startswith("data.csv: has no column 'colour'") and '"Class column"' in problem
    offered = server.page(form).select("#label-choices option")
    assert [option["value"] for option in offered] == ["name", "class", "sample"]
    assert server.texts(failed, "main .problem") == [problem]
    assert server.page(failed).select_one("#label")["value"] == "colour"


def test_worksheets_are_offered_as_a_list(server, make_spectra, write_csv, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx", engine="xlsxwriter") as book:
        for name, labels in ("May", "ab"), ("June", "cd"):
            pd.read_csv(write_csv(make_spectra(labels, 3))).to_excel(book, sheet_name=name)
    form = server.drop("train", [path])
    assert server.texts(form, "select#sheet option")[1:] == ["May", "June"]
    assert server.page(form).select_one("main .problem")["data-options"] == "sheet"
    assert classes(server, f"{form}&sheet=June&label=class")[::3] == ["c", "d"]


def test_the_kind_of_the_training_files_holds_for_new_files(server, make_spectra, write_csv):
    spectra = make_spectra("ab", samples=8)
    path = write_csv(spectra.replace(values=100 * 10**-spectra.values))
    training = server.press(server.drop("train", [path], kind="transmittance"))
    address = server.drop("identify", [path], model=downloaded_model(server, training).sha256)
    assert server.table(address)["label"].tolist() == spectra.labels.tolist()
    assert "to be transmittance, as in training" in server.client.get(address).text


def test_an_update_is_a_new_model(server, model, make_spectra, write_csv):
    path = write_csv(make_spectra("d", samples=6, seed=5))
    form = server.drop("update", [path], model=model.sha256, label="class", exclude="c\ns5-0/0")
    assert classes(server, form) == ["d (new class)", "5", "5"]
    updated = downloaded_model(server, server.press(form))
    assert updated.classes == ["a", "b", "d"]
    assert updated.training.history[0]["ancestor_sha256"] == model.sha256
    assert server.texts("/models", ".name a") == ["abc (updated).bwm", "abc.bwm"]


def test_without_a_model_a_drop_says_so_and_keeps_nothing(server, make_spectra, write_csv):
    answer = server.client.post("/drop/identify", files=server.form([write_csv(make_spectra())]))
    assert "no model yet" in answer.json()["error"] and not (server.folder / "files").exists()


def test_the_model_that_was_used_last_stays_chosen(server, make_spectra, write_csv):
    path = write_csv(make_spectra("ab", samples=6))
    other = downloaded_model(server, server.press(server.drop("train", [path])))
    assert server.texts("/", "#model [selected]") == ["abc.bwm"]
    server.drop("identify", [path], model=other.sha256)
    assert server.page("/verify").select_one("#model [selected]")["value"] == other.sha256
    server.start()
    assert server.texts("/", "#model [selected]") == ["abc.bwm"]


def test_faulty_replicates_stay_with_their_samples(server, model, make_spectra, write_files):
    spectra = make_spectra("a", samples=4, seed=3)
    spectra.values[3] /= 50
    paths = write_files(spectra, ["y_a.csv", "y_b.csv", "z_a.csv", "z_b.csv"])
    paths[1].write_bytes(b"")
    address = server.drop("identify", paths, model=model.sha256, group="{sample}_*")
    assert server.texts(address, "#totals")[0].startswith("2 samples")
    reasons = server.texts(address, "td.reason")
    assert [reason.endswith("1 of its 2 spectra unusable") for reason in reasons] == [True, True]
