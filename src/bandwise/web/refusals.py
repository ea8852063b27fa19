"""Errors as the server sends them: the whole text, and its parts."""

from dataclasses import asdict

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from bandwise.errors import BandwiseError


class Refused(HTTPException):
    """An error with another status than 400.

    Parameters
    ----------
    status : int
    reason : BandwiseError
    """

    def __init__(self, status: int, reason: BandwiseError) -> None:
        super().__init__(status, str(reason))
        self.reason = reason


def unforeseen(error: Exception) -> str:
    """What the page says of a fault in Bandwise itself.

    Parameters
    ----------
    error : Exception
    """
    if isinstance(error, MemoryError):
        return "There is not enough memory. Try fewer spectra, or a narrower range."
    return f"Bandwise failed ({error!r}). Its window says more."


def refusal(error: BandwiseError, status: int = 400) -> JSONResponse:
    """The answer to a request that cannot be met.

    Parameters
    ----------
    error : BandwiseError
    status : int
    """
    parts = {
        "error": str(error),
        "source": error.source,
        "cause": error.cause,
        "remedy": error.remedy,
        "options": [asdict(option) for option in error.options],
    }
    return JSONResponse(parts, status)
