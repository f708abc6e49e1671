import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import slopewise
from slopewise import InputError, fit

X, Y = [[1, 4], [2, 1], [3, 5], [5, 2]], [-1, 4, 2, 9]  # y = 1 + 2x₁ − x₂


def test_a_result_is_plain_values():
    result = fit(X, Y, method="exact", at=[0, 1])
    assert isinstance(result, slopewise.Result)
    assert result.coefficients == pytest.approx([1, 2, -1])
    assert result.predictions == pytest.approx([0], abs=1e-12)
    assert json.loads(json.dumps(result.as_dict())) == result.as_dict()


def test_a_data_frame_names_the_terms_and_text_labels_come_back_as_text():
    frame = pd.DataFrame(X, columns=["size", "age"])
    result = fit(frame, pd.Series(list("abac")), l2=1e-3, degree=2, at=frame)
    assert result.terms == ["intercept", "size", "age", "size²", "size·age", "age²"]
    assert (result.classes, result.predictions) == (list("abc"), list("abac"))
    assert np.shape(result.coefficients) == (3, 6)
    np.testing.assert_allclose(np.sum(result.probabilities, axis=1), 1)


@pytest.mark.parametrize("convert", [np.float32, np.int8, np.asfortranarray, tuple])
def test_any_kind_of_array_gives_the_same_fit(convert):
    assert fit(convert(X), convert(Y)) == fit(X, Y)


def test_the_callers_arrays_are_left_alone():
    x, y = np.array(X, dtype=float), np.array(Y, dtype=float)
    first = fit(x, y)
    assert (x.tolist(), y.tolist()) == (X, Y)
    y *= 2
    assert fit(x, y).coefficients == pytest.approx(np.multiply(first.coefficients, 2))


def test_options_may_be_spelled_as_on_the_command_line():
    spelled = fit(X, Y, no_bias=True, no_scale=True, init="1, −2", method="SGD", rate=None, steps=9)
    assert spelled == fit(X, Y, bias=False, scale=False, init=(1, -2), method="sgd", steps=9)


@pytest.mark.parametrize("scale", [True, False])
def test_a_typed_start_is_in_the_users_units(scale):
    start = [1, -2, 3, 0.5, 0, 4]
    assert fit(X, Y, init=start, degree=2, scale=scale, steps=0).coefficients == pytest.approx(
        start, abs=1e-9
    )


def test_the_linear_model_fits_two_numbers_as_they_are_and_classes_as_0_and_1():
    x, y = [0, 1, 2, 3], [10, 10, 20, 20]
    assert fit(x, y, model="linear", method="exact").coefficients == pytest.approx([9, 4])
    classes = fit(x, y, model="linear", method="exact", positive=20, at=[1.4, 1.6])
    assert (classes.coefficients, classes.predictions) == (pytest.approx([-0.1, 0.4]), [10, 20])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"learning_rate": 1}, "no option called learning_rate"),
        ({"model": "tree"}, "model must be one of"),
        ({"method": "newton"}, "no newton method"),
        ({"method": "sgd", "schedule": "search"}, "line search"),
        ({"rate": 0}, "rate must be"),
        ({"rate": float("nan")}, "rate must be"),
        ({"steps": 1.5}, "whole number"),
        ({"degree": True}, "whole number"),
        ({"bias": "no"}, "true or false"),
        ({"init": [1, 2]}, "needs 3"),
        ({"init": [1e200, 0, 0]}, "overflows"),
        ({"test_share": 0.9}, "test share"),
        ({"at": [1, 2, 3]}, "2 numbers"),
        ({"at": [1, np.nan]}, "must be numbers"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, words):
    with pytest.raises(InputError, match=words):
        fit(X, Y, **options)


def test_settings_and_data_load_nothing_heavy():
    code = (
        "import sys, slopewise, slopewise.data.generators, slopewise.document.document\n"
        "import slopewise.learn.state, slopewise.learn.wording\n"
        "print(*{'numba', 'scipy', 'pandas', 'PySide6'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.fixture
def frame():
    return pd.DataFrame(X, columns=["size", "age"]).assign(price=Y, town=list("abab"))


def test_a_frame_of_queries_is_matched_by_name(frame):
    def predicted(at):
        return fit(frame[["size", "age"]], frame.price, method="exact", at=at).predictions

    assert predicted(frame[["age", "size"]]) == pytest.approx(Y)
    assert predicted(frame) == pytest.approx(Y)
    assert predicted(frame[["age", "size"]].iloc[1]) == pytest.approx([4])
    assert predicted(pd.DataFrame(X)) == pytest.approx(Y)
    assert predicted(pd.Series(X[1])) == pytest.approx([4])
    with pytest.raises(InputError, match="no column “age”"):
        predicted(frame[["size", "price"]])


def test_rows_in_two_orders_are_refused_and_unrelated_labels_go_by_place(frame):
    x, y = frame[["size", "age"]], frame.price.sort_values()
    with pytest.raises(InputError, match="different orders"):
        fit(x, y)
    assert fit(x, y.loc[x.index]) == fit(x, Y) == fit(x, pd.Series(Y, index=[3, 5, 7, 9]))


def test_a_series_keeps_its_name_and_numbered_columns_have_none(frame):
    result = fit(frame.age, frame[["price"]].where(frame.age > 1), at=frame.age)
    assert (result.terms, len(result.predictions)) == (["intercept", "age"], 4)
    assert result.notes == ["1 row was left out for a missing value in price."]
    assert fit(pd.DataFrame(X), Y) == fit(X, Y)


@pytest.mark.parametrize("cells", [["", "b", "a", "b"], pd.date_range("2024-01-01", periods=4)])
def test_a_column_of_text_or_dates_is_named(frame, cells):
    with pytest.raises(InputError, match="town holds text or dates"):
        fit(frame.assign(town=cells), Y)


def test_numbers_kept_as_text_are_still_numbers():
    assert fit(pd.DataFrame(X).astype(str), Y) == fit(X, Y)


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"model": "local", "degree": 12}, "Not used by local: degree."),
        ({"method": "exact", "rate": 1, "tau": 2}, "Not used by linear with exact: tau and rate."),
    ],
)
def test_an_option_that_does_nothing_is_named(options, note):
    assert slopewise.fit([1, 2, 3, 4], [2, 3, 5, 9], **options).notes == [note]
