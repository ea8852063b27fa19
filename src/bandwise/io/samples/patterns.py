"""Patterns that take the class or the sample out of a name, such as `{label}_*`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bandwise.errors import BandwiseError, Option
from bandwise.io.folders import File
from bandwise.spectra.spectra import REPEAT_MARK

Group = str | Sequence[str] | None

_FIELD = re.compile(r"\{[A-Za-z_]\w*\}")
_EXTENSION = re.compile(r"\.[A-Za-z]\w*$")
_WILDCARDS = {"*": ".*", "?": "."}


class Found(NamedTuple):
    """What a pattern took out of one name."""

    label: str
    sample: str
    has_folder: bool
    """Whether the pattern saw the class folder too."""


def could_be_pattern(text: str) -> bool:
    """Whether `text` has a character that patterns have, and most titles do not."""
    return bool(set("({[\\^*+$") & set(text))


class Pattern:
    """`{label}_{sample}_*`, or a regular expression, given for the option called `option`."""

    def __init__(self, text: str, option: str) -> None:
        self.text = text
        self.option = Option(option)
        try:
            self._expression = _from_fields(text) if _FIELD.search(text) else re.compile(text)
        except re.error as error:
            example = Option(option, "{label}_*" if option == "label" else "{sample}_*")
            raise BandwiseError(
                f"'{text}' is neither a column nor a pattern ({error}).",
                "A pattern looks like {}.",
                example,
            ) from error

    def search_all(self, files: list[File], names: list[str]) -> list[Found | None]:
        """For each name. A repeat such as `s1_redo` or `s1 (1)` joins `s1`, if there is one."""
        found = list(map(self._search, files, names))
        repeats = {}
        for row, (file, name) in enumerate(zip(files, names, strict=True)):
            first = file._replace(name=_unmarked(file.name)), _unmarked(name)
            if first != (file, name):
                repeats[row] = self._search(*first)
        known = {each for row, each in enumerate(found) if each and row not in repeats}
        for row, unmarked in repeats.items():
            if found[row] is None or (found[row] not in known and unmarked in known):
                found[row] = unmarked
        return found

    def _search(self, file: File, name: str) -> Found | None:
        """In a row's `name`, or else in more and more of its file's."""
        base = file.name.rpartition("/")[2]
        stem = _EXTENSION.sub("", base)
        below_class = "/".join([*file.folders[1:], base])
        for form in filter(None, (name, stem, base, below_class, file.name)):
            if match := self._expression.search(form):
                fields = [field or "" for field in match.groups()] or [match[0]]
                label = match.groupdict().get("label") or fields[0]
                return Found(label, "/".join(fields), form == file.name)
        return None

    def mismatch(self, name: str) -> BandwiseError:
        """The error for a name in which nothing was found."""
        return BandwiseError(
            f"does not match the pattern '{self.text}'.",
            "Rename it, change {}, or leave it out with {}.",
            self.option,
            Option("exclude"),
            source=name,
        )


def _unmarked(name: str) -> str:
    stem = re.sub(r"\.\w+$", "", name)
    return REPEAT_MARK.sub("", stem) + name[len(stem) :]


def _from_fields(text: str) -> re.Pattern[str]:
    """A label takes as little as it can, and a sample as much."""
    expression = ""
    for piece in re.split(r"(\{\w+\}|[*?])", text):
        if piece == "{label}":
            expression += "(?P<label>.+?)"
        elif _FIELD.fullmatch(piece):
            expression += "(.+)"
        else:
            expression += _WILDCARDS.get(piece, re.escape(piece))
    return re.compile(f"^{expression}$", re.IGNORECASE)
