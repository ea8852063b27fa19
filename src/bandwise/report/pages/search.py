"""The report of a library search."""

from collections.abc import Iterator

import pandas as pd

from bandwise.library.hits import NONE, STRONG, WEAK
from bandwise.report.elements import Element, Figure, Heading, Report, Table
from bandwise.report.figures.search_figures import overlay_plot
from bandwise.report.pages.record import short
from bandwise.utils.versions import versions
from bandwise.utils.wording import counted, listed, span
from bandwise.workflows.search import Search

MEANINGS = {STRONG: "with a strong match", WEAK: "with a weak match", NONE: "with no match"}
OPENINGS = {STRONG: "A strong match", WEAK: "A weak match", NONE: "No match"}
MIXTURES = "Which look like mixtures?"
UNMATCHED = "Which have no match in the library?"
UNUSED = "Which could not be used?"


def search_report(search: Search) -> Report:
    library, hits = search.library, search.table()
    firsts = hits[hits["rank"] == 1]
    usable, unusable = firsts[firsts["usable"]], firsts[~firsts["usable"]]
    counts = {meaning: (usable["match"] == match).sum() for match, meaning in MEANINGS.items()}
    if len(unusable):
        counts["unusable"] = len(unusable)
    overview = _overview(firsts)
    return Report(
        title="Library search",
        subtitle=f"{counted(len(firsts))} against {short(library.source)}, with {library.size}",
        headlines={meaning: f"{count:,}" for meaning, count in counts.items()},
        answers={
            "What does a match mean?": "The score is 1 for an identical spectrum. A strong match "
            "scores much higher than every other substance in this library. A weak match is only "
            "a possibility: check its figure. A substance that is not in the library can still "
            "match a similar one.",
            MIXTURES: _named(usable[usable["mixed_with"].notna()]),
            UNMATCHED: _named(usable[usable["match"] == NONE]),
            UNUSED: _named(unusable),
        },
        overview=overview,
        details=_details(search, hits, overview),
        notes=hits.attrs["notes"],
        record={
            "Library": library.source,
            "Range of the library": span(library.widest.axis, library.unit),
            "Ranges asked for": library.ranges,
            "Hits for each spectrum": search.top,
            "Software": versions(),
        },
    )


def _named(rows: pd.DataFrame) -> str:
    return f"{listed(rows['name'])}." if len(rows) else ""


def _overview(firsts: pd.DataFrame) -> Table:
    usable = firsts["usable"]
    frame = firsts[["name"]].assign(
        best_hit=firsts["label"].where(usable),
        score=firsts["score"].where(usable).round(2),
        match=firsts["match"].where(usable, "unusable"),
        reason=firsts["reason"].str.removeprefix("unusable: "),
    )
    return Table(
        "The best hit of each spectrum", "", frame, questions=[MIXTURES, UNMATCHED, UNUSED]
    )


def _details(search: Search, hits: pd.DataFrame, overview: Table) -> Iterator[Element]:
    yield overview
    if not search.overlays:
        return
    yield Heading("Each sample with its best hits")
    for number, overlays in search.overlays.items():
        first = hits.iloc[number * search.top]
        verdict = f"{OPENINGS[first['match']]}: " if first["usable"] else "It is "
        caption = (
            f"{verdict}{first['reason']}. Each hit is fitted to it in scale and baseline. "
            f"The difference is the sample minus {' and '.join(map(repr, overlays[0].labels))}."
        )
        plot = overlay_plot(overlays, search.library.unit)
        yield Figure(f"sample-{number + 1}", first["name"], caption, plot)
    yield Heading("All hits")
    caption = "Overlap is the share of the range that was compared."
    if sum(bool(outcome.hits) for outcome in search.outcomes) > len(search.overlays):
        caption += f" Only the first {len(search.overlays)} spectra have a figure."
    found = hits[hits["usable"] & hits["label"].notna()]
    frame = found[["name", "rank", "label", "score", "match", "reference", "overlap"]]
    yield Table("The hits of each usable spectrum", caption, frame.round({"score": 2}), ["overlap"])
