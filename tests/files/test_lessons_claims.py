"""Every built-in lesson is played, and what its text says is checked."""

from dataclasses import replace

import pytest
from files import lesson_claims_classes, lesson_claims_descent, lesson_claims_fitting
from files.lesson_reading import Reading

from slopewise.files.lessons.catalogue import built_in
from slopewise.files.lessons.lesson import PARTS
from slopewise.files.lessons.markup import formulae_in, objection_to

CLAIMS = vars(lesson_claims_descent) | vars(lesson_claims_fitting) | vars(lesson_claims_classes)


def check(name, lesson):
    pages = [Reading(page) for page in lesson.pages]
    CLAIMS[name.replace("-", "_")](*pages)
    assert [figure for page in pages for figure in page.unchecked()] == []


@pytest.mark.parametrize("name", built_in())
def test_what_a_lesson_says_is_true(name):
    check(name, built_in()[name])


@pytest.mark.parametrize(
    ("old", "new"), [("5.0, and", "5.2, and"), ("It punishes", "By 37% it punishes")]
)
def test_a_changed_figure_or_a_new_one_is_caught(old, new):
    lesson = built_in()["outlier"]
    first, *others = lesson.pages
    assert old in first.explain
    tampered = replace(first, explain=first.explain.replace(old, new))
    with pytest.raises(AssertionError):
        check("outlier", replace(lesson, pages=(tampered, *others)))


def test_every_page_sets_a_scene_asks_has_something_done_and_explains():
    assert len(built_in()) == 14
    for page in (page for lesson in built_in().values() for page in lesson.pages):
        texts = [getattr(page, part) for part in PARTS]
        assert all(texts), page.title
        assert "?" in page.predict
        assert not [f for text in texts for f in formulae_in(text) if objection_to(f.latex)]
