import operator
import socket
from functools import partial

import pytest
from distributed import LocalCluster

import bandwise as bw
from bandwise.cluster import on_cluster
from bandwise.utils.parallel import spread


@pytest.fixture
def cluster():
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", scheduler_port=0, **settings) as cluster:
        yield cluster


def test_a_cluster_gives_the_same_model_though_a_worker_is_lost(cluster, make_spectra):
    spectra, lost = make_spectra(contrast=0.005), []

    def kill_a_worker(stage, done, total):
        if done == 1 and not lost:
            lost.append(cluster.workers[0].process.process)
            lost[0].kill()

    with on_cluster(cluster.scheduler_address):
        remote = bw.train(spectra, permutations=4, progress=kill_a_worker)
    assert lost and not lost[0].is_alive()
    assert cluster.scheduler.n_tasks >= 10
    assert remote.sha256 == bw.train(spectra, permutations=4).sha256


class CountsItsJourneys:
    """Stands for a function that holds the spectra."""

    journeys = 0

    def __reduce__(self):
        CountsItsJourneys.journeys += 1
        return partial, (operator.mul, 2)


def test_the_spectra_are_not_sent_with_every_fold(cluster):
    with on_cluster(cluster.scheduler_address):
        assert spread(CountsItsJourneys(), range(2)) == [0, 2]
        for_two = CountsItsJourneys.journeys
        assert spread(CountsItsJourneys(), range(20)) == list(range(0, 40, 2))
    assert 0 < for_two == CountsItsJourneys.journeys - for_two


def test_a_missing_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("bandwise.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(bw.BandwiseError, match="no Dask scheduler"), on_cluster(address):
            pass
