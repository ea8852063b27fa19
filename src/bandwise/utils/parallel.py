"""Parallel work: across folds and views, with one BLAS thread each."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from operator import call
from typing import Any, Generic, TypeVar

from joblib import Parallel, cpu_count, delayed

from bandwise.cluster import sent_once
from bandwise.errors import BandwiseError, Option
from bandwise.utils.blas import one_blas_thread
from bandwise.utils.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

_cores: ContextVar[int | None] = ContextVar("cores", default=None)
_in_task = ContextVar("in_task", default=False)
_all_cores = cache(cpu_count)


@contextmanager
def cores(count: int | None) -> Iterator[None]:
    """Give the work inside this many cores. None leaves things as they are."""
    if count is not None and count < 1:
        raise BandwiseError(
            f"The number of jobs is {count}.", "Use 1 or more for {}.", Option("jobs")
        )
    token = _cores.set(count or _cores.get())
    try:
        yield
    finally:
        _cores.reset(token)


def threaded(task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Run the parts of one fit or prediction on this machine's free cores."""
    workers = min(_free_cores(), len(items))
    with one_blas_thread():
        if workers <= 1:
            return [task(item) for item in items]
        with ThreadPoolExecutor(workers) as pool:
            return list(pool.map(_Task(task, _free_cores() // workers), items))


def spread(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int | None = None,
    progress: Progress = silent,
    stage: str = "",
) -> list[Result]:
    """Run whole folds or permutations through joblib: on threads, or on the backend in force."""
    if _in_task.get():
        return threaded(task, items)
    with cores(jobs):
        workers = _free_cores()
    parallel = Parallel(workers, prefer="threads", return_as="generator", batch_size=1)
    cores_each = max(1, workers // max(1, len(items)))
    shared = sent_once(_Task(task, cores_each))
    done: list[Result] = []
    progress(stage, 0, len(items))
    with one_blas_thread():
        for result in parallel(delayed(call)(shared, item) for item in items):
            done.append(result)
            progress(stage, len(done), len(items))
    return done


def _free_cores() -> int:
    return _cores.get() or _all_cores()


class _Task(Generic[Item, Result]):
    """A function with its share of the cores and its caller's context, which threads lack."""

    def __init__(self, function: Callable[[Item], Result], n_cores: int) -> None:
        self.function = function
        self.n_cores = n_cores
        self.context = copy_context()

    def __call__(self, item: Item) -> Result:
        return self.context.copy().run(self._run, item)

    def __reduce__(self) -> tuple[Any, ...]:
        """A context cannot go to another process. Errors come back as data, to be spelled here."""
        return _Task, (self.function, self.n_cores)

    def _run(self, item: Item) -> Result:
        _in_task.set(True)
        with cores(self.n_cores), one_blas_thread():
            return self.function(item)
