from threading import Barrier, Event

import pytest

from bandwise.errors import Option, spelling_options
from bandwise.utils.parallel import cores, free_cores, spread, threaded


@pytest.mark.parametrize("run", [threaded, spread])
def test_tasks_spell_options_as_their_caller_does(run):
    with cores(2), spelling_options(lambda option: option.name.upper()):
        assert run(lambda name: str(Option(name)), list("abcdefgh")) == list("ABCDEFGH")


@pytest.mark.parametrize("run", [threaded, spread])
def test_tasks_that_run_together_share_the_cores(run):
    together = Barrier(2, timeout=60)

    def share(_):
        count = free_cores()
        together.wait()
        return count

    with cores(5):
        assert run(share, range(2)) == [2, 2]
        assert free_cores() == 5


def test_the_last_task_gets_the_cores_of_those_that_have_finished():
    first_is_done = Event()

    def share(is_last):
        if is_last:
            first_is_done.wait(60)
        return free_cores()

    def progress(stage, done, total):
        if done:
            first_is_done.set()

    assert spread(share, [False, True], 2, progress) == [1, 2]
