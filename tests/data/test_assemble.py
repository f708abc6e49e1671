import numpy as np
import pandas as pd
import pytest

from slopewise import InputError
from slopewise.data.assemble import assemble
from slopewise.data.dataset import spread_rows

X = [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("y", "options", "classes", "codes"),
    [
        ([1, 2, 3, 4], {}, (), [1, 2, 3, 4]),
        (["1", "2", "3", "4.5"], {}, (), [1, 2, 3, 4.5]),
        ([7, 3, 7, 3], {}, ("3", "7"), [1, 0, 1, 0]),
        ([7, 3, 7, 3], {"task": "numbers"}, (), [7, 3, 7, 3]),
        ([7, 3, 7, 3], {"positive": 3.0}, ("7", "3"), [0, 1, 0, 1]),
        ([10, 9, -1, 9], {"task": "classes"}, ("-1", "9", "10"), [2, 1, 0, 1]),
        (["Yes", "no", " yes ", "NO"], {}, ("no", "Yes"), [1, 0, 1, 0]),
        (["b", "a", "c", "a"], {"positive": "A"}, ("not a", "a"), [0, 1, 0, 1]),
        ([True, False, True, True], {"positive": False}, ("1", "0"), [0, 1, 0, 0]),
    ],
)
def test_the_task_and_the_labels(y, options, classes, codes):
    data = assemble(X, y, **options)
    assert (data.classes, data.y.tolist()) == (classes, codes)


def test_two_rows_are_classes_only_with_the_usual_labels():
    assert assemble([1, 2], [2, 6]).classes == ()
    assert assemble([1, 2], [1, 0]).classes == ("0", "1")
    assert assemble([1, 2], [2, 6], task="classes").classes == ("2", "6")


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (X, ["a", np.nan, "b", "a"]),
        (X, ["a", None, "b", "a"]),
        (X, pd.Series(["a", None, "b", "a"], dtype="category")),
        (X, pd.Series([True, None, False, True], dtype="boolean")),
        (X, np.ma.masked_equal([1, -999, 5, 6], -999)),
        (np.ma.masked_equal([1, -999, 3, 4], -999), X),
        (pd.DataFrame({"a": pd.array([1, None, 3, 4]), "b": [0.5] * 4}), X),
    ],
)
def test_each_spelling_of_a_gap_leaves_its_row_out(x, y):
    data = assemble(x, y)
    assert data.x[:, 0].tolist() == [1, 3, 4]
    assert len(data.classes) in (0, 2)
    assert data.notes[0].startswith("1 row was left out")


@pytest.mark.parametrize(
    ("x", "y", "options", "words"),
    [
        (X, [1, 2], {}, "4 rows but y has 2"),
        ([[1, 2], [3]], [1, 2], {}, "X must be"),
        (["a", "b"], [1, 2], {}, "X must be"),
        (np.ones((2, 2, 2)), [1, 2], {}, "shape"),
        ([1j, 2], [1, 2], {}, "complex"),
        ([10**400, 2], [1, 2], {}, "X must be"),
        ([1, 2], [10**400, 2], {}, "within"),
        ([1, 2], [[1, 2], [3]], {}, "y must be"),
        ([1, 2], np.eye(2), {}, "y must be"),
        ([1, np.inf], [1, 2], {}, "x is inf in row 2"),
        ([1, 2], [1, -1e80], {}, "y is -1e.80 in row 2"),
        ([1, None], [None, 2], {}, "Every row"),
        (range(11), range(11), {"task": "classes"}, "limit is 10 classes"),
        (X, list("abab"), {"positive": "c"}, "no class “c”. It has a, b"),
    ],
)
def test_bad_input_is_refused_with_its_cause(x, y, options, words):
    with pytest.raises(InputError, match=words):
        assemble(x, y, **options)


@pytest.mark.parametrize("count", [0, 100, 101, 100_000])
def test_a_sample_of_rows_is_distinct_and_does_not_lock_on_to_a_period(count):
    rows = spread_rows(count, 100)
    assert len(set(rows)) == min(count, 100)
    assert set(rows) <= set(range(count))
    assert abs((rows % 2).sum() - len(rows) / 2) < 20
