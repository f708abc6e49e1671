"""What we ship is whole, and a system that cannot run it is told why."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from zipfile import ZipFile

import PySide6
import pytest

ROOT = Path(__file__).resolve().parents[1]
PACKAGING = ROOT / "packaging"
ANSCOMBE = ROOT / "src/slopewise/files/sample_data/anscombe.csv"
QT = Path(PySide6.__file__).parent / "Qt"
SCREENS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="this is about Linux")


def run(*command, cwd=None, **environment):
    inherited = {name: value for name, value in os.environ.items() if name not in SCREENS}
    variables = inherited | {name: str(value) for name, value in environment.items()}
    return subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True, timeout=120
    )


def build(kind, source, folder):
    done = run(sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", folder, cwd=source)
    assert done.returncode == 0, done.stderr
    (package,) = folder.iterdir()
    return package


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, so that it lacks whatever either would."""
    folder = tmp_path_factory.mktemp("packages")
    with tarfile.open(build("sdist", ROOT, folder / "sdist")) as sdist:
        sdist.extractall(folder / "source", filter="data")
    (source,) = (folder / "source").iterdir()
    with ZipFile(build("wheel", source, folder / "wheel")) as archive:
        return set(archive.namelist())


def test_the_wheel_holds_every_file_of_the_source_tree(wheel):
    files = (path for path in (ROOT / "src" / "slopewise").rglob("[!.]*") if path.is_file())
    expected = {path.relative_to(ROOT / "src") for path in files if path.suffix != ".pyc"}
    assert {Path(name) for name in wheel if name.startswith("slopewise/")} == expected
    assert {".csv", ".otf", ".qss", ".svg"} <= {path.suffix for path in expected}


def test_the_wheel_holds_the_licences(wheel):
    assert {"LICENSE", "THIRD-PARTY.md", "Inter-LICENSE.txt"} <= {Path(n).name for n in wheel}


WITHOUT = """
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))
import scipy.optimize, slopewise
assert scipy.optimize.linprog([1], bounds=(2, 3)).fun == 2
for module in pkgutil.walk_packages(slopewise.__path__, "slopewise."):
    if not module.name.endswith(("__main__", ".mp4")):
        importlib.import_module(module.name)
"""


def test_nothing_needs_what_the_app_leaves_out():
    unwanted = runpy.run_path(PACKAGING / "contents.py")["UNWANTED_MODULES"]
    done = run(sys.executable, "-c", WITHOUT, *unwanted)
    assert done.returncode == 0, done.stderr


@on_linux
def test_bootstrap_knows_every_library_that_qt_loads():
    def loaded_by(*files):
        return dict(re.findall(r"(\S+) => (\S+)", run("ldd", *files).stdout))

    plugins = "platforms/libqxcb.so", "platforms/libqwayland.so", "xcbglintegrations/*.so"
    plugins += ("wayland-graphics-integration-client/libqt-plugin-wayland-egl.so",)
    needed = loaded_by(*(file for each in plugins for file in (QT / "plugins").glob(each)))
    listed = runpy.run_path(PACKAGING / "bootstrap.py")["LIBRARIES"].keys() & needed.keys()
    provided = {*listed, *loaded_by(*(needed[name] for name in listed))}
    from_system = {name for name, path in needed.items() if "PySide6" not in path}
    assert "libxcb-cursor.so.0" in from_system
    # Every Debian has the first four, and gthread comes in GLib's package.
    given = {"libdl", "libgcc_s", "libstdc++", "libzstd", "libgthread-2.0"}
    assert {name.partition(".so")[0] for name in from_system - provided} <= given


def refusal(folder, **environment):
    done = run(sys.executable, "-m", "slopewise", SLOPEWISE_HOME=folder, **environment)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    return line


@on_linux
@pytest.mark.parametrize(
    ("library", "package"), [("libEGL.so.1", "libegl1"), ("libxcb-cursor.so.0", "libxcb-cursor0")]
)
def test_a_missing_library_is_named_with_its_remedy(tmp_path, library, package):
    (tmp_path / library).touch()  # found before the real one, and no more loadable than none
    line = refusal(tmp_path, LD_LIBRARY_PATH=tmp_path, DISPLAY="none")
    assert library in line
    assert package in line.partition("sudo apt install")[2].split()


@on_linux
@pytest.mark.parametrize(
    ("environment", "words"),
    [
        ({}, "There is no display"),
        ({"DISPLAY": "none"}, "(DISPLAY=none) cannot be opened"),
        ({"WAYLAND_DISPLAY": "none"}, "(WAYLAND_DISPLAY=none) cannot be opened"),
        ({"QT_QPA_PLATFORM": "none"}, "QT_QPA_PLATFORM=none. Unset"),
    ],
)
def test_a_missing_display_is_explained(tmp_path, environment, words):
    assert words in refusal(tmp_path, XDG_RUNTIME_DIR=tmp_path, **environment)


@on_linux
def test_a_picture_export_names_a_missing_library(tmp_path):
    (tmp_path / "libEGL.so.1").touch()
    command = "export", ANSCOMBE, "--output", tmp_path / "picture.png"
    done = run(sys.executable, "-m", "slopewise", *command, LD_LIBRARY_PATH=tmp_path)
    assert done.returncode == 2
    assert "libegl1" in done.stderr


def test_it_trains_where_compiled_code_cannot_be_kept(tmp_path):
    (tmp_path / "file").touch()  # not even root can make a folder in a file
    nowhere = {
        "NUMBA_CACHE_DIR": tmp_path / "file",
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    done = run(sys.executable, "-m", "slopewise", "fit", ANSCOMBE, "--steps", "3", **nowhere)
    assert done.returncode == 0, done.stderr
    assert "3 steps" in done.stdout


@pytest.fixture
def app_folder(tmp_path):
    folder = shutil.copytree(PACKAGING / "linux", tmp_path / "my $1 & 100% apps")
    (folder / "_internal").mkdir()
    (folder / "slopewise").touch()
    (folder / "slopewise.svg").touch()
    return folder


def install(folder, home, *options):
    done = run(folder / "install.sh", *options, HOME=home, XDG_DATA_HOME="")
    assert done.returncode == 0, done.stderr


@on_linux
def test_the_install_script_adds_the_app_and_takes_it_away(app_folder, tmp_path):
    home = tmp_path / "home"
    install(app_folder, home)
    assert (home / ".local/bin/slopewise").resolve() == app_folder / "slopewise"
    entry = (home / ".local/share/applications/slopewise.desktop").read_text()
    assert rf'"{tmp_path}/my \\$1 & 100%% apps/slopewise" %f' in entry
    install(app_folder, home, "--remove")
    assert list(home.rglob("*slopewise*")) == []


@on_linux
def test_the_install_script_leaves_another_install_its_command(app_folder, tmp_path):
    command, other = tmp_path / ".local/bin/slopewise", tmp_path / "from-pipx"
    command.parent.mkdir(parents=True)
    other.touch()
    command.symlink_to(other)
    for options in ([], ["--remove"]):
        install(app_folder, tmp_path, *options)
        assert command.resolve() == other
