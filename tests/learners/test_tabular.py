import csv
import gzip
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learners.errors import InputError
from learners.tabular import read_table

FACT = ("subject", "predicate", "object")
ROWS = [("São Paulo", "in", "NO"), ("007", "is", "NA")]


def cells(data, columns=FACT, **options):
    return [row.cells for row in read_table(data, columns, **options)]


@pytest.mark.parametrize("separator", ["\t", ",", ";", "|", ", "])
@pytest.mark.parametrize("header", ["", "Subject~PREDICATE~object\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_reads_the_same_however_it_was_saved(separator, header, encoding):
    text = f"My facts\n\n{header}São Paulo~in~NO\n~~\n007~is~NA\n".replace("~", separator).replace("\n", "\r\n")
    assert cells(gzip.compress(text.encode(encoding)), headerless=True) == ROWS


def test_rows_know_their_lines_and_missing_optional_columns_are_empty():
    sheet = read_table(b'b,,Head\n\n"1\n2",,x\n3,,y\n', ["a"], optional=["b", "c"], aliases={"a": ["head"]})
    assert list(sheet) == [(3, ("x", "1\n2", "")), (5, ("y", "3", ""))]


def test_every_column_is_read_when_none_is_named():
    assert read_table(b"Votes\n\na;b;c;\n1;;0;\n0;1;;\n").columns == {"a": ["1", "0"], "b": ["", "1"], "c": ["0", ""]}


def test_a_title_is_passed_over_though_most_rows_are_as_short():
    sheet = read_table(b"Examples\nBy Ana\ncity,country\nLima,Peru\nOslo,\nRome,\n")
    assert sheet.columns == {"city": ["Lima", "Oslo", "Rome"], "country": ["Peru", "", ""]}


@pytest.mark.parametrize("name", ['"Weird Al" Yankovic', '"Heroes"', '"open', '12" single', "Washington, D.C."])
def test_a_raw_tsv_keeps_the_quotes_and_commas_in_names(name):
    data = f"{name}\tp\to\na\tb\tc\nd\te\tf\n".encode()
    assert cells(data, headerless=True) == [(name, "p", "o"), ("a", "b", "c"), ("d", "e", "f")]


def test_a_list_of_names_is_not_split_at_commas():
    assert cells(b"Paris, Texas\nLima, Ohio\n", ["name"], headerless=True) == [("Paris, Texas",), ("Lima, Ohio",)]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.tuples(*[st.text('ab ,;|"é', max_size=6).map(lambda s: f"{s}x".strip())] * 3)), st.sampled_from(",;\t")
)
def test_what_a_csv_writer_wrote_is_read_back(rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([FACT, *rows])
    assert cells(out.getvalue().encode()) == rows


def test_a_workbook_is_read_from_the_sheet_with_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in [(), FACT, ("007", "is", 7)]:
        sheet.append(row)
    book.save(tmp_path / "facts.xlsx")
    assert list(read_table(tmp_path / "facts.xlsx", FACT)) == [(3, ("007", "is", "7"))]


def test_a_cell_that_is_merged_downwards_holds_for_each_row(tmp_path):
    book = openpyxl.Workbook()
    for row in [FACT, ("Lima", "in", "Peru"), ("Cusco", "in")]:
        book.active.append(row)
    book.active.merge_cells("C2:C3")
    book.save(tmp_path / "facts.xlsx")
    assert cells(tmp_path / "facts.xlsx") == [("Lima", "in", "Peru"), ("Cusco", "in", "Peru")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"subject,predicate,object\nParis, Texas,in,USA\n", "line 2: the row has more cells"),
        (b'subject,predicate,object\n"a,b,c\nd,e,f\n', "line 2: a cell starts with a quotation mark"),
        (b"subject,predicate,object,Object\na,b,c,d\n", "two columns"),
        (b"a\tb\tc\nd\te\n", "line 2: expected the columns"),
        (b"a,b;c,d;e\n", "could be separated by"),
        (gzip.compress(b"a,b,c\n" * 99)[:-9], "damaged"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        cells(data, headerless=True)


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="no column called object"):
        cells(b"subject,predicate\na,b\n")
