"""Validation results in the terminal: the details first, so that the answer stays on the screen."""

from typing import TYPE_CHECKING

from bandwise.cli.terminal import show, show_table

if TYPE_CHECKING:
    import pandas as pd

    from bandwise.model.results import Challenge, Changes, Validation

LISTED_ROWS = 40
WIDEST_MATRIX = 25


def show_results(validation: "Validation | None", challenge: "Challenge | None", name: str) -> None:
    if validation and not validation.one_class:
        per_class = validation.per_class.reset_index()
        show_table(per_class, "Per class", ("sensitivity", "precision", "specificity"))
        _show_confusion(validation)
        _show_some(validation.misclassified, "Spectra that got a wrong class")
    if validation:
        _show_some(validation.suspects, "Spectra to check (leave one out with --exclude)")
    if challenge:
        title = "Verdicts for each class, if the model does not know that class"
        title += " (estimated)" if challenge.estimated else ""
        show_table(challenge.per_class, title, list(challenge.shares))
    show_conclusions(validation, challenge, name)


def show_changes(changes: "Changes") -> None:
    _show_some(changes.changed, "Answers that changed")
    overview = changes.overview
    show_table(overview, "Before and after the update", overview.columns[3:].tolist())


def show_conclusions(
    validation: "Validation | None", challenge: "Challenge | None", name: str
) -> None:
    from bandwise.model import narrative

    show()
    if validation:
        show(narrative.accuracy_in_words(validation, name))
        show(narrative.verdicts_in_words(validation))
    if challenge:
        show(narrative.challenge_in_words(challenge))


def _show_confusion(validation: "Validation") -> None:
    if len(validation.classes) > WIDEST_MATRIX:
        return
    numbers = range(1, len(validation.classes) + 1)
    matrix = validation.confusion.set_axis(numbers, axis=1)
    matrix.insert(0, "true class", [f"{n:>2} {c}" for n, c in enumerate(validation.classes, 1)])
    rounds = validation.rounds
    counts = f", summed over {rounds} rounds" if rounds > 1 else ""
    show_table(matrix, f"Confusion (predicted classes in columns{counts})")


def _show_some(table: "pd.DataFrame", title: str) -> None:
    if table.empty:
        return
    if "group" in table and table["group"].equals(table["name"]):
        table = table.drop(columns="group")
    show_table(table.head(LISTED_ROWS), title)
    if len(table) > LISTED_ROWS:
        show(f"and {len(table) - LISTED_ROWS:,} more. The report and --json list them.")
