"""The `demo` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

import bandwise
from bandwise.cli import options
from bandwise.cli.identify import show_answers
from bandwise.cli.terminal import notice, progress_bars, show, show_fields, show_json
from bandwise.cli.train import show_training
from bandwise.cli.validation_tables import show_conclusions
from bandwise.errors import BandwiseError
from bandwise.utils import outputs

Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where the files go.")]


def demo(
    folder: Folder = Path("bandwise-demo"), seed: options.Seed = 0, as_json: options.Json = False
) -> None:
    """Train, validate and identify on a simulated orchid study."""
    from bandwise.utils.plain_values import records
    from bandwise.workflows.demo import new_plants, write_practice_files

    outputs.check_kind(folder / "orchids.bwm", outputs.MODEL)
    outputs.check_kind(folder / "orchids.report.html", outputs.REPORT)
    training = bandwise.simulate_orchids(seed=seed)
    try:
        truths = write_practice_files(folder, seed)
    except OSError as error:
        raise BandwiseError(
            f"cannot be made ({error.strerror}).", "Change -o.", source=folder
        ) from error
    notice(f"Training on simulated orchid leaves: {training}")
    with progress_bars() as progress:
        model = bandwise.train(training, seed=seed, progress=progress)
    model.save(folder / "orchids.bwm")
    examples = model.identify(bandwise.read(folder / "today"))
    if as_json:
        show_json(model.to_json() | {"new_samples": records(examples)})
    else:
        show_training(model)
        assessment = new_plants(model, seed + 1)
        show_conclusions(assessment.validation, assessment.challenge, "Accuracy on new plants")
        show(f"\nThe simulated samples in {folder / 'today'} are:")
        show_fields(truths)
        show("\nThe model's answers for them:")
        show_answers(examples)
    options.write_report(model, (folder / "orchids.report.html").absolute())
    if not as_json:
        _show_next_commands(folder)


def _show_next_commands(folder: Path) -> None:
    from bandwise.report.pages.record import command_line

    def inside(name: str) -> str:
        """A path that starts with a dash would be read as an option."""
        path = folder / name
        return str(path.absolute() if str(path).startswith("-") else path)

    identify = ["identify", inside("orchids.bwm"), inside("today")]
    train = ["train", inside("training"), "--group", "{sample}_*", "-o", inside("leaves.bwm")]
    show("\nNext, identify these files yourself, with a figure for each one that does not pass:")
    show(f"  {command_line([*identify, '--report', inside('today.html')])}")
    show("Then train a model of your own, on the practice files:")
    show(f"  {command_line(train)}")
