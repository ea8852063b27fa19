"""Folds and permutations on a Dask cluster."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bandwise.errors import BandwiseError

CONNECT_SECONDS = 10


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Send the folds and permutations of the work inside to a Dask cluster.

    Parameters
    ----------
    address : str or None
        The address of the scheduler, as `dask scheduler` prints it. None keeps the work on this
        machine.

    Raises
    ------
    BandwiseError
        If Dask is not installed, or no scheduler answers.
    """
    if address is None:
        yield
        return
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError as error:
        raise BandwiseError(
            "A cluster needs Dask.", 'In Bandwise\'s folder, run: pip install ".[dask]"'
        ) from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise BandwiseError(
            "no Dask scheduler answers there.",
            "Give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786.",
            source=address,
        ) from error
    with client, parallel_config(backend="dask"):
        yield


def sent_once(function: Any) -> Any:
    """What to give joblib as an argument in place of a function that holds the spectra.

    On Dask that is a future, so that they do not travel with every fold. It is a task's result and
    not scattered data, which would be gone for good with a lost worker.
    """
    from joblib.parallel import get_active_backend

    client = getattr(get_active_backend()[0], "client", None)
    if client is None:
        return function
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(_itself, function, pure=False)


def _itself(value: Any) -> Any:
    return value
