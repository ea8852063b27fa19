"""Holding BLAS to one thread while Bandwise works, and putting it back afterwards.

The matrices here are small. BLAS threads gain little on them, and spin for ten times as long when
another program wants the same cores.

A limit holds for the whole process (OpenBLAS as NumPy ships it) or for the thread that sets it
(MKL, and OpenBLAS on OpenMP). Apple's Accelerate has no limit to set, and is left alone.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_users = 0
_process_limit: Any = None


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread. Any number of threads may enter and leave, in any order."""
    per_process, per_thread = _libraries()
    with _shared_limit(per_process), per_thread.limit(limits=1):
        yield


@cache
def _libraries() -> tuple[ThreadpoolController, ThreadpoolController]:
    """The BLAS libraries with one limit for the process, and those with one for each thread."""
    blas = ThreadpoolController().select(user_api="blas")
    per_process: list[str] = []
    per_thread: list[str] = []
    for library in blas.info():
        paths = per_thread if _limits_each_thread(library) else per_process
        paths.append(library["filepath"])
    return blas.select(filepath=per_process), blas.select(filepath=per_thread)


def _limits_each_thread(library: dict[str, Any]) -> bool:
    if library["internal_api"] == "openblas":
        # Microsoft's OpenMP has one limit for the process.
        return library["threading_layer"] == "openmp" and os.name != "nt"
    return library["internal_api"] == "mkl"


@contextmanager
def _shared_limit(libraries: ThreadpoolController) -> Iterator[None]:
    """The first to enter sets the limit, and the last to leave lifts it."""
    global _users, _process_limit
    with _lock:
        if not _users:
            _process_limit = libraries.limit(limits=1)
            _give_up_control(libraries)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _process_limit.restore_original_limits()
                _give_up_control(libraries)


def _give_up_control(libraries: ThreadpoolController) -> None:
    """threadpoolctl ignores all other threads until the one that set a limit leaves a `with`."""
    with libraries.limit(limits=None):
        pass
