"""Pages from templates, addresses from settings, and files to download."""

from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from bandwise.report.rendering import plot_json
from bandwise.utils.wording import counted, listed
from bandwise.web.fields import FIELDS, TASKS
from bandwise.web.pages.assets import PLOTLY


def page(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    """A page that the browser does not keep, so that Back shows what is true now.

    Parameters
    ----------
    request : Request
    template : str
    status : int
    **context
        What the template shows.
    """
    state = request.app.state
    shared = {"folder": state.folder, "watch": state.watch, "path": request.url.path}
    text = _templates().get_template(template).render(shared | context)
    return HTMLResponse(text.encode(errors="replace"), status, {"cache-control": "no-store"})


def address(path: str, **query: object) -> str:
    """A path with those parameters that are not empty.

    Parameters
    ----------
    path : str
    **query
    """
    filled = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(filled)}" if filled else path


def form_address(task: str, **query: object) -> str:
    """The address of a task's form.

    Parameters
    ----------
    task : str
    **query
        What is filled in.
    """
    return address("/" if task == "identify" else f"/{task}", **query)


def download(content: bytes, name: str) -> Response:
    """A file that the browser saves.

    Parameters
    ----------
    content : bytes
    name : str
    """
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    headers = {"content-disposition": disposition, "cache-control": "no-store"}
    return Response(content, headers=headers, media_type="application/octet-stream")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("bandwise.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies |= {"json.dumps_function": plot_json, "json.dumps_kwargs": {}}
    templates.globals |= {"FIELDS": FIELDS, "TASKS": TASKS, "PLOTLY": PLOTLY}
    templates.globals.update(address=address, form_address=form_address)
    templates.filters |= {"counted": counted, "listed": listed}
    templates.filters["time"] = lambda date: f"{date:%Y-%m-%d %H:%M}"
    return templates
