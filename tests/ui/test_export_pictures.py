"""PNG and SVG, as the command line asks for them."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from driver import mask_of, pixels_of
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from slopewise.data.dataset import Dataset
from slopewise.data.errors import InputError
from slopewise.data.generators import recipe_of
from slopewise.document.document import VIEWS, document_of, example
from slopewise.document.playthrough import played
from slopewise.ui.export import export_picture
from slopewise.ui.look.theme import LIGHT

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def export(qapp, tmp_path, capfd):
    def write(name, views=None, size=None, document=None, **keywords):
        document = played(replace(document or example(recipe_of("overlapping")), views=views))
        write.note = export_picture(document, tmp_path / name, size, **keywords)
        return tmp_path / name

    yield write
    assert capfd.readouterr().err == ""


def read(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def texts_of(path):
    return [element.text.strip() for element in ElementTree.parse(path).iter(f"{SVG}text")]


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_shows_the_model_at_exactly_the_size_asked_for(export, opengl, view):
    pixels = read(export("view.png", (view,), (803, 601)))
    assert pixels.shape == (601, 803, 3)
    above_the_equation = pixels[:520]
    assert mask_of(above_the_equation, LIGHT.model).sum() > 100
    assert (mask_of(pixels, LIGHT.classes[1]).sum() > 300) == view.startswith("data")


def test_without_a_choice_all_four_views_are_drawn(export, opengl):
    model = mask_of(read(export("all.png", size=(1000, 750))), LIGHT.model)
    quarters = [model[y : y + 310, x : x + 500] for y in (0, 315) for x in (0, 500)]
    assert all(quarter.sum() > 50 for quarter in quarters)


@pytest.mark.parametrize("view", ["data-2d", "data-3d"])
def test_a_larger_picture_is_the_same_picture(export, opengl, view):
    small = read(export("small.png", (view,), (720, 540)))
    large = read(export("large.png", (view,), (2160, 1620)))
    shrunk = large.reshape(540, 3, 720, 3, 3).mean(axis=(1, 3))
    assert (np.abs(shrunk - small).max(axis=2) > 90).mean() < 0.015
    for color in (LIGHT.model, LIGHT.ink):  # lines, and type
        assert mask_of(shrunk, color, 70).sum() == pytest.approx(
            mask_of(small, color, 70).sum(), rel=0.3
        )


def test_the_svg_is_the_png_in_vectors(export):
    document, views = example(recipe_of("line")), ("data-2d", "loss-2d")
    path = export("fit.svg", views, (1000, 625), document)
    root = ElementTree.parse(path).getroot()
    assert (root.get("width"), root.get("height")) == ("1000", "625")
    assert not list(root.iter(f"{SVG}image"))

    image = QImage(1000, 625, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    drawn, expected = pixels_of(image), read(export("fit.png", views, (1000, 625), document))
    for color, region in ((LIGHT.soft, np.s_[30:450, 15:55]), (LIGHT.points, np.s_[:480, :495])):
        ours, theirs = (np.argwhere(mask_of(each[region], color, 50)) for each in (drawn, expected))
        assert np.ptp(ours, axis=0) == pytest.approx(np.ptp(theirs, axis=0), abs=3)


def test_the_users_names_stay_plain_text_in_svg(export):
    x = np.random.default_rng(0).normal(size=(30, 2))
    classes = ("</svg>", "R&D")
    data = Dataset(x, (x[:, 0] > 0) * 1.0, ("=1+1", "<b>x</b>"), "y", classes)
    path = export("classes.svg", ("data-2d",), document=document_of(data, "<i>\x01", steps=3))
    assert {"=1+1", "<b>x</b>", *classes} <= set(texts_of(path))
    assert {element.tag for element in ElementTree.parse(path).iter()}.isdisjoint(
        {f"{SVG}b", f"{SVG}i"}
    )

    names = ('font-family="x"', 'a"b')
    data = Dataset(x[:, :1], x[:, 1], names[:1], names[1])
    assert set(names) <= set(texts_of(export("line.svg", ("data-2d",), document=document_of(data))))


def test_notes_stay_and_hints_go(export):
    document = example(recipe_of("overlapping", points=6000)).with_options(steps=3)
    words = " ".join(texts_of(export("many.svg", document=document)))
    assert "of 6,000 points" in words
    assert "A slice through the optimum" in words
    assert "click" not in (words + " ".join(texts_of(export("few.svg")))).lower()


def test_a_race_names_its_runs_even_in_one_view(export):
    document = example(recipe_of("line")).with_options(rate=0.1, steps=20)
    race = replace(document, pinned=(document.settings.changed(rate=0.5),))
    assert {"α 0.1", "α 0.5"} <= set(texts_of(export("race.svg", ("loss-2d",), document=race)))


def test_a_documents_own_3d_views_give_way_in_svg(export):
    words = texts_of(export("kept.svg", ("data-2d", "loss-3d"), insist=False))
    assert "Data and boundary" in words
    assert "The loss landscape" not in words
    assert "Left out the 3-D views" in export.note


@pytest.mark.parametrize(
    ("name", "views", "size", "cause"),
    [
        ("a.svg", ("data-2d", "loss-3d"), None, "loss-3d: SVG holds only the 2-D views"),
        ("a.png", None, (199, 400), "200 to 8,000 pixels"),
        ("a.png", None, (10**9, 10**9), "200 to 8,000 pixels"),
        ("a.gif", None, (4000, 3000), "200 to 2,000 pixels"),
        ("a.png", None, (4000, 300), "at most 4 times"),
        ("a.mp4", None, (641, 480), "even width"),
        ("a.bmp", None, None, "ends in .png"),
        ("missing/a.png", None, None, "its folder does not exist"),
    ],
)
def test_what_cannot_be_drawn_is_refused(export, tmp_path, name, views, size, cause):
    with pytest.raises(InputError, match=cause):
        export(name, views, size)
    assert list(tmp_path.iterdir()) == []
