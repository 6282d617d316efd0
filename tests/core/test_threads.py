import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_info, threadpool_limits

import foldbook as fb
from foldbook.core.least_squares import triangular_factor
from foldbook.core.rows import Rows
from foldbook.core.threads import WORTH_THREADS, side_by_side


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.fixture
def two_cores():
    with threadpool_limits(2, "blas"):
        if blas_threads() != {2}:
            pytest.skip("This BLAS has no threads to take over.")
        yield


def test_work_takes_over_the_cores_of_blas_and_gives_them_back_after_an_error(two_cores):
    both = threading.Barrier(2, timeout=30)

    def work(item):
        both.wait()
        inner = side_by_side(lambda _: threading.get_ident(), range(3), WORTH_THREADS)
        return item, blas_threads(), set(inner) == {threading.get_ident()}

    assert side_by_side(work, "ab", WORTH_THREADS) == [("a", {1}, True), ("b", {1}, True)]
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError):
        side_by_side(np.log, [1.0, 0.0], WORTH_THREADS)
    assert blas_threads() == {2}


@pytest.mark.parametrize("family", [fb.Polynomial(), fb.BentLine(), fb.Ridge(), fb.Additive()])
def test_threads_change_no_digit(two_cores, family):
    random = np.random.default_rng(0)
    x = random.normal(size=(40_000, 4))
    y = np.abs(x).sum(axis=1) + random.normal(size=len(x))
    threaded = fb.cross_validate(family, x, y, 4).fold_mse
    with threadpool_limits(1, "blas"):
        assert (fb.cross_validate(family, x, y, 4).fold_mse == threaded).all()


@pytest.mark.parametrize("apart", [1, 1e-2, 1e-4, 1e-7])
def test_a_tall_factor_keeps_what_is_left_of_nearly_equal_columns(apart):
    x, noise = np.random.default_rng(0).normal(size=(2, 5_000))
    rows = Rows(x[:, None], x + apart * noise)
    factor = triangular_factor(rows, lambda part: np.array([part.x, part.y]))
    left = apart * np.linalg.norm(noise - x * (x @ noise) / (x @ x))
    assert_allclose(abs(factor[1, 1]), left, rtol=1e-8)
