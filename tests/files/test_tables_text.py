"""Text tables as people save and type them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slopewise.data.errors import InputError
from slopewise.files.tables import ReadOptions, body, parse_text, read_table, select

CLEAN = "a,b\n1.5,2\n3,4.25\n-5,7\n"
ROWS = [[1.5, 2], [3, 4.25], [-5, 7]]


def load(text, **options):
    return select(parse_text(text, ReadOptions(**options)))


def rows(data):
    return np.column_stack([data.x, data.y]).tolist()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (CLEAN, ""),
        (CLEAN.replace("\n", "\r"), ""),
        (CLEAN.replace("\n", "\r\n\r\n"), ""),
        (CLEAN.replace(",", ", "), ""),
        (CLEAN.replace(",", "|"), ""),
        (CLEAN.replace(",", ",,"), ""),
        (CLEAN.replace("\n", ",\n"), ""),
        ("a,b\n1.5,2,\n3,4.25,\n,,\n−5,7,", ""),
        ("a;b\n1,5;2\n3;4,25\n-5;7", ""),
        ("a\tb\n1,5\t2\n3\t4,25\n(5)\t7", ""),
        ('a,b\n"1,5",2\n3,"4,25"\n-5,7', ""),
        ("a b\n1,5 2\n3 4,25\n-5 7,0", ""),
        ("  a     b\n  1.5   2 \n\n  3 \t 4.25\n -5     0.7D1", ""),
        ("a\t\tb\n1.5\t2\n3\t\t4.25\n-5\t7", ""),
        ("# a b\n1.5 2\n3 4.25\n-5 7", ""),
        ("# " + CLEAN, ""),
        ("sep=,\n" + CLEAN, "1 line above"),
        ("Trial 3, by night\nRate,5\n\n" + CLEAN, "2 lines above"),
        ("# one, two\n" * 700 + CLEAN, "700 lines above"),
        (CLEAN.replace("b\n", "b\nmm,kg\n"), "units in line 2"),
        (CLEAN.replace("b\n", "b\n-,[1/s]\n"), "units in line 2"),
        (CLEAN.replace("b\n", "b\n,kg\n"), "units in line 2"),
        (CLEAN.replace("3,", "# redone, twice\n3,"), "1 comment line"),
        (CLEAN + "Total,13.25\n\nSource: a lab, a bench, 2024\n", "2 lines below"),
        (CLEAN + "(3 rows)\n", "1 line below"),
        (CLEAN + "?,1\n8,#DIV/0!\n-,2", "3 rows were left out"),
        (CLEAN + "8\n9,NA", "too few cells, first line 5"),
        ("a,b\n$1.50,2%\n3,4.25%\n-$5,7 %", "without the “%”"),
        ("a;b\n1,5 €;2 kg\n3 €;4,25 kg\n-5 €;7 kg", "without the “kg”"),
        (",a,b\n0,1.5,2\n1,3,4.25\n2,-5,7", "x₁ (a row index)"),
        ('"a" "b"\n"1" 1.5 2\n"2" 3 4.25\n"3" -5 7', "a row index"),
        ("ID,a,b,remark\n7,1.5,2,\n8,3,4.25,\n9,-5,7,", "ID (a row index), remark (empty)"),
        ("d;a;b\n01.02.2024;1,5;2\n02.02.2024;3;4,25\n03.02.2024;-5;7", "d (text or dates)"),
        ("n,a,b\nAl,1.5,2\nBo,3,4.25\nMax,-5,7", "n (text or dates)"),
        ("n,a,b\nAl,1.5,2\nBo,3,4.25\nCy,-5,7\nMean,0,4\nMax,3,7", "2 lines below"),
        ("n,a,b\nAl,NA,NA\nAl,1.5,2\nBo,3,4.25\nCy,-5,7", "1 row was left out"),
        ("n\ta\tb\nBoeing 747\t1.5\t2\nBoeing 737\t3\t4.25\nDC 10\t-5\t7", "n (text"),
        ('"n\nn",a,b\n"p\n\nq",1.5,2\nr,3,4.25\n"s\nt",-5,7', "line 3 runs on"),
    ],
    ids=lambda text: text[:40],
)
def test_an_untidy_table_reads_as_the_clean_one(text, note):
    table = parse_text(text)
    data = select(table)
    assert (data.feature_names, data.target_name, rows(data)) == (("a",), "b", ROWS)
    assert note in " ".join(data.notes) if note else not data.notes
    assert rows(select(parse_text(text, table.understood))) == ROWS


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("a;b\n1.234;1,5\n2.345;2\n3.456;3", 1234),
        ("a;b\n1.234;1.5\n2.345;2\n3.456;3", 1.234),
        ("a;b\n1,234;1\n0,345;2\n3,456;3", 1.234),
        ("a;b\n1.234;1\n1.000.000;2\n3;3", 1234),
        ("a b\n436,2 695,84\n417,73 464,5\n723,1 996,2", 436.2),
        ("Run 5\nn a b\ncat 2 3\ndog 4 5\ncat 6 8", 2),
        ("a;b\n1.600;1\n950;2\n3.456;3", 1600),
        ("a;b\n1 234,5;1\n2\xa0000;2\n3'000;3", 1234.5),
        ("a,b\n1.234,1\n2.345,2\n3.456,3", 1.234),
        ('a,b\n"$1,234",1\n"$2,345",2\n$3,3', 1234),
        ('a,b\n"12,34,567",1\n2,2\n3,3', 1234567),
        ("a;b\n" + "1.234;1\n" * 2000 + "2;2\n2,5;3", 1234),
    ],
    ids=lambda text: str(text)[:30],
)
def test_evidence_in_the_file_settles_the_decimal_mark(text, first):
    assert load(text).x[0, 0] == first


def test_an_ambiguous_number_is_named_and_the_option_settles_it():
    text = "a;b\n7;1\n1.234;2\n9;3"
    with pytest.raises(InputError, match=r"“1\.234” in line 3.*1\.234 or 1234.*--decimal"):
        load(text)
    assert [load(text, decimal=mark).x[1, 0] for mark in ".,"] == [1.234, 1234]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no data"),
        ("a,b\n", "no data"),
        ("a,b,c\n1,2,3\n\nabout 4,5,6\n7,8,9", "a has “about 4” in line 4"),
        ("a,b\nabc,2\n3,4\n5,6", "“abc” in line 2"),
        ("a,b\nabsent,no\n3,yes\n5,No\n6,yes", "a has “absent” in line 2"),
        ("a,b\n<1,no\n<1,yes\n3,yes\n5,no\n6,yes", "a has “<1” in line 2"),
        ("d,a,b\n1/9/24,ill,ill\n2/9/24,3,1\n10/9/24,5,7\n11/9/24,4,2", "a has “ill” in line 2"),
        ("a,b\ninf,no\n3,yes\n5,no\n6,yes", "a is inf in row 1"),
        ("a,b\n1,2\n3,4o\n5,6", "b has “4o” in line 3"),
        ('n,a,b\n"p\nq",1,2\nr,x,4\ns,5,6', "“x” in line 4"),
        ("a,b\n1 kg,2\n300 g,4\n5 kg,6", "“300 g” in line 3.*unit kg"),
        ("a,b\n10%,2\n0.5,4\n5%,6", "“0.5” in line 3"),
        ("a,b\n$1,2\n€5,4\n$5,6", "“€5” in line 3"),
        ("a;b\n2,5;4\n1.5;2\n2.5;3\n3.5;6", "line 2.*decimal mark"),
        (CLEAN + "1,500,2\n3,4", "Line 5 has 3 cells"),
        ("a,b\n1,2,3,4,5\n" + "1,2\n" * 9, "Line 2 has 5 cells"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n1 2 4", "Line 3 has 2 cells"),
        ("n,p\nAl,1,500\nBo,2,500", "has 2 names, but the rows have 3"),
        (CLEAN + '"8,9\n1,2', "line 5 is never closed"),
        ("about 1,2,3\n4,5,6\n7,8,9", "Line 1.*--header or --no-header"),
        ("0,1\n0.5,1.5\n2.5,3.5\n4.5,5.5", "Line 1.*--header or --no-header"),
        ("a\n1\n2\n3", "only one column"),
        ("a,b\nx,y\nz,w", "no column of numbers"),
        ("<!DOCTYPE html>\n<p>1,2</p>", "web page"),
        (",".join("1" * 2001), "2,001 columns; the limit is 2,000"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_settled_gets_a_message(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("first", "names", "count"),
    [
        ("0,1,2", ("0", "1", "2"), 3),
        ("2019,2020,2021", ("2019", "2020", "2021"), 3),
        ("rate,2019,2020", ("rate", "2019", "2020"), 3),
        ("1,2,3", ("x₁", "x₂", "y"), 4),
        ("My data\n1,2,3", ("x₁", "x₂", "y"), 4),
        ("2theta,b,c", ("2theta", "b", "c"), 3),
        ("a,a,", ("a", "a (2)", "x₃"), 3),
        ('=1+1,<b>x</b>,"a""b"', ("=1+1", "<b>x</b>", 'a"b'), 3),
    ],
)
def test_the_header_is_told_from_data(first, names, count):
    table = parse_text(first + "\n0.5,1.5,1\n2.5,3.5,0\n4.5,5.5,1")
    assert (table.names, len(table)) == (names, count)


def test_options_overrule_each_guess():
    text = "9:9\n1:2\n3:4\n5:7\n6:8"
    assert rows(load(text, separator=":", skip=1))[0] == [1, 2]
    assert load(text, separator=":", skip=1, header=True).feature_names == ("1",)
    assert parse_text(CLEAN, ReadOptions(header=False)).columns[0].problem


def test_a_last_row_of_unlabelled_sums_is_left_out():
    data = load("a,b\n1,2\n3,5\n4,9\n8,16")
    assert data.y.tolist() == [2, 5, 9]
    assert "line 5" in data.notes[0]
    assert len(load("a,b\n1,2\n3,5\n4,9\n8,17")) == 4


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Größe", e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *((name, "cp1252") for name in ("area m²", "price £", "température °C", "año", "€")),
    ],
)
def test_names_survive_their_encoding(tmp_path, name, encoding):
    (path := tmp_path / "t.csv").write_bytes(CLEAN.replace("a", name).encode(encoding))
    assert read_table(path).names == (name, "b")


def test_another_code_page_is_pointed_out_and_can_be_named(tmp_path):
    (path := tmp_path / "t.csv").write_bytes(CLEAN.replace("a", "рост").encode("cp1251"))
    data = select(read_table(path))
    assert rows(data) == ROWS
    assert "--encoding" in data.notes[0]
    assert read_table(path, ReadOptions(encoding="cp1251")).names == ("рост", "b")


def test_stretches_join_up_and_progress_can_cancel(tmp_path, monkeypatch):
    monkeypatch.setattr(body, "_STRETCH", 1)
    x = np.random.default_rng(0).normal(size=(3000, 2))
    np.savetxt(path := tmp_path / "t.txt", x, header="a b")
    shares = []
    assert rows(select(read_table(path, progress=shares.append))) == x.tolist()
    assert shares == sorted(shares)
    assert len(set(shares)) > 10
    assert shares[-1] == 1

    def cancel(share):
        if share > 0.3:
            raise OSError("cancelled")

    with pytest.raises(OSError, match="cancelled"):
        read_table(path, progress=cancel)
    with pytest.raises(InputError, match="“oops” in line 3,002"):
        load(path.read_text() + "1 oops\n2 3")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    values=st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 3), min_size=1, max_size=8, unique=True),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]),
    above=st.sampled_from(["", "Results\n\n", "# a note\n"]),
    header=st.booleans(),
)
def test_numbers_come_back_bit_for_bit(values, marks, above, header):
    values = [(0.5, 0.25, 0.75), *values]
    lines = [["p", "q", "r"]] * header + [[repr(v) for v in row] for row in values]
    text = "\n".join(marks[0].join(cell.replace(".", marks[1]) for cell in row) for row in lines)
    table = parse_text(above + text)
    assert list(zip(*(column.values for column in table.columns), strict=True)) == values
