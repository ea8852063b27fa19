"""Jobs in the background: starting one, how far it has come, and stopping it."""

import logging
import threading
from contextlib import nullcontext
from dataclasses import dataclass

from bandwise.errors import BandwiseError
from bandwise.web.fields import LEARNING, Settings
from bandwise.web.refusals import unforeseen
from bandwise.web.spelling import on_page_of
from bandwise.web.storage.folder import Folder, Job
from bandwise.web.storage.shelf import new_id
from bandwise.web.tasks import Outcome, perform

QUICK = 1.0
"""The seconds for which `start` waits, so that a quick job is never shown as running."""
INTERRUPTED = "Bandwise stopped before this was finished. The files are kept: start it again."


class _Stopped(Exception):
    """The user stopped the job. It is no BandwiseError, which a workflow might list and survive."""


@dataclass
class Running:
    """How far a job has come. Its workflow calls this with a stage, the steps done and all steps.

    Attributes
    ----------
    stage : str
    done, total : int
    stopping : bool
        Whether to end the job at its next step.
    """

    stage: str = "Waiting for another training to finish"
    done: int = 0
    total: int = 0
    stopping: bool = False

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self.stopping:
            raise _Stopped
        self.stage, self.done, self.total = stage, done, total


class Runner:
    """Does each job in a thread of its own, and one training at a time.

    Parameters
    ----------
    folder : Folder
    """

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.running: dict[str, Running] = {}
        self._unsaved: dict[str, Outcome] = {}
        self._one_training = threading.Lock()

    def start(self, task: str, settings: Settings) -> Job:
        """Save what is asked for, and begin.

        Parameters
        ----------
        task : str
        settings : dict
        """
        names = self.folder.names(settings)
        job = Job(id=new_id(task), name=names["files"], task=task, settings=settings, names=names)
        with self.folder.jobs.adding(job.id):
            self.folder.jobs.save(job)
        self.running[job.id] = Running()
        thread = threading.Thread(target=self._run, args=(job,), daemon=True)
        thread.start()
        thread.join(0 if task in LEARNING else QUICK)
        return job

    def job(self, id: str) -> Job:
        """A job as it stands. One that has neither totals nor an error is running.

        Parameters
        ----------
        id : str
        """
        was_running = id in self.running  # asked first, since the job may end at any moment
        job = self.folder.jobs[id]
        if was_running or job.totals or job.error:
            return job
        return job.model_copy(update=self._unsaved.get(id, {"error": INTERRUPTED}))

    def _run(self, job: Job) -> None:
        with on_page_of(job.task):
            outcome = self._outcome(job)
            try:
                self.folder.jobs.save(job, **outcome)
            except BandwiseError as error:  # as when the disk is full
                self._unsaved[job.id] = {"error": outcome.get("error", str(error))}
            finally:
                del self.running[job.id]

    def _outcome(self, job: Job) -> Outcome:
        try:
            with self._one_training if job.task in LEARNING else nullcontext():
                return perform(self.folder, job, self.running[job.id])
        except BandwiseError as error:
            return {"error": str(error), "options": tuple(each.name for each in error.options)}
        except _Stopped:
            return {"error": "You stopped this before it was finished."}
        except Exception as error:
            logging.exception("%s failed.", job.id)
            return {"error": unforeseen(error)}
