"""`slopewise export`, in a process of its own, with and without a display."""

import os
import subprocess
import sys

import pytest
from PIL import Image

TABLE = "size,price\n1,2.1\n2,3.9\n3,6.3\n4,7.8\n"
_SCREENS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems have a display")


@pytest.fixture
def export(display, tmp_path):
    (tmp_path / "houses.csv").write_text(TABLE)

    def run(arguments, screen):
        env = {name: value for name, value in os.environ.items() if screen or name not in _SCREENS}
        command = [sys.executable, "-m", "slopewise", "export", *arguments.split()]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def test_with_a_display_a_3d_view_is_drawn(export, opengl, tmp_path):
    result = export("houses.csv --views loss-3d --size 500x400 --output a.png", screen=True)
    assert (result.returncode, result.stderr) == (0, "")
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (500, 400)
        assert len(image.crop((100, 80, 400, 300)).getcolors(10**6)) > 500


@linux_only
def test_without_a_display_the_2d_views_are_animated(export, tmp_path):
    result = export("houses.csv --steps 2 --size 400x300 --output a.gif", screen=False)
    assert (result.returncode, result.stderr) == (0, "")
    with Image.open(tmp_path / "a.gif") as image:
        assert (image.size, image.info["loop"]) == ((400, 300), 0)
        assert image.n_frames > 10


@linux_only
def test_without_a_display_a_3d_view_is_refused(export, tmp_path):
    result = export("houses.csv --views data-3d --output a.png", screen=False)
    assert result.returncode == 2
    assert "data-3d: the 3-D views need a display" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["houses.csv"]


@linux_only
def test_without_a_display_a_documents_3d_view_is_left_out(export, tmp_path):
    export("houses.csv --views data-2d,loss-3d --output a.slopewise", screen=False)
    result = export("a.slopewise --output a.png", screen=False)
    assert result.returncode == 0
    assert "Left out the 3-D views" in result.stderr
    assert (tmp_path / "a.png").exists()


def test_the_first_window_does_not_load_the_encoders():
    code = "import sys, slopewise.ui.window; print(*{'PIL', 'av', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
