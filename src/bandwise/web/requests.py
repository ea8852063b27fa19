"""What requests carry, and how answers are sent as files."""

from collections.abc import AsyncIterator
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Request, Response
from pydantic import BaseModel, ConfigDict
from starlette.datastructures import FormData, UploadFile

from bandwise.errors import BandwiseError
from bandwise.web.store import Store
from bandwise.web.uploads import Sent

MOST_FILES = 50_000


class ReadOptions(BaseModel):
    """The options of `bandwise.read` that the page offers."""

    model_config = ConfigDict(extra="forbid")

    label: str | None = None
    group: list[str] | None = None
    sheet: str | None = None
    kind: str | None = None
    unit: str | None = None
    layout: str | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        """A lone group may also be a pattern, several columns or 'none', as in `read`."""
        group = self.group[0] if self.group and len(self.group) == 1 else self.group
        return {name: getattr(self, name) for name in ReadOptions.model_fields} | {"group": group}


def files(form: FormData, field: str = "files") -> list[Sent]:
    """The files in a `field` of the form, under their names with forward slashes."""
    sent = [item for item in form.getlist(field) if isinstance(item, UploadFile)]
    if not sent:
        raise BandwiseError("No file came.", "Send it as a form, in a field named '{}'.", field)
    return [
        ((item.filename or "unnamed").replace("\\", "/").lstrip("/"), item.file) for item in sent
    ]


def download(content: bytes, name: str) -> Response:
    """A response that the browser saves under `name`."""
    header = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=header, media_type="application/octet-stream")


async def _form(request: Request) -> AsyncIterator[FormData]:
    async with request.form(max_files=MOST_FILES) as form:
        yield form


async def _store(request: Request) -> Store:
    return request.app.state.store


Form = Annotated[FormData, Depends(_form)]
TheStore = Annotated[Store, Depends(_store)]
