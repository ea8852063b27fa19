"""Errors as the server sends them: the whole text, and its parts."""

from dataclasses import asdict
from typing import Any

from starlette.responses import JSONResponse

from bandwise.errors import BandwiseError


def error_json(error: BandwiseError) -> dict[str, Any]:
    return {
        "error": str(error),
        "source": error.source,
        "cause": error.cause,
        "remedy": error.remedy,
        "options": [asdict(option) for option in error.options],
    }


def refusal(error: BandwiseError, status: int = 400) -> JSONResponse:
    return JSONResponse(error_json(error), status)
