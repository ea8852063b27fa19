"""Who may ask, and how much they may send.

Loopback alone is not enough: any site that the user visits can make their browser call it.
"""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bandwise.errors import BandwiseError
from bandwise.web.refusals import Refused, refusal

_LOOPBACK = re.compile(r"(?i)(localhost|127\.0\.0\.1)(:\d+)?")
_PROTECTIONS = {
    "x-content-type-options": "nosniff",
    "x-frame-options": "SAMEORIGIN",
    "cross-origin-resource-policy": "same-origin",
}


class Guard:
    """Middleware that refuses other hosts, other sites' pages and uploads that are too large.

    Parameters
    ----------
    app : ASGIApp
    max_megabytes : int
        The most that one upload may hold.
    """

    def __init__(self, app: ASGIApp, max_megabytes: int) -> None:
        self.app = app
        self.max_bytes = max_megabytes * 1_000_000
        self.too_large = BandwiseError(
            f"The upload is over the limit of {max_megabytes:,} MB.",
            "Send fewer files at a time, or start again with: bandwise serve --max-upload MB",
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self.max_bytes:
                raise Refused(413, self.too_large)
            return message

        async def protecting(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PROTECTIONS)
            await send(message)

        answer = self._refusal(scope) if scope["type"] == "http" else None
        respond = self.app if answer is None else answer
        await respond(scope, counting, protecting)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        # Another site's name can be made to point here, and would then be the same origin.
        host = headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            remedy = "Open Bandwise as localhost or 127.0.0.1."
            return refusal(BandwiseError("Other host names are refused.", remedy), 403)
        followed_a_link = (scope["method"], scope["path"]) == ("GET", "/")
        own_origin = headers.get("origin") in (None, f"http://{host}")
        own_site = headers.get("sec-fetch-site") in (None, "none", "same-origin")
        if not (followed_a_link or (own_origin and own_site)):
            return refusal(BandwiseError("Requests from other sites' pages are refused."), 403)
        if int(headers.get("content-length", 0)) > self.max_bytes:
            return refusal(self.too_large, 413)
        return None
