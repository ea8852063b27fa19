"""The `demo` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

import bandwise
from bandwise.cli import options
from bandwise.cli.display import notice, progress_bars, show, show_json
from bandwise.cli.identify import show_answers
from bandwise.cli.train import show_training
from bandwise.errors import BandwiseError

Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where the files go.")]


def demo(
    folder: Folder = Path("bandwise-demo"), seed: options.Seed = 0, as_json: options.Json = False
) -> None:
    """Train, validate and identify on a simulated orchid study."""
    from bandwise.validation.metrics import records
    from bandwise.workflows.demonstration import orchid_study

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BandwiseError(f"{folder}: cannot be made ({error.strerror}). Change -o.") from error
    training, new = orchid_study(seed)
    notice(f"Training on simulated orchid leaves: {training}")
    with progress_bars() as progress:
        model = bandwise.train(training, seed=seed, progress=progress)
    model.save(folder / "orchids.bwm")
    answers = model.identify(new)
    if as_json:
        show_json(model.to_json() | {"new_samples": records(answers)})
    else:
        show_training(model)
        show("\nNew simulated samples")
        show_answers(answers)
        show(f"\nSaved the model in {folder}")
    options.write_report(model, (folder / "orchids.report.html").absolute())
