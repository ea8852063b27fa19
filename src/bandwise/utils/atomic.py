"""Writing a file so that a failure leaves the old one whole."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bandwise.errors import BandwiseError

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once it is complete."""
    target = Path(path).resolve()
    _check_replaceable(path)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise BandwiseError(
            f"{path}: cannot be written ({error.strerror}). Close it if it is open in another "
            "program, or choose another place."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def _check_replaceable(path: PathLike) -> None:
    if Path(path).exists() and not Path(path).is_file():
        raise BandwiseError(f"{path}: is a folder or a device. Give a file name for the output.")


def check_kind(path: PathLike | None, suffixes: tuple[str, ...], start: bytes, what: str) -> None:
    """Refuse to replace a file of another kind: its name was probably typed in the wrong place."""
    if path and (target := Path(path)).is_file() and target.suffix.lower() not in suffixes:
        with target.open("rb") as file:
            head = file.read(64)
        if head and start not in head.lower():
            raise BandwiseError(f"{path}: exists, and is not {what}. Choose another name.")


def check_output(path: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse, before any work is done, an output that has no place or would replace an input."""
    target = Path(path)
    _check_replaceable(path)
    if not target.resolve().parent.is_dir():
        raise BandwiseError(f"{path}: its folder does not exist. Create it, or choose another.")
    if target.exists() and any(Path(item).exists() and target.samefile(item) for item in inputs):
        raise BandwiseError(f"{path}: is also an input. Choose another name for the output.")
