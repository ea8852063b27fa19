"""The `inspect` and `convert` commands."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import bandwise
from bandwise.cli import options as opt
from bandwise.cli.display import show, show_fields, show_json, show_notes


def inspect(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files, folders or models.")],
    label: opt.Label = None,
    group: opt.Group = None,
    labels: opt.Labels = None,
    sheet: opt.Sheet = None,
    exclude: opt.Exclude = None,
    kind: opt.Kind = None,
    unit: opt.Unit = None,
    json: opt.Json = False,
) -> None:
    """Show what is in these files, or in this model."""
    from bandwise.workflows import inspection

    reading = {"label": label, "group": group, "labels": labels, "sheet": sheet}
    reading |= {"exclude": exclude, "kind": kind, "unit": unit}
    reports: list[dict[str, Any]] = []
    for path in paths:
        try:
            if inspection.is_model_file(path):
                reports.append({"path": str(path), **bandwise.load(path).summary()})
            else:
                reports.append(inspection.inspect(path, **reading).to_dict())
        except bandwise.BandwiseError as error:
            if len(paths) == 1:
                raise
            reports.append({"path": str(path), "unreadable": [str(error)]})
    if json:
        show_json(reports[0] if len(reports) == 1 else reports)
    else:
        for number, report in enumerate(reports):
            if number:
                show()
            _show_report(report)
    if any(report.get("unreadable") for report in reports):
        raise Exit(1)


def convert(
    data: opt.Data,
    output: Annotated[
        Path, Option("--output", "-o", metavar="TABLE", help="The .csv or .xlsx file to write.")
    ],
    label: opt.Label = None,
    group: opt.Group = None,
    labels: opt.Labels = None,
    sheet: opt.Sheet = None,
    exclude: opt.Exclude = None,
    kind: opt.Kind = None,
    unit: opt.Unit = None,
    json: opt.Json = False,
) -> None:
    """Write any spectra as one CSV or Excel table, with a spectrum in each row."""
    from bandwise.wording import counted
    from bandwise.workflows import inspection

    spectra = inspection.convert(
        data,
        output,
        label=label,
        group=group,
        labels=labels,
        sheet=sheet,
        exclude=exclude,
        kind=kind,
        unit=unit,
    )
    show_notes(spectra.notes)
    if json:
        show_json({"path": str(output), "n_spectra": len(spectra), "n_points": len(spectra.axis)})
    else:
        show(f"Wrote {counted(len(spectra))} of {counted(len(spectra.axis), 'point')} to {output}.")


def _show_report(report: dict[str, Any]) -> None:
    lists = {"unreadable": "Unreadable", "notes": "Note", "problem": "Before training"}
    fields = {name.removeprefix("n_"): value for name, value in report.items() if name not in lists}
    for name in ("range", "value_range"):
        if isinstance(fields.get(name), tuple):
            fields[name] = "{:g} to {:g}".format(*fields[name])
    if report.get("n_points"):
        fields |= {name: fields.get(name) or "not declared" for name in ("unit", "kind")}
    show_fields(fields)
    for name, title in lists.items():
        lines = report.get(name) or []
        for line in [lines] if isinstance(lines, str) else lines:
            show(f"{title}: {line}")
