"""Uses the window as a person does: by mouse and keyboard, and by looking at its pixels."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QColor, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QWidget

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return rows[:, : image.width(), :3].astype(int)


def mask_of(pixels, color, slack=24):
    return np.abs(pixels - QColor(color).getRgb()[:3]).max(axis=2) <= slack


class Driver:
    def __init__(self, qtbot, document):
        from slopewise.ui.window import MainWindow

        self.qtbot, self.failures = qtbot, []
        self.window = MainWindow(document)
        self.workspace = self.window.workspace
        self.session, self.playback = self.workspace.session, self.workspace.playback
        self.workspace.failed.connect(self.failures.append)
        self.window.setGeometry(0, 0, 1280, 720)
        with qtbot.waitExposed(self.window):
            self.window.show()
        with qtbot.waitActive(self.window):
            self.window.activateWindow()
        self.settle()

    @property
    def scene(self):
        return self.workspace.scene

    @property
    def data(self):
        return self.session.shown.data

    @property
    def run(self):
        return self.scene.run

    def dispose(self):
        if self.window is not None:
            self.window.close()
            self.window.deleteLater()
            self.window = self.workspace = self.session = self.playback = None

    def settle(self):
        self.qtbot.waitUntil(lambda: self.window.idle, timeout=120_000)
        self.qtbot.wait(1)
        self.qtbot.waitUntil(lambda: self.window.idle, timeout=120_000)

    def trigger(self, name, times=1):
        for _ in range(times):
            self.window.findChild(QAction, name).trigger()
        self.settle()

    def key(self, keys, settle=True):
        QTest.keySequence(self.window, QKeySequence(keys))
        if settle:
            self.settle()

    def finish(self):
        """Play flat out to the end."""
        self.playback.set_speed(float("inf"))
        self.trigger("play")

    def seek(self, position):
        self.playback.seek(position)
        self.settle()

    def view(self, name):
        return self.window.findChild(QWidget, name)

    def surface(self, name):
        view = self.view(name)
        return view.viewport() if hasattr(view, "viewport") else view

    def pixel(self, name, where):
        """`where` is a pixel as an array, or shares of the view's width and height as a tuple."""
        view = self.view(name)
        if isinstance(where, tuple):
            where = (where[0] * view.width(), where[1] * view.height())
        return QPoint(round(where[0]), round(where[1]))

    def pixel_of_point(self, name, row):
        pane, data = self.window.views.panes[name], self.data
        return pane.pixels_of(pane.picture, data.x[[row]], data.y[[row]])[0]

    def click(self, name, where, button=LEFT, settle=True):
        QTest.mouseClick(self.surface(name), button, pos=self.pixel(name, where))
        if settle:
            self.settle()

    def hover(self, name, where):
        point = self.surface(name).mapTo(self.window, self.pixel(name, where))
        QTest.mouseMove(self.window.windowHandle(), point)
        self.settle()

    def drag(self, name, start, end, moves=6):
        surface, start, end = self.surface(name), self.pixel(name, start), self.pixel(name, end)
        QTest.mousePress(surface, LEFT, pos=start)
        for move in range(1, moves + 1):
            QTest.mouseMove(surface, start + (end - start) * (move / moves))
            self.qtbot.wait(1)
        QTest.mouseRelease(surface, LEFT, pos=end)
        self.settle()

    def type_into(self, entry, text):
        entry.setFocus()
        entry.selectAll()
        QTest.keyClicks(entry, text)
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.settle()

    def pick(self, choice, title):
        choice.setCurrentIndex(choice.findText(title))
        assert choice.currentText() == title
        choice.activated.emit(choice.currentIndex())
        self.settle()

    def press(self, text):
        """The visible button with this text."""
        buttons = self.window.findChildren(QAbstractButton)
        (button,) = (each for each in buttons if each.isVisible() and each.text() == text)
        QTest.mouseClick(button, LEFT)
        self.settle()

    def look(self, name):
        view = self.view(name)
        image = view.grabFramebuffer() if name.endswith("3d") else view.grab().toImage()
        return pixels_of(image)

    def where(self, name, color):
        return mask_of(self.look(name), color)
