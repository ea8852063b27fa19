"""The scripts and the style. Their types are stated here, as Windows' registry may be wrong."""

from importlib.resources import files

import plotly
from fastapi import APIRouter, Response
from plotly.offline import get_plotlyjs
from starlette.exceptions import HTTPException

PLOTLY = f"plotly-{plotly.__version__}.js"
_PLACES = {
    "page.css": ("bandwise.web", "static", "text/css"),
    "page.js": ("bandwise.web", "static", "text/javascript"),
    "dropping.js": ("bandwise.web", "static", "text/javascript"),
    "plots.js": ("bandwise.report", "assets", "text/javascript"),
}

router = APIRouter(prefix="/assets")


@router.get(f"/{PLOTLY}")
def _plotly() -> Response:
    for_ever = {"cache-control": "max-age=31536000, immutable"}
    return Response(get_plotlyjs(), headers=for_ever, media_type="text/javascript")


@router.get("/{name}")
def _asset(name: str) -> Response:
    if name not in _PLACES:
        raise HTTPException(404)
    package, folder, media_type = _PLACES[name]
    return Response((files(package) / folder / name).read_bytes(), media_type=media_type)
