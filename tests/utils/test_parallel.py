import pytest

from bandwise.errors import Option, spelling_options
from bandwise.utils.parallel import cores, spread, threaded


@pytest.mark.parametrize("run", [threaded, spread])
def test_tasks_spell_options_as_their_caller_does(run):
    with cores(2), spelling_options(lambda option: option.name.upper()):
        assert run(lambda name: str(Option(name)), list("abcdefgh")) == list("ABCDEFGH")
