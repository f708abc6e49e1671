"""Lessons on the command line."""

from argparse import Namespace

from slopewise.cli.terminal import say


def lessons(_options: Namespace) -> int:
    from slopewise.files.lessons.catalogue import built_in

    width = max(map(len, built_in())) + 2
    say(*(name.ljust(width) + lesson.title for name, lesson in built_in().items()))
    return 0


def settle_lesson(options: Namespace) -> None:
    """A lesson given as FILE counts as --lesson. A bad one is refused before any window opens."""
    if options.file is None and options.lesson is None:
        return
    from slopewise.files.lessons.catalogue import find_lesson, is_lesson

    if options.lesson is None and is_lesson(options.file):
        options.file, options.lesson = None, str(options.file)
    if options.file is None:
        find_lesson(options.lesson)
