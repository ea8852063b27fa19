"""The folder in which the page keeps files, models and jobs, and what deleting one takes along."""

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from bandwise.errors import BandwiseError, Option
from bandwise.web.fields import LEARNING, Settings
from bandwise.web.files import Files
from bandwise.web.storage.models import Models
from bandwise.web.storage.results import RESULT_FILE, Hits, load_answers, load_hits
from bandwise.web.storage.shelf import Item, Shelf
from bandwise.workflows.identify import BatchRecord

SAVED_OPTIONS = ("model", "library", "files", "labels")
"""The settings that hold the id of something in the folder."""


class Upload(Item):
    """Files that were dropped on the page.

    Attributes
    ----------
    names : list of str
        As `Files` has them.
    """

    names: list[str]


class Job(Item):
    """A piece of work: what was asked for, and in the end its outcome. Its name is its files'.

    Attributes
    ----------
    task : str
        A key of `TASKS`.
    settings : dict
    names : dict
        For each setting that is an id, its name when the job began.
    totals : str or None
        The outcome in one sentence, once the job is done.
    rows : int
        The rows of its table. Only the list of a watched folder ever gains more.
    made : str or None
        The id of the model that it made.
    notes : tuple of str
        What was assumed.
    error : str or None
        Why it failed.
    options : tuple of str
        Those that could settle the error, or let more files be read.
    """

    task: str
    settings: Settings
    names: dict[str, str]
    totals: str | None = None
    rows: int = 0
    made: str | None = None
    notes: tuple[str, ...] = ()
    error: str | None = None
    options: tuple[str, ...] = ()

    @property
    def needs(self) -> set[str]:
        """The ids of all that it came from or made."""
        ids = [self.made, *map(self.settings.get, SAVED_OPTIONS)]
        return set(filter(None, ids))


class Folder:
    """All that the page keeps.

    Parameters
    ----------
    path : Path
        It is created if need be.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"cannot be used as a folder ({error.strerror})."
            remedy = "Choose another with {}."
            raise BandwiseError(cause, remedy, Option("folder"), source=path) from error
        self._opened = datetime.now().astimezone()
        self.uploads = Shelf(self.path / "files", Upload)
        self.jobs = Shelf(self.path / "results", Job)
        self.models = Models(self.path / "models")
        self.files = lru_cache(8)(self._files)
        """The `Files` of an upload, by its id."""
        self._answers = lru_cache(3)(self._read_answers)
        self._hits = lru_cache(2)(load_hits)

    def shelf_of(self, id: str) -> Shelf:
        """Where a thing is, if it is anywhere.

        Parameters
        ----------
        id : str
        """
        return next((shelf for shelf in (self.models, self.uploads) if id in shelf), self.jobs)

    def names(self, settings: Settings) -> dict[str, str]:
        """The name of each thing that some settings hold the id of.

        Parameters
        ----------
        settings : dict
        """
        ids = {option: settings[option] for option in SAVED_OPTIONS if option in settings}
        return {option: self.shelf_of(id)[id].name for option, id in ids.items()}

    def last_used(self, option: str) -> Iterator[str]:
        """What the latest jobs had as `option`. A model given to `serve` outranks earlier runs.

        Parameters
        ----------
        option : str
        """
        for job in self.jobs.items():
            if self.models.given and job.date < self._opened:
                return
            if option in job.settings and job.task not in (*LEARNING, "watch"):
                yield job.settings[option]

    def answers(self, job: Job) -> BatchRecord:
        """What a finished job of a model found.

        Parameters
        ----------
        job : Job
        """
        return self._answers(job.id, job.settings["model"], job.rows)

    def hits(self, job: Job) -> Hits:
        """What a finished search found.

        Parameters
        ----------
        job : Job
        """
        return self._hits(self.jobs.path / job.id / RESULT_FILE)

    def needed(self) -> set[str]:
        """The ids of all that some job needs."""
        return {id for job in self.jobs.items(deleted_too=True) for id in job.needs}

    def delete(self, id: str) -> None:
        """Delete a thing, and the files that only it needed. A model takes its trainings along.

        Parameters
        ----------
        id : str
        """
        trainings = [job.id for job in self.jobs.items() if job.made == id]
        for each in id, *trainings:
            shelf = self.shelf_of(each)
            shelf.save(shelf[each], deleted=True)
        self._clear({id, *trainings})

    def _clear(self, ids: set[str]) -> None:
        """Remove those that no job needs, if they are deleted or are a job's files."""
        freed: set[str] = set()
        for id in ids - self.needed():
            shelf = self.shelf_of(id)
            if id in shelf and ((item := shelf[id]).deleted or shelf is self.uploads):
                shelf.remove(item)
                freed |= item.needs if isinstance(item, Job) else set()
        if freed:
            self._clear(freed)

    def _files(self, id: str) -> Files:
        return Files(self.uploads.path / id, self.uploads[id].names)

    def _read_answers(self, id: str, model_id: str, rows: int) -> BatchRecord:
        model = self.models.model(model_id)
        with self.jobs.lock:
            record = load_answers(self.jobs.path / id / RESULT_FILE, model)
        return record if len(record.answers) == rows else record.at(range(rows))
