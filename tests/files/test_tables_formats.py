"""Workbooks, array files, pairs of files, and damaged files of every kind."""

import datetime
import io
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat
from scipy.sparse import csc_array

from slopewise.data.errors import InputError
from slopewise.files.tables import ReadOptions, read_table, select, table

X, Y = np.array([[1.5], [2.5], [3.5]]), np.array([2.0, 4.0, 7.0])
XY = np.column_stack([X, Y])
WIDE = np.column_stack([X, -X])


def written(save, *args, **kwargs):
    save(buffer := io.BytesIO(), *args, **kwargs)
    return buffer.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return written(book.save)


def zipped(members):
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def ods(rows):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Data">{body}</table:table>',
        }
    )


FILES = {
    "t.csv": b'x,y\n1.5,2\n"2.5",4\n3.5,7\n',
    "t.xlsx": xlsx(Data=[["x", "y"], *XY.tolist()]),
    "t.xls": Path(__file__).with_name("three_rows.xls").read_bytes(),
    "t.ods": ods(XY.tolist()),
    "t.npy": written(np.save, XY),
    "named.npy": written(np.save, np.rec.fromarrays(XY.T, names="x,y")),
    "t.npz": written(np.savez, X=X, y=Y),
    "unnamed.npz": written(np.savez_compressed, X, Y),
    "t.mat": written(savemat, {"X": X, "y": Y}),
    "packed.mat": written(savemat, {"data": XY, "about": {"a": 1}}, do_compression=True),
    "sparse.mat": written(savemat, {"X": csc_array(X), "y": Y}),
    "old.mat": written(savemat, {"X": X, "y": Y}, format="4"),
}


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def save(name, content):
        (folder / name).write_bytes(content)
        return folder / name

    return save


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_data(save, name):
    data = select(read_table(save(name, FILES[name])))
    assert (data.feature_names, data.target_name) == (("x",), "y")
    assert (data.x.tolist(), data.y.tolist()) == (X.tolist(), Y.tolist())


def test_a_workbook_is_read_past_its_cover_title_and_totals(save):
    day = datetime.date(2024, 1, 2)
    rows = [["Trial"], [], [None, "day", "x", "y"], [None, day, 1.5, 2], [], [None, day, "2,5", 4]]
    rows += [[None, day, 3.5, 7], [None, day, "#DIV/0!", 1], [None, "Total", 7.5, 14]]
    path = save(
        "b.xlsx", xlsx(Cover=[["Read me"]], Data=rows, More=[["p", "q"], [1, 5], [2, "x"], [3, 4]])
    )
    read = read_table(path)
    assert (read.sheets, read.understood.sheet) == (("Cover", "Data", "More"), "Data")
    assert select(read).x.tolist() == X.tolist()
    with pytest.raises(InputError, match="“x” in row 3"):
        select(read_table(path, ReadOptions(sheet="more")))
    with pytest.raises(InputError, match="no sheet “Other”"):
        read_table(path, ReadOptions(sheet="Other"))


def test_matlab_examples_may_lie_in_columns_and_have_text_labels(save):
    labels = np.array(["no", "yes", "no"], dtype=object)
    data = select(read_table(save("c.mat", written(savemat, {"X": WIDE.T, "y": labels}))))
    assert (data.x.tolist(), data.classes) == (WIDE.tolist(), ("no", "yes"))
    assert "column of X" in data.notes[0]


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (b"1.5\n2.5\n3.5", b"2\n4\n7\n"),
        (b"1,5\n2,5\n3,5", b"2,0\n4,0\n7,0"),
        (b"id,x\n1,1.5\n2,2.5\n3,3.5", b"id,y\n1,2\n2,4\n3,7"),
        (b"1.5\n9\n2.5\n3.5", b"2\nNA\n4\n7"),
        (b"1.5\n2.5\n3.5", b"2 4 7"),
        (written(np.save, X), written(np.save, Y)),
    ],
)
def test_x_and_y_in_two_files(save, x, y):
    data = select(read_table(save("x.dat", x), targets_from=save("y.dat", y)))
    assert (data.feature_names, data.target_name) == (("x",), "y")
    assert (data.x.tolist(), data.y.tolist()) == (X.tolist(), Y.tolist())


def test_two_files_must_agree_in_length(save):
    with pytest.raises(InputError, match=r"x\.dat has 3 rows but y\.dat has 2"):
        read_table(save("x.dat", b"1\n2\n3"), targets_from=save("y.dat", b"1\n2"))


def claimed_npy(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return written(np.lib.format.write_array_header_1_0, header)


REFUSED = {
    "empty.csv": (b"", "empty"),
    "picture.csv": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
    "archive.zip": (zipped({"a.csv": "1,2"}), "Unpack it"),
    "pickle.npy": (written(np.save, np.array([{}, {}])), "pickled"),
    "pickle.npz": (written(np.savez, X=np.array([{}, {}]), y=Y[:2]), "pickled"),
    "complex.npy": (written(np.save, XY * 1j), "complex"),
    "cube.npy": (written(np.save, np.ones((2, 2, 2))), "2 × 2 × 2"),
    "long.npy": (claimed_npy((10**10, 2)), "rows; the limit"),
    "far.xlsx": (xlsx(Data=[[1, 2], {"XFD": 3}]), "columns; the limit"),
    "uneven.mat": (written(savemat, {"X": X, "y": Y[:2]}), "one value for each example"),
    "many.mat": (written(savemat, {"p": X, "q": X, "r": X}), r"X and y.*p \(3 × 1\)"),
    "new.mat": (b"MATLAB 7.3 MAT-file" + bytes(200), "save -v7"),
    "bad-tag.mat": (FILES["t.mat"].replace(b"\t\0\0\0\x18", b"\x63\0\0\0\x18"), "damaged"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_an_unusable_file_is_refused_by_name_and_cause(save, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"Cannot read {name}\\. .*{cause}"):
        read_table(save(name, content))


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(InputError, match=path.name):
            read_table(path)


@pytest.mark.parametrize(("name", "save_as"), [("z.npz", np.savez_compressed), ("z.mat", None)])
def test_the_unpacked_size_is_limited(save, monkeypatch, name, save_as):
    monkeypatch.setattr(table, "MAX_UNPACKED_BYTES", 10_000)
    zeros = np.zeros((5000, 2))
    packed = (
        written(save_as, zeros) if save_as else written(savemat, {"X": zeros}, do_compression=True)
    )
    assert len(packed) < 10_000
    with pytest.raises(InputError, match="unpacked; the limit is 10,000"):
        read_table(save(name, packed))


@pytest.mark.parametrize("name", FILES)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(data=st.data())
def test_a_damaged_file_gives_finite_data_or_a_refusal(save, name, data):
    content = bytearray(FILES[name])
    places = st.integers(0, len(content) - 1)
    for place, byte in data.draw(st.dictionaries(places, st.integers(0, 255), max_size=3)).items():
        content[place] = byte
    with suppress(InputError):
        read = select(read_table(save(name, content[: data.draw(st.none() | places)])))
        assert np.isfinite(read.x).all()
        if name.endswith((".npz", ".xlsx")):  # these carry checksums
            assert (read.x.tolist(), read.y.tolist()) == (X.tolist(), Y.tolist())
