"""Folds and permutations on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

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
