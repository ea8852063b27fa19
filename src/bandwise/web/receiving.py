"""From a form to files on the disk. However many there are, only one is open at a time."""

from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from bandwise.errors import BandwiseError
from bandwise.web.files import Files
from bandwise.web.refusals import Refused

MOST_FILES = 50_000


async def received(request: Request, folder: Path) -> Files:
    """Store the files in the field "files" of a form.

    Parameters
    ----------
    request : Request
    folder : Path
        An empty folder for them.
    """
    _, parameters = parse_options_header(request.headers.get("content-type"))
    form = _Form(folder)
    if boundary := parameters.get(b"boundary"):
        try:
            with form.open_file:
                parser = form.parser(boundary)
                async for chunk in request.stream():
                    await run_in_threadpool(parser.write, chunk)
        except (FormParserError, ClientDisconnect):
            form.complete = False
        except OSError as error:
            cause = f"The files cannot be stored ({error.strerror})."
            raise BandwiseError(cause, "Make room on the disk of {}.", folder.parent) from error
        if not form.complete:
            raise BandwiseError("The form is damaged or incomplete.", "Send it again.")
    if not form.names:
        raise BandwiseError("No file came.", "Send it as a form, in a field named 'files'.")
    return Files(folder, form.names)


class _Form:
    """Takes the pieces of a form as they are parsed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names: list[str] = []
        self.complete = False
        self.open_file = ExitStack()
        self._file: BinaryIO | None = None
        self._headers: list[tuple[bytearray, bytearray]] = []

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_begin": lambda: self._headers.append((bytearray(), bytearray())),
                "on_header_field": lambda data, a, b: self._headers[-1][0].extend(data[a:b]),
                "on_header_value": lambda data, a, b: self._headers[-1][1].extend(data[a:b]),
                "on_headers_finished": self._begin_part,
                "on_part_data": self._write,
                "on_part_end": self.open_file.close,
                "on_end": self._end,
            },
        )

    def _begin_part(self) -> None:
        headers = {bytes(name).lower(): bytes(value) for name, value in self._headers}
        _, about = parse_options_header(headers.get(b"content-disposition"))
        self._headers, self._file = [], None
        if about.get(b"name") != b"files" or b"filename" not in about:
            return
        if len(self.names) == MOST_FILES:
            cause = f"The upload is over the limit of {MOST_FILES:,} files."
            raise Refused(413, BandwiseError(cause, "Send fewer at a time."))
        path = self.folder / str(len(self.names))
        name = about[b"filename"].decode(errors="replace")
        self.names.append(name.replace("\\", "/").lstrip("/") or "unnamed")
        self._file = self.open_file.enter_context(path.open("xb"))

    def _write(self, data: bytes, start: int, end: int) -> None:
        if self._file:
            self._file.write(data[start:end])

    def _end(self) -> None:
        self.complete = True
