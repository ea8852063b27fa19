"""Options as the command line spells them."""

import re

from bandwise.errors import Option

_FLAGS = {"ranges": "range", "settings": "set"}


def as_flag(option: Option) -> str:
    flag = f"--{_FLAGS.get(option.name, option.name)}"
    if option.value is None:
        return flag
    # Double quotes work in every system's terminal.
    plain = re.fullmatch(r"[\w.,:/=-]+", option.value)
    return f"{flag} {option.value}" if plain else f'{flag} "{option.value}"'
