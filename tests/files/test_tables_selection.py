"""Choosing the target and the features."""

import json
import subprocess
import sys

import pytest

from slopewise.data.errors import InputError
from slopewise.files.tables import parse_text, read_table, select

PEOPLE = "id,Height,kind,Mass\n1,1.5, cat,50\n2,1.6,Dog,60\n3,1.8,CAT ,75\n4,1.7,NA,70"


@pytest.mark.parametrize(
    ("header", "target"),
    [("a,b,c", "c"), ("Y,b,c", "Y"), ("a,Class,c", "Class"), ("label,x,y", "label")],
)
def test_the_default_target(header, target):
    table = parse_text(header + "\n1,5,3\n0,2,6")
    assert table.default_target == target
    assert set(table.default_features) == set(table.names) - {target}


def test_columns_are_named_in_any_case_or_numbered():
    table = parse_text(PEOPLE)
    for target, features in (("mass", ["HEIGHT"]), (4, [2]), ("4", ["2"]), (None, None)):
        data = select(table, target=target, features=features)
        assert (data.feature_names, data.y.tolist()) == (("Height",), [50, 60, 75, 70])
    assert select(parse_text("1,2,3\n4,7,5"), features=["x2"]).feature_names == ("x₂",)


def test_text_labels_become_classes():
    data = select(parse_text(PEOPLE), target="kind", positive="cat")
    assert (data.classes, data.y.tolist()) == (("Dog", "cat"), [1, 0, 1])
    assert data.feature_names == ("Height", "Mass")


@pytest.mark.parametrize("labels", [("+", "-"), ("mild", "none"), ("False", "True")])
def test_labels_that_look_like_something_else_stay_labels(labels):
    text = "a,b\n1,{0}\n2,{1}\n3,{1}\n4,{0}".format(*labels)
    assert select(parse_text(text)).classes == labels


def test_mostly_numeric_labels_are_classes_only_when_asked_for():
    table = parse_text("a,b\n" + "1,1\n2,2\n3,3+\n" * 2)
    assert select(table, task="classes").classes == ("1", "2", "3+")
    with pytest.raises(InputError, match=r"“3\+” in line 4"):
        select(table)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"target": "age"}, "no column “age”. Choose from id, Height, kind, Mass"),
        ({"features": [0]}, "no column “0”"),
        ({"features": []}, "at least one"),
        ({"features": ["kind"]}, "kind holds text.*“cat”"),
        ({"features": [2, "height"]}, "twice"),
        ({"features": [4]}, "both a feature and the target"),
        ({"target": "kind", "task": "numbers"}, "fits numbers"),
    ],
)
def test_a_bad_choice_gets_a_message(choice, message):
    with pytest.raises(InputError, match=message):
        select(parse_text(PEOPLE), **choice)


def test_real_files_give_their_known_row_counts(shared_data):
    for case in json.loads((shared_data / "expected.json").read_text()):
        given = dict(zip(case["options"], case["options"][1:], strict=False))
        y_file, features = given.get("--targets-from"), given.get("--features")
        table = read_table(shared_data / case["file"], targets_from=y_file and shared_data / y_file)
        data = select(
            table, target=given.get("--target"), features=features and features.split(",")
        )
        assert len(data) == case["expect"].get("rows", len(table)), case["file"]


def test_importing_loads_no_parser():
    code = "import sys, slopewise.files.samples; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "python_calamine", "chardet"} & set(loaded)


@pytest.mark.parametrize("name", ["Nr.", "No", "student_id", "Student ID", "PassengerId"])
def test_a_feature_that_only_counts_the_rows_is_pointed_out(name):
    table = parse_text(f"{name},a,y\n7,1,3\n8,5,4\n9,2,8")
    assert select(table).feature_names == (name, "a")
    assert f"{name} only counts the rows" in select(table).notes[0]
    assert select(table, features=["a"]).notes == ()
    assert select(parse_text(f"{name},acid,y\n7,1,3\n9,2,4\n8,3,8")).notes == ()
