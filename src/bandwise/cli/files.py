"""The `inspect` and `convert` commands."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import bandwise
from bandwise.cli import advice, options
from bandwise.cli.terminal import show, show_fields, show_json, show_notes

Output = Annotated[
    Path, Option("--output", "-o", metavar="TABLE", help="The .csv or .xlsx file to write.")
]


def inspect(source: options.Input, as_json: options.Json = False) -> None:
    """Show what is in files, folders or a model."""
    reports = []
    for path in source.data:
        try:
            reports.append(_report(path, source, as_json))
        except bandwise.BandwiseError as error:
            if len(source.data) == 1:
                raise
            reports.append({"path": str(path), "unreadable": [str(error)]})
    if as_json:
        show_json(reports[0] if len(reports) == 1 else reports)
    else:
        for number, report in enumerate(reports):
            if number:
                show()
            _show_report(report)
    if any(report.get("unreadable") for report in reports):
        raise Exit(1)


def convert(source: options.Input, output: Output, as_json: options.Json = False) -> None:
    """Write spectra as one CSV or Excel table, one in each row."""
    from bandwise.utils.wording import counted
    from bandwise.workflows.convert import convert

    spectra = convert(output=output, **source.arguments)
    show_notes(spectra.notes)
    if as_json:
        show_json({"path": str(output), "n_spectra": len(spectra), "n_points": len(spectra.axis)})
    else:
        show(f"Wrote {counted(len(spectra))} of {counted(len(spectra.axis), 'point')} to {output}.")


def _report(path: Path, source: options.Input, as_json: bool) -> dict[str, Any]:
    from bandwise.workflows import inspect

    if inspect.is_model_file(path):
        return {"path": str(path), **_about_model(path, as_json)}
    found = inspect.inspect(**source.arguments | {"data": path})
    if found.problem:
        one = replace(source, data=[path])
        found.problem = advice.for_inspected(one) or found.problem
    return found.to_dict()


def _about_model(path: Path, as_json: bool) -> dict[str, Any]:
    from bandwise.model import narrative
    from bandwise.utils.wording import listed

    model = bandwise.load(path)
    facts = model.summary() | {"blends": narrative.blends_in_words(model)}
    if not as_json:
        facts["files"] = listed(model.training.files, 10)
        del facts["history"]
        for number, step in enumerate(model.training.history, start=1):
            facts[f"update {number}"] = narrative.history_in_words(step)
    return facts


def _show_report(report: dict[str, Any]) -> None:
    lists = {"unreadable": "Unreadable", "notes": "Note", "problem": "Before training"}
    fields = {name.removeprefix("n_"): value for name, value in report.items() if name not in lists}
    for name in ("range", "value_range"):
        if isinstance(fields.get(name), tuple):
            fields[name] = "{:g} to {:g}".format(*fields[name])
    if report.get("n_points"):
        fields |= {name: fields.get(name) or "not stated" for name in ("unit", "kind")}
    show_fields(fields)
    for name, title in lists.items():
        lines = report.get(name) or []
        for line in [lines] if isinstance(lines, str) else lines:
            show(f"{title}: {line}")
