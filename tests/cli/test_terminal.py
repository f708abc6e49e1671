"""The real program, on terminals and pipes of every sort."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "slopewise"]


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_narrow_encoding_gets_lookalikes(slopewise, encoding):
    Path("t.csv").write_text("x₁,価格\n1,5\n2,3\n3,1\n", encoding="utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": encoding}

    def output(*arguments):
        return subprocess.check_output([*COMMAND, *arguments], env=environment, encoding=encoding)

    assert r"\u4fa1\u683c = 7 - 2*x1" in output("fit", "t.csv", "--method", "exact").replace(
        "·", "*"
    )
    assert "width tau" in output("fit", "--help")


@pytest.mark.parametrize("arguments", [["fit", "houses.csv"], ["--help"]], ids=str)
def test_a_closed_pipe_is_no_error(slopewise, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_control_characters_do_not_reach_the_terminal(slopewise):
    Path("t.csv").write_text("a\x1b[2Jb,c\x9b\u202ed\n1,5\n2,3\n3,2\n", encoding="utf-8")
    for options in ([], ["--json"], ["--target", "\x07"], ["--\x1b"]):
        done = slopewise("fit", "t.csv", *options)
        assert (done.out + done.err).replace("\n", "").isprintable()
        assert "\\" in done.out + done.err


def test_fit_and_plain_exports_import_no_qt(slopewise):
    code = """
import sys
from slopewise.cli import main
assert main(["export", "houses.csv", "--output", "a.slopewise"]) == 0
assert main(["fit", "houses.csv"]) == main(["fit", "a.slopewise"]) == 0
print({"PySide6", "pyqtgraph", "OpenGL", "slopewise.ui"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code]).splitlines()[-1] == b"set()"
