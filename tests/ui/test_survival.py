"""A seeded monkey at the real window. SLOPEWISE_MONKEY_RUNS=500 makes it a long one."""

import math
import os
import threading
from dataclasses import fields

import numpy as np
from driver import LEFT, RIGHT
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from slopewise.data.generators import GENERATORS
from slopewise.document.document import VIEWS
from slopewise.files.document_file import load_document, save_document
from slopewise.learn.algorithms import METHODS, MODELS, OPTIMIZERS
from slopewise.ui.control.tools import TOOLS

RUNS = int(os.environ.get("SLOPEWISE_MONKEY_RUNS", "3"))
SEED = int(os.environ.get("SLOPEWISE_MONKEY_SEED", "0"))
ACTIONS_A_RUN = 100

PREFIXES = (
    "show-",
    "maximise-",
    "theme-",
    "notation-",
    "race-",
    "extra-",
    "orbit-",
    "zoom-",
    "class-",
)
COMMANDS = (
    *("play", "play", "step", "step-back", "next-mistake", "restart", "random-start", "pin"),
    *("end-race", "undo", "redo", "clear", "new-class", "erase-selection", "reset-views"),
)
CHOICES = {
    "model": list(MODELS),
    "method": list(METHODS),
    "optimizer": list(OPTIMIZERS),
    "schedule": ["constant", "decay", "search"],
    "rate": [None, 1e-9, 0.05, 30.0, 1e200],
    "tau": [None, 1e-6, 0.3, 1e6],
    "degree": [1, 2, 5],
    "batch_size": [1, 7, 10**6],
    "scale": [True, False],
    "bias": [True, False],
    "cost": ["mean", "sum"],
    "init": ["zeros", "random"],
    "order": ["file", "shuffle"],
    "test_share": [0, 0.3, 0.8],
    "l1": [0, 0.05, 1e3],
    "l2": [None, 0, 0.1],
    "steps": [None, 0, 5, 3000],
    "tolerance": [None, 0, 0.1],
    "stop": ["optimum", "change"],
}
KNOBS = {
    "points": [2, 3, 30, 6000],
    "features": [1, 2, 3],
    "classes": [2, 3, 10],
    "noise": [0, 1],
    "separation": [0, 6],
    "outliers": [0, 0.3],
}


def one_of(table):
    return st.sampled_from([(name, value) for name, values in table.items() for value in values])


places = st.tuples(*[st.integers(0, 20).map(lambda twentieths: twentieths / 20)] * 2)
surfaces = st.sampled_from([*VIEWS, "data-2d", "timeline"])


class Monkey(RuleBasedStateMachine):
    open_window = folder = None
    actions = 0

    @initialize(generator=st.sampled_from(list(GENERATORS)))
    def start(self, generator):
        self.app = Monkey.open_window(generator)
        self.window = self.app.window

    @rule(name=st.sampled_from(COMMANDS))
    def command(self, name):
        self.window.findChild(QAction, name).trigger()

    @rule(index=st.integers(0, 1000))
    def menu_item(self, index):
        items = [
            each for name, each in self.window.menus.actions.items() if name.startswith(PREFIXES)
        ]
        items[index % len(items)].trigger()

    @rule(choice=one_of(CHOICES))
    def choose(self, choice):
        self.window.algorithm_panel.choose(*choice)

    @rule(model=st.sampled_from(list(MODELS)), speed=st.sampled_from([None, 30, math.inf]))
    def play(self, model, speed):
        self.window.algorithm_panel.choose("model", model)
        self.app.playback.set_speed(speed)
        self.app.playback.play()

    @rule(knob=one_of(KNOBS))
    def turn(self, knob):
        if (field := self.window.data_panel.fields[knob[0]]).isVisible():
            field.edited.emit(knob[1])

    @rule(generator=st.sampled_from(list(GENERATORS.values())))
    def other_data(self, generator):
        source = self.window.data_panel.source
        source.setCurrentText(generator.title)
        source.activated.emit(source.currentIndex())

    @rule(
        name=surfaces,
        tool=st.sampled_from(list(TOOLS)),
        path=st.lists(places, min_size=1, max_size=3),
        button=st.sampled_from([LEFT, RIGHT]),
    )
    def gesture(self, name, tool, path, button):
        self.window.findChild(QAction, f"tool-{tool}").trigger()
        if self.app.view(name).isVisible():
            surface, points = self.app.surface(name), [self.app.pixel(name, at) for at in path]
            QTest.mouseMove(self.window.windowHandle(), surface.mapTo(self.window, points[0]))
            QTest.mousePress(surface, button, pos=points[0])
            for point in points[1:]:
                QTest.mouseMove(surface, point)
                QApplication.processEvents()
            QTest.mouseRelease(surface, button, pos=points[-1])

    @rule(
        tab=st.integers(0, 3),
        chart=st.sampled_from(["residuals", "sigmoid", "confusion", "weights", "degrees"]),
        logs=st.tuples(st.booleans(), st.booleans()),
        unit=st.integers(0, 2),
    )
    def inspect(self, tab, chart, logs, unit):
        inspector, transport = self.window.inspector, self.window.transport
        inspector.fit.wanted = chart
        inspector.tabs.setCurrentIndex(tab)
        transport.log_time.setChecked(logs[0])
        transport.log_loss.setChecked(logs[1])
        transport.unit.setCurrentIndex(unit)
        transport.unit.activated.emit(unit)

    @rule()
    def rest(self):
        """Once all is idle, the frame is that of the document on show."""
        self.app.playback.pause()
        self.app.settle()
        frame, shown = self.app.scene.frame, self.app.session.shown
        assert self.app.playback.is_current
        assert (frame.revision, frame.settings) == (shown.revision, shown.settings)
        assert len(frame.runs) in (0, 1 + len(shown.pinned))

    @rule()
    def save_and_load(self):
        self.rest()
        before, path = [run.theta for run in self.app.scene.runs], Monkey.folder / "a.slopewise"
        save_document(self.app.session.with_progress().document, path)
        self.app.session.open(load_document(path), "Open", path)
        self.rest()
        after = [run.theta for run in self.app.scene.runs]
        assert len(after) == len(before)
        assert all(map(np.array_equal, before, after))

    @invariant()
    def nothing_failed_and_all_is_finite(self):
        Monkey.actions += 1
        self.app.qtbot.wait(4)
        assert not self.app.failures, self.app.failures[0]
        assert not Monkey.raised, Monkey.raised[0]
        for name in self.window.views.visible:
            canvas = self.window.views.panes[name].canvas
            assert np.isfinite([canvas.low, canvas.high]).all()
            assert (canvas.low < canvas.high).all()
            for shape in canvas.shapes():
                values = [getattr(shape, field.name) for field in fields(shape)]
                assert all(
                    np.isfinite(each).all() for each in values if isinstance(each, np.ndarray)
                )

    def teardown(self):
        """It closes at whatever moment it has reached."""
        if hasattr(self, "app"):
            self.app.dispose()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            for thread in threading.enumerate():
                if thread.name.startswith("slopewise"):
                    thread.join(60)
                    assert not thread.is_alive()


def test_the_window_survives_a_monkey(open_window, opengl, qtbot, tmp_path):
    Monkey.open_window, Monkey.folder = open_window, tmp_path
    options = settings(
        max_examples=RUNS,
        stateful_step_count=ACTIONS_A_RUN,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # threads make shrinking unreliable
        suppress_health_check=list(HealthCheck),
    )
    with qtbot.captureExceptions() as Monkey.raised:
        run_state_machine_as_test(seed(SEED)(Monkey), settings=options)
    print(f"{Monkey.actions} actions")
    assert Monkey.actions > 20 * RUNS
