"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bandwise.errors import BandwiseError

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path`, and its permissions, once it is complete."""
    check_replaceable(path)
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # there is no old file, or the disk has no permissions
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise BandwiseError(
            f"cannot be written ({error.strerror}).",
            "Close it if it is open in another program, or choose another place.",
            source=path,
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(path: PathLike) -> None:
    """Refuse to write in the place of a folder, a device or a read-only file."""
    target = Path(path)
    if not target.exists():
        return
    if not target.is_file():
        remedy = "Give a file name for the output."
        raise BandwiseError("is a folder or a device.", remedy, source=path)
    if not os.access(target, os.W_OK):
        raise BandwiseError("is read-only.", "Choose another name for the output.", source=path)
