"""Options as the page spells them, and as the interface for lab systems does."""

from contextlib import AbstractContextManager
from functools import partial
from urllib.parse import quote

from starlette.types import ASGIApp, Receive, Scope, Send

from bandwise.errors import Option, spelling_options
from bandwise.web.fields import FIELDS, TASKS

QUERY_PARAMETERS = ("model", "label", "group", "kind", "unit", "sheet", "layout")


def as_field(option: Option, task: str | None = None) -> str:
    """The field of an option, with its page if that is another.

    Parameters
    ----------
    option : Option
    task : str, optional
        That of the page on which the message is shown.
    """
    pages = ("identify", "train", *TASKS)  # a message that leads to another page means one of these
    owners = [name for name in pages if option.name in TASKS[name].fields]
    if not owners:
        return _offered_elsewhere(option)
    # A library's notes are shown beside each search of it, which has fields of the same names.
    whose = "the library's" if task == "library" and task in owners else "the"
    field = f'{whose} field "{FIELDS[option.name].title}"'
    if task and task not in owners:
        field += f' of the page "{TASKS[owners[0]].verb}"'
    return field if option.value is None else f'"{option.value}" in {field}'


def on_page_of(task: str) -> AbstractContextManager[None]:
    """Inside, messages name the fields of a task.

    Parameters
    ----------
    task : str
    """
    return spelling_options(partial(as_field, task=task))


def as_query_parameter(option: Option) -> str:
    """What a lab system adds to its request.

    Parameters
    ----------
    option : Option
    """
    if option.name not in QUERY_PARAMETERS:
        return _offered_elsewhere(option)
    return f"?{option.name}={quote(option.value or '', safe='')}"


def _offered_elsewhere(option: Option) -> str:
    setting = option.name if option.value is None else f"{option.name} {option.value}"
    return f'the option "{setting}" of the command line or Python'


class SpellOptions:
    """Middleware that sets the spelling for each request.

    Parameters
    ----------
    app : ASGIApp
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from_lab_system = scope.get("path", "").startswith("/api/")
        with spelling_options(as_query_parameter if from_lab_system else as_field):
            await self.app(scope, receive, send)
