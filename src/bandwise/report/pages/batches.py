"""The printable record of `identify` and `verify`."""

from collections.abc import Iterator

import pandas as pd

from bandwise.model import narrative
from bandwise.report.elements import Element, Figure, Heading, Report, Table
from bandwise.report.figures.authenticity_figures import answer_plot, how_to_read
from bandwise.report.figures.drift_figures import drift_chart
from bandwise.report.pages.record import short
from bandwise.utils.versions import versions
from bandwise.utils.wording import listed
from bandwise.verdicts.drift import FEWEST_SAMPLES, Drift
from bandwise.workflows.identify import BatchRecord

MOST_FIGURES = 40
PASSED = ("identified", "pass")


def batch_report(record: BatchRecord) -> Report:
    model, answers = record.model, record.answers
    overview = _table(answers, "name", "Each spectrum")
    warnings = record.drift.notes() if record.drift else []
    return Report(
        title="Verification record" if "result" in answers else "Identification record",
        subtitle=f"{record.totals} Date: {answers['date'].iloc[0][:10]}. Model: SHA-256 "
        f"{model.sha256[:8]}, trained on {short(model.training.source)}.",
        headlines={
            str(name): f"{count:,}" for name, count in record.outcomes.value_counts().items()
        },
        answers={
            "Do the measurements drift?": _drift_in_words(record.drift),
            "Which classes does the model know?": f"{listed(model.classes, len(model.classes))}.",
            "Could a blend pass?": narrative.blends_in_words(model),
        },
        overview=overview,
        details=_details(record, overview),
        notes=[note for note in answers.attrs["notes"] if note not in warnings],
        record={
            "Date": answers["date"].iloc[0],
            "Model SHA-256": model.sha256,
            "Versions": versions(),
        },
    )


def _details(record: BatchRecord, overview: Table) -> Iterator[Element]:
    answers = record.answers
    yield Heading("The answers")
    if "sample" in answers:
        yield _table(record.per_sample, "sample", "Each sample")
    yield overview
    if record.drift and record.drift.testable:
        yield Heading("Drift")
        yield drift_chart(record.drift)
    yield from _not_passed(record)
    if answers["file_sha256"].notna().any():
        yield Heading("The files")
        yield _files(answers)


def _files(answers: pd.DataFrame) -> Table:
    """A row for each run of spectra from one file."""
    hashes = answers["file_sha256"]
    runs = answers[hashes.notna()].groupby((hashes != hashes.shift()).cumsum())
    names = runs["name"].agg(_first_to_last)
    frame = pd.DataFrame({"spectra": names, "SHA-256 of the file": runs["file_sha256"].first()})
    return Table("The file of each spectrum", "", frame)


def _first_to_last(names: pd.Series) -> str:
    return " to ".join(names.iloc[[0, -1]]) if len(names) > 2 else " and ".join(names)


def _drift_in_words(drift: Drift | None) -> str:
    if drift is None:
        return ""
    if not drift.testable:
        return f"The test needs {FEWEST_SAMPLES} earlier and {FEWEST_SAMPLES} later samples."
    steady = f"No drift was found in the {len(drift.readings):,} dated samples."
    return " ".join(drift.notes()) or steady


def _not_passed(record: BatchRecord) -> Iterator[Element]:
    answers = record.answers
    outcomes = answers["result" if "result" in answers else "verdict"]
    rows = [
        row
        for row, shape in enumerate(record.shapes)
        if shape is not None and outcomes[row] not in PASSED
    ]
    if not rows:
        return
    introduction = how_to_read(answers["verdict"].iloc[rows[:MOST_FIGURES]])
    if len(rows) > MOST_FIGURES:
        introduction += (
            f" Only the first {MOST_FIGURES} of {len(rows):,} are drawn. The table above lists all."
        )
    yield Heading("Spectra that did not pass", introduction)
    for row in rows[:MOST_FIGURES]:
        answer = answers.iloc[row]
        caption = f"{outcomes[row].capitalize()}: {answer['reason']}."
        plot = answer_plot(record.model, answer, record.shapes[row])
        yield Figure(f"spectrum-{row + 1}", answer["name"], caption, plot)


def _table(answers: pd.DataFrame, name: str, title: str) -> Table:
    columns = ["claim", "result"] if "result" in answers else ["claim", "mismatch", "verdict"]
    return Table(title, "", answers.filter([name, *columns, "reason"]))
