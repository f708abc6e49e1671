"""The real window at 1280 x 720, set up as the entry point sets it up."""

import gc
import math
import os
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from slopewise import fit
from slopewise.data.generators import recipe_of
from slopewise.document.document import VIEWS, example
from slopewise.files.document_file import save_document
from slopewise.ui.application import application
from slopewise.ui.launch import fit_for_qt

FRAME = 1 / 60
ENDLESS = {"method": "sgd", "steps": 10**15, "tolerance": 0, "rate": 0.01}
LEFT = Qt.MouseButton.LeftButton


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


class Bench(QObject):
    def __init__(self, views=VIEWS[:1]):
        self.app = application()
        from slopewise.ui.window import MainWindow

        super().__init__()
        self.context = fit_for_qt()
        self.context.__enter__()
        self.window = MainWindow(example(recipe_of("overlapping")))
        self.workspace, self.playback = self.window.workspace, self.window.workspace.playback
        self.window.views.arrange(views)
        self.window.resize(1280, 720)
        self.window.show()
        self.canvas = self.window.views.panes["data-2d"].canvas
        self.paints = dict.fromkeys(views, 0)
        for name in views:
            canvas = self.window.views.panes[name].canvas
            surface = canvas.viewport() if name.endswith("2d") else canvas
            surface.setProperty("view", name)
            surface.installEventFilter(self)
        self.settle()

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.paints[watched.property("view")] += 1
        return False

    def settle(self):
        wait(0.1)
        while not self.window.idle:
            wait(0.1)

    def load(self, points, **options):
        self.playback.pause()
        recipe = recipe_of("overlapping", points=points, seed=int.from_bytes(os.urandom(3)))
        document = example(recipe).with_options(**options)
        self.workspace.session.open(document, "Open")
        self.settle()
        return document

    def flat_out(self):
        self.playback.set_speed(math.inf)
        self.playback.play()
        wait(1.5)

    def frame_rates(self, points, seconds=4):
        """Of each view on show."""
        self.load(points, **ENDLESS)
        self.flat_out()
        before, began = list(self.paints.values()), time.perf_counter()
        wait(seconds)
        return np.subtract(list(self.paints.values()), before) / (time.perf_counter() - began)

    def longest_stall(self, act):
        beats = [time.perf_counter()]
        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: beats.append(time.perf_counter()))
        timer.start()
        act()
        timer.stop()
        return np.diff([*beats, time.perf_counter()]).max()

    def drag(self, surface, start, way):
        QTest.mousePress(surface, LEFT, pos=start)
        for move in range(60):
            QTest.mouseMove(surface, start + way * move)
            wait(FRAME)
        QTest.mouseRelease(surface, LEFT, pos=start + way * move)


def flat_out():
    bench = Bench(VIEWS[:3])
    for method, points, steps in (
        ("sgd", 1000, 10**8),
        ("sgd", 10**6, 10**8),
        ("batch", 10**6, 2000),
    ):
        options = {**ENDLESS, "method": method}
        data = bench.load(points, **options).data
        began = time.perf_counter()
        fit(data.x, data.y, init="random", **{**options, "steps": steps})
        alone = steps / (time.perf_counter() - began)
        bench.flat_out()
        before, began = bench.playback.frame.position, time.perf_counter()
        wait(4)
        watched = (bench.playback.frame.position - before) / (time.perf_counter() - began)
        what = f"{method} flat out in the window, of fit's speed, {points:,}"
        yield what, watched / alone, ">=", 0.8, f"{watched:.3g} and {alone:.3g} steps/s"


def frames_2d():
    bench = Bench()
    (few,) = bench.frame_rates(1000)
    yield "2-D frames at 1,000 points, of 60 a second", few / 60, ">=", 0.97, f"{few:.0f}/s"
    for points in (10**6, 10**7):
        (many,) = bench.frame_rates(points)
        yield f"2-D frames at {points:,} points, of that", many / few, ">=", 0.8, f"{many:.0f}/s"


def frames_all():
    bench = Bench(VIEWS)
    few, many = bench.frame_rates(1000), bench.frame_rates(10**6)
    yield (
        "the worst of four views at 1,000,000 points, of 1,000",
        min(many / few),
        ">=",
        0.6,
        f"{many.round()}/s, {few.round()}/s",
    )


def stalls(points=10**6):
    bench = Bench(VIEWS[:3])
    document, surface = bench.load(points, **ENDLESS), bench.canvas.viewport()
    bench.flat_out()

    def add():
        for click in range(10):
            QTest.mouseClick(surface, LEFT, pos=QPoint(80 + 9 * click, 60))
            wait(0.2)

    def move():
        bench.workspace.tools.set(tool="move")
        bench.drag(surface, QPoint(80, 60), QPoint(1, 1))

    def erase():
        bench.workspace.tools.set(tool="erase")
        bench.drag(surface, surface.rect().center(), QPoint(1, 0))

    def generate():
        bench.window.data_panel.fields["noise"].edited.emit(0.7)
        bench.settle()

    def scrub():
        timeline = bench.window.transport.timeline.canvas.viewport()
        bench.drag(timeline, QPoint(300, 30), QPoint(-3, 0))

    def load():
        bench.window.filing.open_path(path)
        bench.settle()

    with tempfile.TemporaryDirectory() as folder:
        save_document(document, path := Path(folder) / "large.slopewise")
        acts = {
            "training": lambda: wait(3),
            "adding": add,
            "dragging": move,
            "erasing": erase,
            "scrubbing": scrub,
            "loading": load,
            "generating": generate,
        }
        for name, act in acts.items():
            stall = bench.longest_stall(act)
            yield (
                f"longest stall in frames, {name}, {points:,} points",
                stall / FRAME,
                "<=" * (points == 10**6),
                4,
                f"{1e3 * stall:.0f} ms",
            )


def stalls_at_ten_million():
    yield from stalls(10**7)


def race():
    bench = Bench(VIEWS[:3])
    bench.load(10**7)
    bench.window.inspector.race.set_up("methods")
    before = bench.paints["data-2d"]
    stall = bench.longest_stall(lambda: wait(12))
    detail = f"{(bench.paints['data-2d'] - before) / 12:.0f} frames/s"
    yield "longest stall in frames, batch against SGD, 10,000,000", stall / FRAME, "<=", 4, detail


def _resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def memory():
    """Linux only. SLOPEWISE_SOAK is the length of the long run, in seconds."""
    bench = Bench(VIEWS[:3])
    bench.frame_rates(1000, 1)
    gc.collect()
    empty = _resident()
    data = bench.load(10**7, **ENDLESS).data
    size, seconds = data.x.nbytes + data.y.nbytes, float(os.environ.get("SLOPEWISE_SOAK", "600"))
    bench.flat_out()
    wait(15)
    early = _resident()
    wait(seconds)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - empty
    yield (
        "peak memory at 10,000,000 points, of the data's",
        peak / size,
        "<=",
        4,
        f"{peak / 1e6:.0f} MB",
    )
    growth = f"{(_resident() - early) / 1e6:+.0f} MB"
    yield (
        f"memory after {seconds:.0f} s flat out, of that before",
        _resident() / early,
        "<=",
        1.03,
        growth,
    )


def paused():
    bench = Bench(VIEWS)
    bench.frame_rates(1000, 1)
    bench.playback.pause()
    bench.settle()
    wait(1)
    before = time.process_time()
    wait(5)
    ticking = sum(timer.isActive() for timer in bench.window.findChildren(QTimer))
    yield (
        "per cent of a core while paused",
        20 * (time.process_time() - before),
        "<=",
        0.1,
        f"{ticking} timers",
    )
