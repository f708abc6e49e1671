"""Lessons, presentation and help. Each part is built when it is first asked for."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from slopewise.data.errors import InputError
from slopewise.data.generators import recipe_of
from slopewise.data.lazy import lazy
from slopewise.document.document import Document, example
from slopewise.ui.control.session import Change
from slopewise.ui.preferences import preferences, remembered
from slopewise.ui.teaching.hall import Hall

if TYPE_CHECKING:
    from slopewise.ui.teaching.builder import Builder
    from slopewise.ui.teaching.tutor import Tutor
    from slopewise.ui.window import MainWindow


_WELCOME = "Press Play to watch this model learn, or:"
_WHAT_NEXT = "What next?"
_IN_A_LESSON = {
    "explain": ("Explanation", "X", ""),
    "reset-page": ("Reset the page", "Ctrl+R", "restart"),
    "all-controls": ("All controls", "C", "options"),
    "details": ("Inspector", "D", "lesson"),
    "leave-lesson": ("Leave the lesson", "Ctrl+Shift+L", "close"),
}


class Teaching(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, menus = window, window.menus
        self.hall = Hall(window)
        lessons, help_ = menus.menu["Lessons"], menus.menu["Help"]
        self._course_end = lessons.addSeparator()
        self._listed = False
        lessons.aboutToShow.connect(self.list_lessons)
        menus.add(lessons, "next-page", "Next page or step", "PgDown")
        menus.add(lessons, "previous-page", "Previous page or step", "PgUp")
        for name, (title, keys, glyph) in _IN_A_LESSON.items():
            checkable = name in ("explain", "all-controls", "details")
            menus.add(lessons, name, title, keys, glyph=glyph, checkable=checkable)
        self.enable_lesson_actions(False)
        lessons.addSeparator()
        menus.add(lessons, "open-lesson", "Open a lesson file…", "Ctrl+L")
        menus.add(lessons, "build-lesson", "Build a lesson…", "Ctrl+B")
        menus.add(help_, "shortcuts", "Keyboard shortcuts", "F1")
        menus.add(help_, "about", "About Slopewise")
        menus.on("next-page", self._advance, 1)
        menus.on("previous-page", self._advance, -1)
        menus.on("open-lesson", self._ask_for_lesson)
        menus.on("build-lesson", self._build)
        menus.on("shortcuts", self._show_shortcuts)
        menus.on("about", self._show_about)

    @lazy
    def tutor(self) -> "Tutor":
        from slopewise.ui.teaching.tutor import Tutor

        tutor = Tutor(self._window, self.hall)
        tutor.switched.connect(self.enable_lesson_actions)
        return tutor

    @lazy
    def builder(self) -> "Builder":
        from slopewise.ui.teaching.builder import Builder

        return Builder(self._window)

    @property
    def in_lesson(self) -> bool:
        return self.hall.lesson_pane is not None

    def begin(self, lesson: str | None, bare: bool) -> None:
        """`bare`: the window was started with no file and no options."""
        if lesson is not None:
            self.take(lesson)
        elif bare and not remembered("welcomed"):
            self._welcome()

    def take(self, lesson: str) -> None:
        """A built-in lesson's name, or a path."""
        from slopewise.files.lessons.catalogue import find_lesson

        try:
            self.tutor.begin(find_lesson(lesson))
        except InputError as error:
            self._window.refuse(str(error))

    def open_lesson(self, path: Path) -> None:
        self.take(str(path))

    def may_close(self, by_user: bool) -> bool:
        if "builder" in vars(self) and not self.builder.may_close(by_user):
            return False
        self.hall.present(False)  # so that the next start is not full screen
        return True

    def list_lessons(self) -> None:
        """Their titles are in their files, which the first window does not wait for."""
        from slopewise.files.lessons.catalogue import built_in

        if self._listed:
            return
        self._listed, menus = True, self._window.menus
        menu = menus.menu["Lessons"]
        for number, (name, lesson) in enumerate(built_in().items(), 1):
            action = menus.add(menu, f"lesson-{name}", f"{number}. {lesson.title}")
            menu.insertAction(self._course_end, action)
            menus.on(f"lesson-{name}", self.take, name)

    def enable_lesson_actions(self, enabled: bool) -> None:
        for name in _IN_A_LESSON:
            self._window.menus.actions[name].setEnabled(enabled)

    def _advance(self, way: int) -> None:
        if not self.in_lesson:
            self._window.workspace.playback.step(way)
        elif way > 0 and self.hall.presenting:
            self.tutor.click_on()
        else:
            self.tutor.turn(way)

    def _welcome(self) -> None:
        self._offer_ways_in(_WELCOME)
        self._window.workspace.session.changed.connect(self._follow_change)
        self._window.workspace.playback.switched.connect(self._follow_play)
        preferences().setValue("welcomed", "yes")

    def _follow_play(self) -> None:
        window = self._window
        if window.workspace.playback.playing and window.banners.texts.get("welcome") == _WELCOME:
            self._offer_ways_in(_WHAT_NEXT)

    def _offer_ways_in(self, text: str) -> None:
        ways = {
            "Draw your own points": self._draw,
            "Open a file…": self._open_file,
            "Take a lesson": self._take_first,
        }
        self._window.banners.say("welcome", text, ways, news=True)

    def _follow_change(self, _document: Document, change: Change) -> None:
        if change is Change.REPLACE:
            self._window.banners.dismiss("welcome")

    def _draw(self) -> None:
        self._window.workspace.session.open(example(recipe_of("empty")), "Start drawing")

    def _open_file(self) -> None:
        self._window.menus.actions["open"].trigger()

    def _take_first(self) -> None:
        self.take("1")

    def _ask_for_lesson(self) -> None:
        from slopewise.ui.teaching.asking import lesson_to_open

        if path := lesson_to_open(self._window):
            self.open_lesson(path)

    def _build(self) -> None:
        self.builder.show()
        self.builder.raise_()
        self.builder.activateWindow()

    def _show_shortcuts(self) -> None:
        from slopewise.ui.teaching.help import show_shortcuts

        self.list_lessons()
        show_shortcuts(self._window)

    def _show_about(self) -> None:
        from slopewise.ui.teaching.help import show_about

        show_about(self._window)
