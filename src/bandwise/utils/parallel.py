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

_all_cores = cache(cpu_count)
_free_cores: ContextVar[Callable[[], int]] = ContextVar("free_cores", default=_all_cores)
_in_task = ContextVar("in_task", default=False)


@contextmanager
def cores(count: int | None) -> Iterator[None]:
    """Give the work inside this many cores. None leaves things as they are."""
    if count is not None and count < 1:
        raise BandwiseError(
            f"The number of jobs is {count}.", "Use 1 or more for {}.", Option("jobs")
        )
    token = _free_cores.set(_free_cores.get() if count is None else lambda: count)
    try:
        yield
    finally:
        _free_cores.reset(token)


def threaded(task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Run the parts of one fit or prediction on this machine's free cores."""
    n_cores = free_cores()
    workers = min(n_cores, len(items))
    with one_blas_thread():
        if workers <= 1:
            return [task(item) for item in items]
        with ThreadPoolExecutor(workers) as pool:
            return list(pool.map(_Task(task, n_cores, len(items)), items))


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
        workers = free_cores()
    parallel = Parallel(workers, prefer="threads", return_as="generator", batch_size=1)
    shared = sent_once(_Task(task, workers, len(items)))
    done: list[Result] = []
    progress(stage, 0, len(items))
    with one_blas_thread():
        for result in parallel(delayed(call)(shared, item) for item in items):
            done.append(result)
            progress(stage, len(done), len(items))
    return done


def free_cores() -> int:
    """How many cores the work at hand may use now."""
    return _free_cores.get()()


class _Task(Generic[Item, Result]):
    """A function with its share of the cores and its caller's context, which threads lack."""

    def __init__(self, function: Callable[[Item], Result], n_cores: int, n_items: int) -> None:
        self.function = function
        self.n_cores = n_cores
        self.n_unfinished = n_items
        self.context = copy_context()

    def __call__(self, item: Item) -> Result:
        return self.context.copy().run(self._run, item)

    def __reduce__(self) -> tuple[Any, ...]:
        """A context cannot go to another process. Errors come back as data, to be spelled here."""
        return _Task, (self.function, self._share(), 1)

    def _run(self, item: Item) -> Result:
        _in_task.set(True)
        _free_cores.set(self._share)
        with one_blas_thread():
            result = self.function(item)
        self.n_unfinished -= 1
        return result

    def _share(self) -> int:
        """It grows as other items finish, so that no core waits for the last one."""
        return max(1, self.n_cores // max(1, self.n_unfinished))
