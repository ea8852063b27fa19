"""A result as a table with a line for each sample: to count, to search and to page through."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd
from pydantic import BaseModel

from bandwise.library.hits import STRONG
from bandwise.model.claims import PASS
from bandwise.utils.plain_values import records
from bandwise.verdicts.findings import AMBIGUOUS, IDENTIFIED, MIXTURE, UNUSABLE
from bandwise.web.storage.results import Hits
from bandwise.workflows.identify import BatchRecord

PAGE_LINES = 100
PASSED = (IDENTIFIED, PASS, STRONG)
NOT_PASSED = "not-passed"


class View(BaseModel):
    """What an address says of a table.

    Attributes
    ----------
    find : str
        Text that each line must hold.
    show : str
        One outcome, or "not-passed".
    page : int
    open : int or None
        The number of the line whose figure is shown, from 1. 0 means that none is.
    spectrum : int or None
        Which replicate of that line, from 1. By default, the first that did not pass.
    """

    find: str = ""
    show: str = ""
    page: int = 1
    open: int | None = None
    spectrum: int | None = None


@dataclass(frozen=True)
class Shown:
    """One page of the lines that a view asks for.

    Parameters
    ----------
    lines : list of dict
    total : int
        The lines on all its pages.
    page, pages : int
    """

    lines: list[dict[str, Any]]
    total: int
    page: int
    pages: int


@lru_cache(3)
def lines_of(result: BatchRecord | Hits) -> pd.DataFrame:
    """`number`, `name`, `outcome`, `answer` and `reason`, and the `text` that is searched.

    Parameters
    ----------
    result : BatchRecord or Hits
    """
    lines = _of_hits(result.table) if isinstance(result, Hits) else _of_answers(result)
    lines["number"] = range(1, len(lines) + 1)
    # The reason of a pass names a class that could hide in it, which a search must not find.
    reasons = lines["reason"].mask(lines["outcome"].isin(PASSED), "")
    words = lines.filter(["name", "claim", "answer", "outcome", "replicates"]).fillna("")
    lines["text"] = reasons.str.cat(words.astype(str), sep="\n").str.casefold()
    return lines.reset_index(drop=True)


def spectrum_lines(answers: pd.DataFrame) -> pd.DataFrame:
    """The line of each row.

    Parameters
    ----------
    answers : DataFrame
        Those of a `BatchRecord`, for spectra or for samples.
    """
    lines = answers.filter(["name", "claim", "mismatch", "verdict", "reason", "date"])
    outcomes = answers["result" if "result" in answers else "verdict"]
    found = answers.filter(regex="^(verdict|label|probability|runner_up|mixed_with|mixed_share)$")
    return lines.assign(outcome=outcomes, answer=list(map(_answer, records(found))))


def shown(lines: pd.DataFrame, view: View) -> Shown:
    """The lines to draw.

    Parameters
    ----------
    lines : DataFrame
        From `lines_of`.
    view : View
    """
    if view.show == NOT_PASSED:
        lines = lines[~lines["outcome"].isin(PASSED)]
    elif view.show:
        lines = lines[lines["outcome"] == view.show]
    if text := view.find.strip().casefold():
        lines = lines[lines["text"].str.contains(text, regex=False)]
    pages = max(1, -(-len(lines) // PAGE_LINES))
    page = min(max(view.page, 1), pages)
    on_page = lines.iloc[(page - 1) * PAGE_LINES : page * PAGE_LINES]
    return Shown(records(on_page), len(lines), page, pages)


def filters(lines: pd.DataFrame) -> list[tuple[str, str, int]]:
    """The value of `show`, the title and the count of each filter.

    Parameters
    ----------
    lines : DataFrame
        From `lines_of`.
    """
    counts = lines["outcome"].value_counts()
    not_passed = counts.drop(list(PASSED), errors="ignore").sum()
    each = [(str(outcome), str(outcome), count) for outcome, count in counts.items()]
    return [("", "All", len(lines)), (NOT_PASSED, "Did not pass", not_passed), *each]


def _of_answers(record: BatchRecord) -> pd.DataFrame:
    if "sample" not in record.answers:
        return spectrum_lines(record.answers)
    lines = spectrum_lines(record.per_sample.rename(columns={"sample": "name"}))
    names = record.answers.groupby("sample", sort=False)["name"].agg(list)
    return lines.assign(spectra=list(map(len, names)), replicates=list(map("\n".join, names)))


def _of_hits(table: pd.DataFrame) -> pd.DataFrame:
    firsts = table[table["rank"] == 1]
    usable = firsts["usable"]
    best = firsts["label"].astype(str) + firsts["score"].map(" ({:.2f})".format)
    return firsts[["name"]].assign(
        outcome=firsts["match"].where(usable, UNUSABLE),
        answer=best.where(usable, ""),
        reason=firsts["reason"].str.removeprefix("unusable: "),
    )


def _answer(row: dict[str, Any]) -> str:
    """An unknown spectrum has a nearest class too, which must not read as the answer."""
    verdict, label, probability = row["verdict"], row["label"], row["probability"]
    if verdict == MIXTURE:
        return f"{label} with about {row['mixed_share']:.0%} {row['mixed_with']}"
    if verdict == AMBIGUOUS:
        return f"{label} or {row.get('runner_up') or 'another class'}"
    if verdict != IDENTIFIED:
        return ""
    if probability is None:
        return label
    return f"{label} (over 99.9%)" if probability > 0.999 else f"{label} ({probability:.1%})"
