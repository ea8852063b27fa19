"""Names as a figure can show them: as plain text, short, and still different from each other."""

import html
from collections import Counter
from collections.abc import Iterable
from os.path import commonprefix

LONGEST_LABEL = 32


def text(words: object) -> str:
    """Users' words as Plotly must be given them, since it reads tags, fields and TeX in text."""
    return html.escape(str(words), quote=False).replace("{", "&#123;").replace("$", "&#36;")


def short_names(names: Iterable[str], longest: int = LONGEST_LABEL) -> list[str]:
    """Names of about `longest` characters at most. Those that differ still differ."""
    names = list(names)
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        alike.setdefault(_both_ends(name, longest), []).append(name)
    short = {
        name: ends if len(group) == 1 else _where_it_differs(name, group, longest)
        for ends, group in alike.items()
        for name in group
    }
    uses = Counter(short.values())
    for number, (name, shown) in enumerate(short.items(), 1):
        if uses[shown] > 1:
            short[name] = f"{shown} [{number}]"
    return [short[name] for name in names]


def _both_ends(name: str, longest: int) -> str:
    half = longest // 2
    return name if len(name) <= longest else f"{name[:half]}…{name[1 - half :]}"


def _where_it_differs(name: str, group: list[str], longest: int) -> str:
    """Its start, and then the first word in which the names of the group differ."""
    shared = commonprefix(group)  # noqa: RUF071, as these are not paths
    head = name[: longest // 3]
    start = max(shared.rfind(" ") + 1, len(shared) - longest // 4)
    room = longest - len(head) - 1
    rest = name[start:]
    return f"{head}…{rest}" if len(rest) <= room else f"{head}…{rest[: room - 1]}…"
