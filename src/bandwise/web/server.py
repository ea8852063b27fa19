"""Serving on loopback, and on nothing else."""

import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from bandwise.errors import BandwiseError, Option


def listen(port: int) -> socket.socket:
    """A socket that only this computer can reach.

    Parameters
    ----------
    port : int
        0 takes any port that is free.
    """
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise BandwiseError(
            f"Port {port} cannot be used: perhaps the page is being served already.",
            "Open {}, or choose another {}.",
            f"http://127.0.0.1:{port}",
            Option("port"),
        ) from error
    # Connections inherit this. Without it, a short answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until Ctrl-C.

    Parameters
    ----------
    app : ASGIApp
    listener : socket
        From `listen`.
    """
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
