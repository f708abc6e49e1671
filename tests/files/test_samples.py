import numpy as np
import pytest

from slopewise.files.samples import SAMPLES

BY_NAME = {sample.name: sample for sample in SAMPLES}


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_quartet_shares_its_published_statistics(number):
    data = BY_NAME[f"anscombe-{number}"].load()
    x, y = data.x[:, 0], data.y
    assert (len(data), x.mean(), x.var(ddof=1)) == (11, 9, 11)
    assert np.polyfit(x, y, 1) == pytest.approx([0.5, 3], abs=0.003)
    assert y.var(ddof=1) == pytest.approx(4.125, abs=0.003)


def test_penguin_species():
    data = BY_NAME["penguin-species"].load()
    assert data.classes == ("Adelie", "Chinstrap", "Gentoo")
    assert (data.features, data.class_counts) == (2, (151, 68, 123))


def test_penguin_mass():
    data = BY_NAME["penguin-mass"].load()
    assert np.polyfit(data.x[:, 0], data.y, 1) == pytest.approx([49.6855664, -5780.831358])
