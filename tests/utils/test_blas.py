import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import ThreadpoolController, threadpool_info

from bandwise.utils import blas
from bandwise.utils.blas import one_blas_thread
from bandwise.utils.parallel import cores, threaded


def thread_counts():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def overlap(count):
    """Two living threads, of which the first to enter is the first to leave. Gives their counts."""
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        limits = {first: one_blas_thread(), second: one_blas_thread()}
        for thread, limit in limits.items():
            thread.submit(limit.__enter__).result()
        inside = []
        for thread, limit in limits.items():
            inside.append(thread.submit(count).result())
            thread.submit(limit.__exit__, None, None, None).result()
        return inside, [thread.submit(count).result() for thread in limits]


class PerThreadLibrary(threading.local):
    """What threadpoolctl sees of MKL."""

    user_api, internal_api, prefix, filepath, num_threads = "blas", "mkl", "mkl_rt", "mkl_rt.dll", 4

    def info(self, **_):
        names = ("user_api", "internal_api", "prefix", "filepath", "num_threads")
        return {name: getattr(self, name) for name in names}

    def set_num_threads(self, count):
        self.num_threads = count


@pytest.fixture
def pretend_loaded(monkeypatch):
    def load(*libraries):
        controller = ThreadpoolController()
        controller.lib_controllers = list(libraries)
        monkeypatch.setattr(blas, "ThreadpoolController", lambda: controller)
        blas._libraries.cache_clear()

    yield load
    blas._libraries.cache_clear()


def test_overlapping_work_leaves_blas_as_it_was():
    shared, per_thread = blas._libraries()
    if not shared.info() or per_thread.info():
        pytest.skip("this BLAS has no limit for the whole process")
    two_threads = shared.limit(limits=2)
    blas._give_up_control(shared)
    try:
        assert overlap(thread_counts) == ([{1}, {1}], [{2}, {2}])
    finally:
        two_threads.restore_original_limits()
        blas._give_up_control(shared)


def test_a_limit_per_thread_is_set_and_lifted_in_each(pretend_loaded):
    mkl = PerThreadLibrary()
    pretend_loaded(mkl)
    assert overlap(lambda: mkl.num_threads) == ([1, 1], [4, 4])
    with cores(2):
        assert threaded(lambda _: mkl.num_threads, range(4)) == [1] * 4
    assert mkl.num_threads == 4


def test_work_runs_where_blas_has_no_limit(pretend_loaded):
    pretend_loaded()  # threadpoolctl does not list Accelerate
    with cores(2):
        assert threaded(abs, [-1, -2]) == [1, 2]
