"""Things of one kind, each in a folder of its own that is named for its id.

A thing exists once its about.json does, which is written last and in one step.
"""

import re
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bandwise.errors import BandwiseError
from bandwise.utils.atomic import replacing
from bandwise.web.refusals import Refused

ABOUT = "about.json"
_ID = re.compile(r"[0-9a-f]{4}[0-9a-z-]{12,60}")


class Item(BaseModel):
    """What is known of a saved thing.

    Attributes
    ----------
    id, name : str
    date : datetime
    deleted : bool
        Whether the user deleted it. It stays on the disk while a result needs it.
    """

    model_config = ConfigDict(frozen=True)

    id: str
    name: str
    date: datetime = Field(default_factory=lambda: datetime.now().astimezone())
    deleted: bool = False


Kept = TypeVar("Kept", bound=Item)


def new_id(ending: str) -> str:
    """An id that sorts by time.

    Parameters
    ----------
    ending : str
        A word that tells what it names.
    """
    return f"{datetime.now():%Y%m%d-%H%M%S-%f}{secrets.token_hex(2)}-{ending}"


def damaged(path: Path) -> BandwiseError:
    """The error for a saved file that cannot be read.

    Parameters
    ----------
    path : Path
    """
    remedy = "Restore it from a backup, or do the work again."
    return BandwiseError("is missing, damaged, or from a later Bandwise.", remedy, source=path)


class Shelf(Generic[Kept]):
    """The saved things of one kind.

    Parameters
    ----------
    path : Path
        Their folder.
    kind : type
        What their about.json holds.
    """

    def __init__(self, path: Path, kind: type[Kept]) -> None:
        self.path = path
        self.kind = kind
        self.lock = threading.RLock()
        """Windows cannot replace a file while another thread reads it."""

    def __contains__(self, id: str) -> bool:
        return bool(_ID.fullmatch(id)) and (self.path / id / ABOUT).is_file()

    def __getitem__(self, id: str) -> Kept:
        with self.lock:
            if id not in self:
                cause = f"This is not in the folder {self.path.parent}."
                raise Refused(404, BandwiseError(cause, "It may have been deleted."))
            about = self.path / id / ABOUT
            try:
                return self.kind.model_validate_json(about.read_bytes())
            except (OSError, ValidationError) as error:
                raise damaged(about) from error

    def get(self, id: str) -> Kept | None:
        """A thing, or None if it is not here.

        Parameters
        ----------
        id : str
        """
        if id not in self:
            return None
        return self[id]

    def items(self, ending: str = "", deleted_too: bool = False) -> Iterator[Kept]:
        """The last id first. Each is read only when it is reached.

        Parameters
        ----------
        ending : str
            What their ids must end in.
        deleted_too : bool
        """
        for id in sorted((path.name for path in self.path.glob(f"*{ending}")), reverse=True):
            with suppress(Refused, BandwiseError):  # one that is damaged must not hide the others
                item = self[id]
                if deleted_too or not item.deleted:
                    yield item

    @contextmanager
    def adding(self, id: str) -> Iterator[Path]:
        """Yield the folder for a thing. Unless the thing is saved by the end, nothing stays.

        Parameters
        ----------
        id : str
        """
        place = self.path / id
        try:
            place.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"cannot be written to ({error.strerror})."
            raise BandwiseError(cause, "Check the disk.", source=self.path.parent) from error
        try:
            yield place
        finally:
            if id not in self:
                shutil.rmtree(place, ignore_errors=True)

    def save(self, item: Kept, **changes: object) -> Kept:
        """Write what is known of a thing, and return that.

        Parameters
        ----------
        item : Item
        **changes
            New values for its attributes.
        """
        item = item.model_copy(update=changes)
        with self.lock, replacing(self.path / item.id / ABOUT) as file:
            file.write(item.model_dump_json(indent=1).encode())
        return item

    def remove(self, item: Kept) -> None:
        """Take a thing off the disk.

        Parameters
        ----------
        item : Item
        """
        with self.lock:
            (self.path / item.id / ABOUT).unlink(missing_ok=True)
        shutil.rmtree(self.path / item.id, ignore_errors=True)
