"""The lesson file: what is saved comes back, and what is damaged is refused by name."""

import base64
import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from slopewise.cli import main
from slopewise.data.edits import Edit
from slopewise.data.errors import InputError
from slopewise.data.generators import recipe_of
from slopewise.document.document import example
from slopewise.document.live import Live
from slopewise.files.lessons import reader
from slopewise.files.lessons.catalogue import built_in, find_lesson
from slopewise.files.lessons.lesson import MAX_TEXT, Lesson, Page, Setup
from slopewise.files.lessons.markup import Formula, formulae_in, objection_to, to_html
from slopewise.files.lessons.reader import load_lesson, parse_lesson
from slopewise.files.lessons.source import source_of
from slopewise.files.lessons.writer import lesson_bytes, save_lesson

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
SAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
QUICK = settings(derandomize=True, deadline=None, database=None, max_examples=300)
POINT = Edit(x=np.array([[9.0]]), y=np.array([-4.0]))


def page_of(document, **text):
    return Page(Setup(source_of(document), document.settings, document.pinned), **text)


def assert_alike(lesson, other):
    assert lesson.title == other.title
    for page, twin in zip(lesson.pages, other.pages, strict=True):
        assert replace(page, setup=replace(page.setup, source=twin.setup.source)) == twin
        data, same = page.setup.document().data, twin.setup.document().data
        assert np.array_equal(data.x, same.x)
        assert np.array_equal(data.y, same.y)
        assert (data.feature_names, data.classes) == (same.feature_names, same.classes)


@pytest.mark.parametrize("name", built_in())
def test_a_built_in_lesson_is_the_same_after_saving(name, tmp_path):
    save_lesson(built_in()[name], path := tmp_path / "copy.slopewise-lesson")
    assert_alike(built_in()[name], find_lesson(str(path)))


@QUICK
@given(st.text(st.characters(codec="utf-8", exclude_characters="\r"), max_size=60))
def test_any_text_comes_back(text):
    lesson = Lesson(text, (page_of(example(recipe_of("houses")), title=text, explain=text),))
    assert_alike(lesson, parse_lesson(lesson_bytes(lesson)))


def test_edited_data_is_stored_once_and_a_rival_may_leave_its_rate_automatic():
    line = example(recipe_of("line"))
    edited = replace(line, revision=line.revision.edited(POINT))
    race = replace(edited.with_options(rate=0.1, l2=1), pinned=(edited.settings,))
    lesson = Lesson("Two", (page_of(edited), page_of(race)))
    content = lesson_bytes(lesson)
    assert len(tomllib.loads(content.decode())["documents"]) == 1
    assert_alike(lesson, parse_lesson(content))


def test_a_run_that_was_edited_midway_comes_back_at_its_step_without_erased_points():
    line = example(recipe_of("line")).with_options(rate=0.05)
    erased = line.data.y[0].tobytes()
    line = replace(line, revision=line.revision.edited(Edit(np.array([0]))))
    live = Live.of(line)
    live.go_to(5)
    edited = replace(line, revision=line.revision.edited(POINT))
    live.load(edited, restart=False)
    live.go_to(8)
    lesson = Lesson(pages=(page_of(replace(edited, progress=live.frame().progress)),))
    again = Live.of(parse_lesson(lesson_bytes(lesson)).pages[0].setup.document()).frame()
    assert again.position == 8
    for page in (*lesson.pages, page_of(line)):
        (stored,) = tomllib.loads(lesson_bytes(Lesson(pages=(page,))).decode())["documents"]
        assert line.data.y[0].tobytes() in base64.b64decode(stored)
        assert erased not in base64.b64decode(stored)
    assert np.array_equal(again.runs[0].theta, live.frame().runs[0].theta)


def test_a_lesson_saved_in_the_first_format_opens_whole():
    (page,) = load_lesson(Path(__file__).parent / "documents" / "version-1.slopewise-lesson").pages
    setup, document = page.setup, page.setup.document()
    assert (page.title, page.text, page.explain) == (
        "Five houses",
        "One more, $m = 5$.",
        "Because.",
    )
    assert (setup.step, setup.tab, setup.controls) == (3, "fit", ("rate", "hand"))
    assert document.data.y.tolist() == [400, 232, 315, 178, 200]
    assert [each.rate for each in (document.settings, *document.pinned)] == [0.5, None]


@pytest.mark.parametrize("spell", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_the_manuals_sample_opens_however_an_editor_saves_it(spell):
    first, second = parse_lesson(spell(SAMPLE).encode()).pages
    assert (first.setup.settings.rate, second.setup.settings.rate) == (0.1, 0.3)
    assert first.setup.controls == second.setup.controls == ("rate",)
    assert second.setup.document().data.y.tolist() == [2, 4.1, 5.9]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "newer Slopewise"),
        ('"slopewise-lesson"', '"other"', "not a Slopewise lesson"),
        ("rate = 0.3", "rate = -1", "on page 2, rate must be a number"),
        ("rate = 0.3", "rte = 1", "no option called rte"),
        ("predict =", "predcit =", "on page 1, “predcit” is not a key of a page"),
        ('["rate"]', '["rates"]', "“rates” is not a control"),
        ('"line"', '"lines"', "“lines” is not a generator"),
        ("points = 30", "points = 30000000000", "out of range"),
        ("[2, 4.1]", "[2]", "wrong length"),
        ("[2, 4.1]", '[2, "a"]', "all numbers or all text"),
        ("[[page]]", "[[page]", r"not TOML .*line \d+"),
        ("version = 1", "version = 1\ndocuments = ['AAAA']", "in document 0"),
        ("version = 1", "version = " + "[" * 5000, "not TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(old, new, cause):
    assert old in SAMPLE
    with pytest.raises(InputError, match=f"Cannot open week.*{cause}"):
        parse_lesson(SAMPLE.replace(old, new).encode(), "week")


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    return [each for key in keys for each in [(value, key), *places(value[key])]]


LEAVES = st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.dates()
ODD = LEAVES | st.sampled_from([10**400, "auto", "local", [], {}, [[]], [{}], {"self": 1}, ["a"]])


@QUICK
@given(st.data())
def test_any_wrong_value_is_refused_or_gives_a_scene_that_plays(data):
    table = tomllib.loads(SAMPLE)
    table["scene"] |= {"step": 1, "speed": 2, "rivals": [{"rate": 0.2}], "tab": "fit"}
    holder, key = data.draw(
        st.sampled_from(range(len(places(table)))).map(places(table).__getitem__)
    )
    holder[key] = data.draw(ODD)
    with suppress(InputError):
        for page in parse_lesson(tomli_w.dumps(table).encode()).pages:
            if getattr(page.setup.source, "points", 0) < 10_000:
                assert Live.of(page.setup.document()).frame().position == 0


@QUICK
@given(st.floats(0, 1), st.binary(max_size=3), st.integers(0, 40))
def test_damaged_bytes_are_refused_or_still_a_lesson(place, noise, lost):
    houses = example(recipe_of("houses"))
    content = lesson_bytes(Lesson("a", (page_of(replace(houses, recipe=None), text="b"),)))
    cut = round(place * len(content))
    try:
        assert parse_lesson(content[:cut] + noise + content[cut + lost :]).pages
    except InputError as error:
        message = str(error)
    else:
        return
    assert message.startswith("Cannot open the lesson. ")


def test_a_lesson_past_a_limit_neither_opens_nor_replaces_a_good_file(tmp_path, monkeypatch):
    (path := tmp_path / "a.slopewise-lesson").write_text(SAMPLE, encoding="utf-8")
    long = Lesson(pages=(page_of(example(recipe_of("line")), text="a" * (MAX_TEXT + 1)),))
    with pytest.raises(InputError, match=r"not saved.*on page 1, “text” is longer"):
        save_lesson(long, path)
    assert len(load_lesson(path).pages) == 2
    monkeypatch.setattr(reader, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        load_lesson(path)


PIECES = [
    *("![a](file.png)", "[a](https://example.invalid)", "<https://example.invalid>", "[a]: b\n"),
    *("<img src='a'>", "<style>", "<a href=b>", "&lt;b&gt;", '```x" src="a\n', "|a|\n|-:|\n"),
    *("$", "$$", "`", "\\", "\n", "\n\n", "*", "> ", "- ", "# ", "[a]", "x", " "),
]


@QUICK
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_markdown_can_refer_to_nothing(markdown):
    tags = re.findall(r"<(\w+)([^>]*)>", to_html(markdown, lambda _: ""))
    harmless = "p em strong code pre ul ol li blockquote br hr table thead tbody tr th td"
    assert all(name in harmless.split() or re.fullmatch(r"h\d", name) for name, _ in tags)
    assert all(re.fullmatch(r'( (class|style|start)="[^"]*")?( /)?', rest) for _, rest in tags)


def test_formulae_are_told_from_prices_and_code():
    text = r"From $5 to $10, `$a$` and \$b\$, but $x_1 * y_1 *$ and $$ e^x $$"
    assert formulae_in(text) == [Formula("x_1 * y_1 *", False), Formula("e^x", True)]


@pytest.mark.parametrize(
    "latex",
    [
        r"\newcommand{\a}{\a\a}\a",
        r"\hspace{999999999em}",
        r"\input{notes}",
        r"a \\[9999999em] b",
        r"\text{</mtext><mspace/><mtext>}",
        r"\left(" * 9 + "x" + r"\right)" * 9,
        r"\sqrt" * 40 + " x",
        "x" * 401,
        "}{",
    ],
    ids=lambda latex: latex[:12],
)
def test_a_formula_that_could_tie_up_the_typesetter_is_not_typeset(latex):
    assert objection_to(latex)


def test_the_command_line_lists_lessons_and_refuses_a_bad_one_before_any_window(
    capsys, monkeypatch, tmp_path
):
    launched = []
    monkeypatch.setattr(
        "slopewise.ui.launch.launch", lambda _, **given: launched.append(given) or 0
    )
    assert main(["lessons"]) == 0
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert names == list(built_in())
    assert all(f"`{name}`" in MANUAL for name in names)
    assert main(["--lesson", "nonesuch"]) == 2
    assert ", ".join(names) in capsys.readouterr().err
    (path := tmp_path / "week.SLOPEWISE-LESSON").write_text(SAMPLE[:40], encoding="utf-8")
    assert main([str(path)]) == 2
    assert "Cannot open week" in capsys.readouterr().err
    assert not launched
    path.write_text(SAMPLE, encoding="utf-8")
    assert main([str(path)]) == main(["--lesson", "XOR"]) == 0
    assert [given["lesson"] for given in launched] == [str(path), "XOR"]
