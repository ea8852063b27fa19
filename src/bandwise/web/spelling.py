"""Options as the page spells them, and as the interface for lab systems does."""

from urllib.parse import quote

from starlette.types import ASGIApp, Receive, Scope, Send

from bandwise.errors import Option, spelling_options

FIELDS = {
    "model": "Model",
    "label": "Class column",
    "labels": "Label sheet",
    "group": "Replicates",
    "kind": "Kind of values",
    "unit": "Axis unit",
    "sheet": "Worksheet",
    "layout": "Layout",
}
"""The words with which each option's label starts in index.html."""
QUERY_PARAMETERS = ("model", "label", "group", "kind", "unit", "sheet", "layout")


def as_field(option: Option) -> str:
    if option.name not in FIELDS:
        return _offered_elsewhere(option)
    field = f'the field "{FIELDS[option.name]}"'
    return field if option.value is None else f'"{option.value}" in {field}'


def as_query_parameter(option: Option) -> str:
    if option.name not in QUERY_PARAMETERS:
        return _offered_elsewhere(option)
    return f"?{option.name}={quote(option.value or '', safe='')}"


def _offered_elsewhere(option: Option) -> str:
    setting = option.name if option.value is None else f"{option.name} {option.value}"
    return f'the option "{setting}" of the command line or Python'


class SpellOptions:
    """Middleware that sets the spelling for each request."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from_lab_system = scope.get("path") == "/api/identify"
        with spelling_options(as_query_parameter if from_lab_system else as_field):
            await self.app(scope, receive, send)
