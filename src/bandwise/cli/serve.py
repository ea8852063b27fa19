"""The `serve` command."""

import sys
import webbrowser
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bandwise
from bandwise.cli.terminal import notice
from bandwise.errors import BandwiseError

Models = Annotated[
    list[Path] | None, Argument(metavar="[MODEL]...", help="Model files to offer on the page.")
]
Port = Annotated[
    int, Option("--port", min=0, max=65535, metavar="N", help="0 takes any port that is free.")
]
MaxUpload = Annotated[
    int, Option("--max-upload", min=1, metavar="MB", help="The most that one upload may hold.")
]
Browser = Annotated[bool, Option("--browser/--no-browser", help="Open the page in a browser.")]


def serve(
    models: Models = None, port: Port = 8765, max_upload: MaxUpload = 1000, browser: Browser = True
) -> None:
    """Identify and train on a web page that only this computer can open."""
    if not all(map(find_spec, ("fastapi", "python_multipart", "uvicorn"))):
        raise BandwiseError(
            "The web page needs more packages.",
            'In the project\'s folder, run: pip install ".[web]"',
        )
    from bandwise.web.app import create_app
    from bandwise.web.server import listen, run

    app = create_app([(path.name, bandwise.load(path)) for path in models or ()], max_upload)
    with listen(port) as listener:
        host, port = listener.getsockname()
        address = f"http://{host}:{port}"
        print(f"Bandwise is at {address}", flush=True)
        notice("Leave this window open while you use the page. Ctrl-C stops it.")
        if browser and sys.stderr.isatty():
            webbrowser.open(address)
        run(app, listener)
