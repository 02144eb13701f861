"""Solving beside the rest of a program."""

import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import wavetile
from support import PIPES


def cells(seed):
    # Large enough for the library's own threads.
    return wavetile.generate(PIPES, size=260, seed=seed).cells


def test_another_thread_runs_during_a_solve_and_ctrl_c_ends_it():
    model = wavetile.Model(PIPES, size=4000, threads=1)
    main = threading.get_ident()
    # A process started in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.pthread_kill, [main, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        model.generate()
    assert model.generate(size=4).size == (4, 4)


def test_threads_share_a_model():
    model = wavetile.Model(PIPES, size=24)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda seed: model.generate(seed=seed), range(8)))
    for seed, result in enumerate(results):
        assert np.array_equal(result, model.generate(seed=seed))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_process_still_solves():
    expected = cells(1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(cells, [1]).get(timeout=300), expected)
