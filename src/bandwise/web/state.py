"""The parts of the server, as the functions that answer requests ask for them."""

from typing import Annotated

from fastapi import Depends, Request

from bandwise.web.runner import Runner
from bandwise.web.storage.folder import Folder


async def _folder(request: Request) -> Folder:
    return request.app.state.folder


async def _runner(request: Request) -> Runner:
    return request.app.state.runner


TheFolder = Annotated[Folder, Depends(_folder)]
TheRunner = Annotated[Runner, Depends(_runner)]
