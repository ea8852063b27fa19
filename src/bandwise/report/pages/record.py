"""What identifies the data and the software behind a result."""

import os
import re
import shlex
import subprocess
from pathlib import PureWindowsPath

import numpy as np

from bandwise.model.training_set import data_hash
from bandwise.spectra import LabelledSpectra
from bandwise.utils.wording import counted


def command_line(arguments: list[str]) -> str:
    """Quoted as this system's terminal takes it."""
    quoted = _for_windows if os.name == "nt" else shlex.quote
    return " ".join(map(quoted, ["bandwise", *arguments]))


def _for_windows(word: str) -> str:
    """For both cmd.exe and PowerShell, which read braces, commas, & and more as their own."""
    if re.fullmatch(r"[\w./\\:=-]+", word):
        return word
    # The quoting is that of a word with a space, which is then taken out again.
    return '"' + subprocess.list2cmdline([f" {word}"])[2:]


def short(source: str) -> str:
    """Without its folders, whichever system wrote them."""
    return PureWindowsPath(source).name or source


def size(spectra: LabelledSpectra) -> str:
    samples, classes = len(np.unique(spectra.groups)), len(np.unique(spectra.labels))
    return (
        f"{counted(len(spectra))} of {counted(samples, 'sample')} in "
        f"{counted(classes, 'class', 'classes')}"
    )


def data_record(spectra: LabelledSpectra) -> dict[str, str]:
    """The same hash as a model that was trained on these spectra holds."""
    return {"Data": spectra.source, "Data SHA-256": data_hash(spectra)}
