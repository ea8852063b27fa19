import inspect
import re
import subprocess
import sys

import pytest

import bandwise as bw
from bandwise.preprocessing.ranges import Ranges
from bandwise.preprocessing.steps import STEPS
from bandwise.workflows.embedding import layer_maps

EXPORTED = [getattr(bw, name) for name in bw.__all__]
PUBLIC = [item for item in EXPORTED if callable(item)]
PUBLIC += [bw.cluster.on_cluster, layer_maps, Ranges, *STEPS.values()]


def documented_parameters(item):
    """The names under the heading Parameters of a NumPy-style docstring."""
    text = inspect.getdoc(item) or ""
    section = re.search(r"^Parameters\n-+\n(.*?)(?=^\w[\w ]*\n-+$|\Z)", text, re.M | re.S)
    if section is None:
        return set()
    entries = re.findall(r"^(\S.*?) :", section[1], re.M)
    return {name.strip(" *") for entry in entries for name in entry.split(",")}


@pytest.mark.parametrize("item", PUBLIC, ids=lambda item: item.__name__)
def test_each_parameter_is_documented(item):
    assert item.__doc__
    assert documented_parameters(item) == set(inspect.signature(item).parameters)


def test_the_cluster_module_is_there_after_a_plain_import():
    program = "import bandwise\nwith bandwise.cluster.on_cluster(None): print('inside')"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout.strip() == "inside", run.stderr
