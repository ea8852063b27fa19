"""The `serve` command."""

import sys
import webbrowser
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bandwise.cli.terminal import notice
from bandwise.errors import BandwiseError

HOME_FOLDER = "Bandwise results"

Models = Annotated[
    list[Path] | None, Argument(metavar="[MODEL]...", help="Model files to offer on the page.")
]
Folder = Annotated[
    Path | None,
    Option(
        "--folder",
        metavar="DIR",
        help=f"Where models and results are kept. Default: '{HOME_FOLDER}' in your home folder.",
    ),
]
Watch = Annotated[
    Path | None,
    Option("--watch", metavar="DIR", help="Identify each spectrum that is saved in this folder."),
]
Port = Annotated[
    int, Option("--port", min=0, max=65535, metavar="N", help="0 takes any port that is free.")
]
MaxUpload = Annotated[
    int, Option("--max-upload", min=1, metavar="MB", help="The most that one upload may hold.")
]
Browser = Annotated[bool, Option("--browser/--no-browser", help="Open the page in a browser.")]


def serve(
    models: Models = None,
    folder: Folder = None,
    watch: Watch = None,
    port: Port = 8765,
    max_upload: MaxUpload = 1000,
    browser: Browser = True,
) -> None:
    """Identify, verify, search and train on a web page that only this computer can open."""
    if not all(map(find_spec, ("fastapi", "filelock", "python_multipart", "uvicorn"))):
        raise BandwiseError(
            "The web page needs more packages.",
            'In the project\'s folder, run: pip install ".[web]"',
        )
    from bandwise.web.app import create_app
    from bandwise.web.server import listen, run

    folder = folder or Path.home() / HOME_FOLDER
    with listen(port) as listener:
        app = create_app(folder, models or (), watch, max_upload)
        host, port = listener.getsockname()
        address = f"http://{host}:{port}"
        print(f"Bandwise is at {address}", flush=True)
        notice(f"Models and results are kept in {folder.resolve()}")
        notice("Leave this window open while you use the page. Ctrl-C stops it.")
        if browser and sys.stderr.isatty():
            webbrowser.open(f"{address}/watch" if watch else address)
        run(app, listener)
