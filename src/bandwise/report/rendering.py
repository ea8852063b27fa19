"""A report's elements to HTML."""

import base64
import json
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from bandwise.report.elements import Figure, Heading, Plot, Table, in_words


def render(template: str, **context: Any) -> str:
    return _templates().get_template(template).render(context)


def plot_json(plot: Plot) -> str:
    return json.dumps(plot, default=_packed, separators=(",", ":"), allow_nan=False)


def _packed(values: np.ndarray | np.generic) -> Any:
    """Plotly's typed arrays: a third of the size of decimal text, and far quicker to write."""
    if not values.ndim or values.dtype.kind not in "fiu":
        return values.tolist()
    data = base64.b64encode(values.astype("<f4").tobytes())
    shape = ",".join(map(str, values.shape))
    return {"dtype": "f4", "bdata": data.decode(), "shape": shape}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("bandwise.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies |= {"json.dumps_function": plot_json, "json.dumps_kwargs": {}}
    templates.globals["plotly"] = get_plotlyjs
    templates.filters["in_words"] = in_words
    templates.tests["heading"] = lambda element: isinstance(element, Heading)
    templates.tests["figure"] = lambda element: isinstance(element, Figure)
    templates.tests["table"] = lambda element: isinstance(element, Table)
    return templates
