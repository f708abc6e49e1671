"""The real window, on a virtual screen of its own."""

import gc
import os
import shutil
import subprocess
import sys
import threading

import pytest
from driver import Driver
from PySide6.QtCore import QEvent

from slopewise.data.generators import recipe_of
from slopewise.document.document import Document, example
from slopewise.ui.application import application


@pytest.fixture(scope="session")
def display():
    if sys.platform != "linux":
        yield
        return
    if not shutil.which("Xvfb"):
        pytest.fail("Xvfb is missing; `python3 packaging/bootstrap.py test` installs it")
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1920x1080x24", "-nolisten", "tcp"]
    # -terminate ends it with its last client; Qt would abort if it went any sooner.
    server = subprocess.Popen([*command, "-terminate"], pass_fds=[write], stderr=subprocess.DEVNULL)
    os.close(write)
    with os.fdopen(read) as pipe:
        os.environ.update(DISPLAY=f":{pipe.readline().strip()}", QT_QPA_PLATFORM="xcb")
    server.returncode = 0  # it outlives the tests, so Popen must not wait for it
    yield


@pytest.fixture(scope="session")
def qapp(display):
    return application()


@pytest.fixture
def opengl(qapp):
    from slopewise.ui.drawing.canvas_3d import has_opengl

    if not has_opengl():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no OpenGL here")


@pytest.fixture
def open_window(qapp, qtbot, tmp_path, monkeypatch, capfd):
    """Opens a generator's example, or a document. Fails on any error, output or leaked thread."""
    monkeypatch.setenv("SLOPEWISE_HOME", str(tmp_path / "home"))
    drivers = []

    def opener(source="overlapping", recipe=None, **options):
        if not isinstance(source, Document):
            source = example(recipe_of(source, **(recipe or {})))
        drivers.append(Driver(qtbot, source.with_options(**options)))
        return drivers[-1]

    gc.disable()  # as the entry point does
    yield opener
    for driver in drivers:
        driver.dispose()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    workers = [each for each in threading.enumerate() if each.name.startswith("slopewise")]
    for worker in workers:
        worker.join(30)
    failures = [failure for driver in drivers for failure in driver.failures]
    drivers.clear()
    gc.unfreeze()
    gc.collect()
    gc.enable()
    assert not any(worker.is_alive() for worker in workers)
    assert failures == []
    assert capfd.readouterr().err == ""
