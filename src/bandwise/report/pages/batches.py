"""The printable record of `identify` and `verify`."""

from collections.abc import Iterator

import pandas as pd

from bandwise.model import narrative
from bandwise.report.elements import Element, Figure, Heading, Report, Table
from bandwise.report.figures.authenticity_figures import answer_plot
from bandwise.report.pages.record import short
from bandwise.utils.versions import versions
from bandwise.utils.wording import counted, listed
from bandwise.workflows.identify import BatchRecord

MOST_FIGURES = 40
PASSED = ("identified", "pass")


def batch_report(record: BatchRecord) -> Report:
    model, answers = record.model, record.answers
    overview = _table(answers, "name", "Each spectrum")
    return Report(
        title="Claims verified" if "result" in answers else "Samples identified",
        subtitle=f"{record.totals} By the model of {short(model.training.source)}.",
        headlines={
            str(name): f"{count:,}" for name, count in record.outcomes.value_counts().items()
        },
        answers={
            "What does the model know?": f"{listed(model.classes, 30)}.",
            "Could a blend pass?": narrative.blends_in_words(model),
        },
        overview=overview,
        details=_details(record, overview),
        notes=answers.attrs["notes"],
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
    outcomes = answers["result" if "result" in answers else "verdict"]
    drawable = answers[~outcomes.isin(PASSED) & answers["label"].notna()]
    if drawable.empty:
        return
    yield Heading("Those that did not pass")
    for row, answer in drawable.head(MOST_FIGURES).iterrows():
        shape = record.shapes[row]
        if shape is not None:
            caption = f"{outcomes[row].capitalize()}: {answer['reason']}."
            yield Figure(
                f"spectrum-{row + 1}",
                answer["name"],
                caption,
                answer_plot(record.model, answer, shape),
            )
    if len(drawable) > MOST_FIGURES:
        yield Heading(f"{counted(len(drawable) - MOST_FIGURES, 'more is', 'more are')} only listed")


def _table(answers: pd.DataFrame, name: str, title: str) -> Table:
    columns = ["claim", "result"] if "result" in answers else ["claim", "mismatch", "verdict"]
    return Table(title, "", answers.filter([name, *columns, "reason"]))
