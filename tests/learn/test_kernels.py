"""The vectorised sums, against NumPy, at every awkward width and length."""

import ctypes
import mmap
import sys
from decimal import Decimal

import numba
import numpy as np
import pytest

from slopewise.data.dataset import frozen
from slopewise.learn import cholesky, exponential
from slopewise.learn.algorithms import LOGISTIC, SQUARED
from slopewise.learn.curvature import _sums_in_one_pass
from slopewise.learn.losses import summed_loss
from slopewise.learn.products import gram, moments
from slopewise.learn.summary import summarise

WIDTHS = [*range(1, 20), 33, 101]
LENGTHS = [1, 2, 3, 4, 5, 7, 8, 63, 64, 65, 513, 2051]


def at_a_cliff(values):
    """A copy that ends where memory does: a kernel that reads past it crashes the test."""
    if sys.platform == "win32":
        return frozen(values)
    size = -(-values.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    room = np.frombuffer(mmap.mmap(-1, size + mmap.PAGESIZE), np.uint8)
    cliff = ctypes.c_void_p(room.ctypes.data + size)
    assert ctypes.CDLL(None).mprotect(cliff, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    copy = room[size - values.nbytes : size].view(np.float64).reshape(values.shape)
    copy[...] = values
    return frozen(copy)


def tables(width):
    random = np.random.default_rng(width)
    for rows in LENGTHS:
        x, y = random.normal(size=(rows, width)), random.integers(0, 2, rows).astype(float)
        yield at_a_cliff(x), at_a_cliff(y), random.normal(size=(1, width)) / width**0.5


def close(found, expected, digits=13):
    assert np.abs(found - expected).max() <= 10.0**-digits * (1 + np.abs(expected).max())


@pytest.mark.parametrize("width", WIDTHS)
def test_products_and_summaries(width):
    for x, y, _ in tables(width):
        close(gram(x), x.T @ x)
        close(moments(x, y[:, None])[:, 0], y @ x)
        summary = summarise(x)
        close(summary.mean, x.mean(axis=0))
        close(summary.deviation, x.std(axis=0))
        assert np.array_equal([summary.low, summary.high], [x.min(axis=0), x.max(axis=0)])


@pytest.mark.parametrize("width", WIDTHS)
def test_losses_and_their_derivatives(width):
    for x, y, theta in tables(width):
        scores = x @ theta[0]
        h, loss = 1 / (1 + np.exp(-scores)), np.logaddexp(0, (1 - 2 * y) * scores).sum()
        close(summed_loss(SQUARED, x, y, theta)[0], ((scores - y) ** 2).sum() / 2)
        close(summed_loss(LOGISTIC, x, y, theta)[0], loss)
        for kind, digits in ((np.float64, 13), (np.float32, 5)):
            sums = _sums_in_one_pass(x, y, theta, kind)
            close(sums.loss, loss)
            close(sums.gradient[0], (h - y) @ x)
            close(sums.hessian, (x.T * h * (1 - h)) @ x, digits)


def test_the_logistic_slope_keeps_its_digits_in_both_tails():
    shortfall = numba.njit(lambda score, sign: exponential.shortfall(score, sign))
    random = np.random.default_rng(0)
    for score in (*random.uniform(-700, 700, 2000), *random.normal(0, 2, 2000)):
        for sign in (-1.0, 1.0):
            exact = float(Decimal(sign) / (1 + Decimal(sign * score).exp()))
            assert abs(shortfall(score, sign) - exact) <= 4 * np.spacing(abs(exact))
    assert [shortfall(score, 1.0) for score in (0.0, -1e300, 1e300, np.inf)] == [0.5, 1, 0, 0]
    assert np.isnan(shortfall(np.nan, 1.0))


@pytest.mark.parametrize("size", [1, 2, 5, 40])
def test_cholesky_solves_and_finds_the_least_curvature(size):
    random = np.random.default_rng(size)
    x, right = random.normal(size=(3 * size, size)), random.normal(size=size)
    matrix = x.T @ x
    close(cholesky.solve(matrix, right), np.linalg.solve(matrix, right), 11)
    least = np.full(size, np.linalg.eigvalsh(matrix)[0])
    assert cholesky.exceeds(matrix, 0.999 * least)
    assert not cholesky.exceeds(matrix, 1.001 * least)
    assert cholesky.solve(-matrix, right) is None
    assert cholesky.solve(matrix * np.nan, right) is None
