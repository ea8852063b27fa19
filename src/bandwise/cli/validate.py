"""The `validate` command."""

import bandwise
from bandwise.cli import options
from bandwise.cli.terminal import show_json, show_notes
from bandwise.cli.validation_tables import show_results


def validate(
    model_file: options.ModelFile,
    source: options.Input,
    merge: options.Merge = None,
    report: options.Report = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Test a model on new labelled spectra."""
    from bandwise.utils.parallel import cores

    source.check_outputs(report, also_read=model_file)
    merged = options.merges(merge)
    with cores(jobs):
        result = bandwise.validate(bandwise.load(model_file), source.read(), merged)
    show_notes(result.spectra.notes)
    if as_json:
        show_json(result.to_json())
    else:
        show_results(result.validation, result.challenge, result.accuracy_name)
    options.write_report(result, report)
