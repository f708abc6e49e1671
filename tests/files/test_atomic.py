"""The old file stays whole, whatever happens while the new one is written."""

import os
import stat
import subprocess
import sys

import pytest
from files.made_documents import facts, sample

from slopewise.data.errors import InputError
from slopewise.files.atomic import atomic_path, atomic_text
from slopewise.files.document_file import load_document, save_document
from slopewise.files.exports import EXPORTS

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.txt").write_text("old")
    return path


def write(path):
    with atomic_text(path) as stream:
        stream.write("new")


def test_an_interruption_leaves_only_the_old_file(old):
    def interrupted():
        with atomic_path(old) as draft:
            assert draft.suffix == ".txt"
            draft.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_permissions_are_kept_and_a_link_is_followed(old, mode):
    old.chmod(mode)
    (link := old.with_name("link.txt")).symlink_to(old.name)
    write(link)
    assert link.is_symlink()
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == ("new", mode)


def test_a_new_file_has_the_usual_permissions_and_may_have_a_long_name(old):
    write(new := old.with_name("n" * 200 + ".txt"))
    assert (new.read_text(), new.stat().st_mode) == ("new", old.stat().st_mode)


def test_what_cannot_be_written_is_named(old, monkeypatch):
    with pytest.raises(InputError, match="its folder does not exist"):
        write(old.parent / "missing" / "new.txt")
    with pytest.raises(InputError, match="it is a folder"):
        write(old.parent)
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anything
    with pytest.raises(InputError, match="it is read-only"):
        write(old)
    assert old.read_text() == "old"


@posix
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with pytest.raises(InputError, match="not an ordinary file"):
        write(pipe)


@posix
@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_no_export_harms_the_old_file_when_room_runs_out(export, old):
    import resource

    document = sample(steps=50)
    export.writer(document, whole := old.with_name("whole"))
    size = whole.stat().st_size
    whole.unlink()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size // 2, limits[1]))
    try:
        with pytest.raises(InputError, match=r"Cannot write .*old\.txt: File too large"):
            export.writer(document, old)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


_SAVE_AND_STALL = """
import sys, numpy
from slopewise.data.generators import recipe_of
from slopewise.document.document import example
from slopewise.files.document_file import save_document

write = numpy.lib.format.write_array_header_1_0
def write_and_stall(stream, header):
    write(stream, header)
    if header["shape"] == (100_000,):  # y, which comes after x
        print("half written", flush=True)
        sys.stdin.read()
numpy.lib.format.write_array_header_1_0 = write_and_stall
save_document(example(recipe_of("line", points=100_000)), sys.argv[1])
"""


def test_a_kill_during_a_save_leaves_the_old_document(tmp_path):
    save_document(document := sample(), path := tmp_path / "work.slopewise")
    command = [sys.executable, "-c", _SAVE_AND_STALL, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"half written"
        process.kill()
    assert max(each.stat().st_size for each in tmp_path.iterdir()) > 700_000
    assert facts(load_document(path)) == facts(document)
