"""Parallel work: across folds and views, with one BLAS thread each.

The matrices here are small. BLAS threads gain little on them, and spin for ten times as long when
another program wants the same cores.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import TypeVar

import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller finds it)
from joblib import Parallel, cpu_count, delayed
from threadpoolctl import ThreadpoolController

from bandwise.errors import BandwiseError
from bandwise.utils.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limit = ExitStack()
_users = 0
_share = threading.local()
_all_cores = cache(cpu_count)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread. The limit is process-wide, so the last to leave lifts it."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@contextmanager
def cores(count: int | None) -> Iterator[None]:
    """Give the work inside this many cores. None leaves things as they are."""
    if count is not None and count < 1:
        raise BandwiseError(f"{count} jobs cannot do the work. Use 1 or more.")
    before = getattr(_share, "cores", None)
    _share.cores = count or before
    try:
        yield
    finally:
        _share.cores = before


def threaded(task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Run the parts of one fit or prediction on this machine's free cores."""
    workers = min(_free_cores(), len(items))
    with one_blas_thread():
        if workers <= 1:
            return [task(item) for item in items]
        with ThreadPoolExecutor(workers) as pool:
            return list(pool.map(partial(_run, task, _free_cores() // workers), items))


def spread(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int | None = None,
    progress: Progress = silent,
    stage: str = "",
) -> list[Result]:
    """Run whole folds or permutations through joblib: on threads, or on the backend in force."""
    if getattr(_share, "in_task", False):
        return threaded(task, items)
    with cores(jobs):
        workers = _free_cores()
    parallel = Parallel(workers, prefer="threads", return_as="generator", batch_size=1)
    each = max(1, workers // max(1, len(items)))
    results: list[Result] = []
    progress(stage, 0, len(items))
    with one_blas_thread():
        for result in parallel(delayed(_run)(task, each, item) for item in items):
            results.append(result)
            progress(stage, len(results), len(items))
    return results


def _free_cores() -> int:
    return getattr(_share, "cores", None) or _all_cores()


def _run(task: Callable[[Item], Result], n_cores: int, item: Item) -> Result:
    before, _share.in_task = getattr(_share, "in_task", False), True
    try:
        with cores(n_cores), one_blas_thread():
            return task(item)
    finally:
        _share.in_task = before
