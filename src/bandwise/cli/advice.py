"""One message for data that needs several options, with a command to copy."""

from pathlib import Path

from bandwise.cli.options import Input
from bandwise.errors import BandwiseError


def completed(error: BandwiseError, source: Input, words: list[str]) -> BandwiseError:
    """The `error` of the command `words`, with all else that its data needs."""
    if not error.options:
        return error
    text = _advice(source, words, first=error)
    return BandwiseError(text) if text else error


def for_inspected(source: Input) -> str | None:
    """All that stops `train` on this data, and the command that gets past it."""
    words = ["train", *map(str, source.data)]
    for name, value in source.arguments.items():
        values = value if name == "exclude" else [value]
        if name != "data" and value:
            words += [word for each in values for word in (f"--{name}", str(each))]
    model = f"{Path(source.data[0]).resolve().stem or 'model'}.bwm"
    return _advice(source, [*words, "-o", model])


def _advice(source: Input, words: list[str], first: BandwiseError | None = None) -> str | None:
    from bandwise.report.pages.record import command_line
    from bandwise.workflows.inspect import needs

    problems, options = needs(**source.arguments)
    if not options or (first and str(first) != str(problems[0])):
        return None
    for option in options:
        words = [*words, f"--{option.name}", option.value or option.name.upper()]
    lines = [str(problems[0]), *(f"Then: {problem.explanation}" for problem in problems[1:])]
    lines.append("Check the values in this command, and run it:")
    return "\n".join([*lines, f"  {command_line(words)}"])
