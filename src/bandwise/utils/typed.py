"""What users type, on the command line or the page."""

import json
from typing import Any


def parameter_value(text: str) -> Any:
    """A number, list, truth value or None if the text is one, and otherwise the text."""
    try:
        return json.loads(text.lower().replace("none", "null"))
    except ValueError:
        return text
