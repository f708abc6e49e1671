"""Input past a limit is refused by a process that has far too little memory to take it in."""

import os
import subprocess
import sys

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v and sparse files")


def refusal(*arguments):
    capped = ["sh", "-c", 'ulimit -v 1500000 && exec "$@"', "sh"]
    done = subprocess.run(
        [*capped, sys.executable, "-m", "slopewise", "fit", *arguments],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves address space
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def test_a_high_degree_on_many_columns(tmp_path):
    np.savetxt(path := tmp_path / "wide.csv", np.random.default_rng(0).random((100, 41)))
    assert "206,379,406,870 weights; the limit is 2,500" in refusal(path, "--degree", "12")


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ((50_000_001, 5), "50,000,001 rows"),
        ((200_000, 2_001), "2,001 columns"),
        ((40_000_000, 11), "440,000,000 values"),
        ((40_000_000, 20), "bytes unpacked"),
    ],
)
def test_an_array_file_is_refused_unread(tmp_path, shape, cause):
    np.lib.format.open_memmap(path := tmp_path / "large.npy", "w+", np.float64, shape)
    assert cause in refusal(path)
    path.unlink()
