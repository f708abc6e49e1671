"""fit, export and the window command."""

import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from files.made_documents import edited, facts, raced

from slopewise.files.document_file import load_document, save_document

HOUSES = [77.41273101, 0.21450008, -41.08339915]


def test_fit_on_a_table(slopewise):
    result = slopewise("fit", "houses.csv", "--at", "1000,2", "--json").result
    assert (result["status"], result["rows"]) == ("converged", 4)
    assert result["coefficients"] == pytest.approx(HOUSES, rel=2e-6)
    assert result["predictions"] == pytest.approx([209.746], rel=1e-5)
    assert (
        "price = 77.4127 + 0.2145·size − 41.0834·bedrooms"
        in slopewise("fit", "houses.csv", "--method", "exact").out
    )


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--method", "sgd", "--optimizer", "adam", "--steps", "999"],
        ["--rate", "50"],
        ["--model", "local"],
        ["--model", "perceptron", "--target", "bedrooms", "--scale"],
    ],
    ids=str,
)
def test_a_finished_document_reports_what_was_saved(slopewise, options):
    assert slopewise("export", "houses.csv", *options, "--output", "run.slopewise").code == 0
    direct = slopewise("fit", "houses.csv", *options, "--json").result
    Path("houses.csv").unlink()
    assert slopewise("fit", "run.slopewise", "--json").result == direct


@pytest.mark.parametrize(
    ("options", "claim"),
    [
        ([], "it is at the optimum."),
        (["--method", "sgd"], "J is within 0.01% of its least value."),
        (["--method", "sgd", "--tolerance", 0.02], "J is within 2% of its least value."),
    ],
)
def test_the_ending_claims_no_more_than_was_checked(slopewise, options, claim):
    assert slopewise("fit", "houses.csv", *options).out.splitlines()[0].endswith(claim)


def test_a_paused_document_is_carried_on_and_options_begin_it_anew(slopewise):
    save_document(raced(), Path("race.SLOPEWISE"))
    before = Path("race.SLOPEWISE").read_bytes()
    assert (
        slopewise("fit", "race.SLOPEWISE", "--json").result
        == slopewise("fit", "houses.csv", "--json").result
    )
    result = slopewise("fit", "race.SLOPEWISE", "--method", "exact", "--json").result
    assert (result["steps"], result["coefficients"]) == (1, pytest.approx(HOUSES))
    assert Path("race.SLOPEWISE").read_bytes() == before


def test_export_finishes_pinned_runs_and_may_update_a_document(slopewise):
    save_document(raced(), path := Path("race.slopewise"))
    assert slopewise("export", path, "--views", "loss-2d", "--output", path).code == 0
    document = load_document(path)
    assert [run.state.status for run in document.progress] == ["converged"] * 3
    assert document.views == ("loss-2d",)


def test_export_chooses_by_extension(slopewise):
    steps = slopewise("fit", "houses.csv", "--json").result["steps"]
    for options in (["steps.CSV"], ["data.csv", "--data"], ["run.py"]):
        assert slopewise("export", "houses.csv", "--output", *options).code == 0
    assert len(Path("steps.CSV").read_bytes().splitlines()) == steps + 2
    assert Path("data.csv").read_text("utf-8-sig") == Path("houses.csv").read_text()
    printed = subprocess.check_output([sys.executable, "run.py"])
    assert json.loads(printed) == pytest.approx(HOUSES, rel=2e-6)


def test_export_says_when_the_history_is_checkpoints(slopewise):
    options = ["--method", "sgd", "--steps", "100001", "--tolerance", "0"]
    done = slopewise("export", "houses.csv", *options, "--output", "steps.csv")
    assert done.code == 0
    assert "checkpoints" in done.err


def test_export_never_overwrites_its_input(slopewise):
    before = Path("houses.csv").read_bytes()
    Path("link.csv").hardlink_to("houses.csv")
    Path("y.csv").write_text("y\n1\n2\n4\n3\n")
    for options in (["./houses.csv"], ["link.csv", "--data"], ["y.csv", "--targets-from", "y.csv"]):
        done = slopewise("export", "houses.csv", "--output", *options)
        assert done.code == 2
        assert "would overwrite the input" in done.err
    assert Path("houses.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit work.slopewise --target 1", "--target is for reading a table"),
        ("fit work.slopewise --no-header", "--header is for reading a table"),
        ("fit cut.slopewise", "cut.slopewise. It is damaged"),
        ("fit gone.slopewise", "No such file"),
        ("fit gone.csv", "gone.csv"),
        ("fit", "required: file"),
        ("fit houses.csv --rate fast", "--rate"),
        ("fit houses.csv --rate -1", "rate must be"),
        ("fit houses.csv --rate 0,1", "such as 3, 0.1 or 1e-4; not “0,1”"),
        ("fit houses.csv --seed -1", "not -1.\n"),
        ("fit houses.csv --encoding ansi-1", "no text encoding “ansi-1”"),
        ("fit houses.csv --at 1", "2 numbers"),
        ("fit houses.csv --colour red", "--colour"),
        ("export houses.csv --output a.doc", "must end in one of"),
        ("export houses.csv --output a.py --data", "must end in .csv"),
        ("export houses.csv --output a.csv --size 10x10", "--size is for pictures"),
        ("export houses.csv --output a.png --size 0x10", "such as 1280x720"),
        ("export houses.csv --output a.png --views plot", "The views are"),
        ("export houses.csv --output nowhere/a.csv", "folder does not exist"),
        ("export houses.csv --model local --output a.csv", "takes no steps"),
        ("--target y", "no FILE is given"),
        ("--degree 99", "degree must be"),
        ("houses.csv --lesson one", "not both"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(slopewise, command, cause):
    save_document(edited(), Path("work.slopewise"))
    Path("cut.slopewise").write_bytes(Path("work.slopewise").read_bytes()[:-99])
    done = slopewise(*command.split())
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


@pytest.fixture
def window(monkeypatch):
    """Stands in for the window, which has tests of its own."""
    stand_in = SimpleNamespace(
        launch=Mock(return_value=7), checked_speed=repr, leave_if_busy=Mock(), export_picture=Mock()
    )
    for module in ("launch", "export"):
        monkeypatch.setitem(sys.modules, f"slopewise.ui.{module}", stand_in)
    return stand_in


def test_the_window_gets_a_table_a_document_or_just_options(slopewise, window):
    assert slopewise("houses.csv", "--play", "--speed", "max", "--init", "-1,2,3").code == 7
    (document,), given = window.launch.call_args
    assert (document.settings.init, document.progress) == ((-1, 2, 3), ())
    assert given == {"play": True, "speed": "'max'", "lesson": None, "path": None, "options": {}}

    save_document(edited(), path := Path("work.slopewise"))
    slopewise(path)
    (document,), given = window.launch.call_args
    assert (facts(document), given["path"]) == (facts(edited()), path)

    slopewise("--method", "newton", "--lesson", "xor", "--views", "data-3d")
    (document,), given = window.launch.call_args
    assert (document, given["lesson"]) == (None, "xor")
    assert given["options"] == {"method": "newton", "views": ("data-3d",)}


def test_a_picture_gets_the_finished_run(slopewise, window):
    slopewise(
        "export", "houses.csv", "--output", "a.png", "--size", "800x600", "--views", "data-2d"
    )
    document, path, size = window.export_picture.call_args.args
    assert (document.progress[0].state.status, document.views) == ("converged", ("data-2d",))
    assert (path, size) == (Path("a.png"), (800, 600))


def test_version(slopewise):
    assert slopewise("--version").out == f"slopewise {version('slopewise')}\n"
