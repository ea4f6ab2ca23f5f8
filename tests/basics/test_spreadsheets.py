import csv
import gzip
import io
import zipfile
from datetime import datetime
from functools import partial

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.spreadsheets import Dialect, csv_text, read_sheets, read_table, xlsx_bytes
from downloads import zipped


@pytest.fixture
def table_of(tmp_path):
    def read(content, **options):
        (tmp_path / "table").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / "table", **options)

    return read


def cells(table):
    return [table.header.cells, *(row.cells for row in table.rows)]


def workbook(fill):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        fill(book)
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'id,name,x\n007,"Silva, João","1,5"\n8,,\n',
        "id;name;x\r\n007;Silva, João;1,5\r\n8\r\n",
        "id\tname\tx\r007\tSilva, João\t1,5\r8\t\t",
        "Turma A, 2027;;;\n;;;\n\n id ; name ; x ;\n007 ; Silva, João ; 1,5 ;\n;;\n8;;;\n\n",
        "```csv\nid;name;x\n007;Silva, João;1,5\n8;;\n```\n",
        'sep=;\nid;name;x\n="007";Silva, João;1,5\n8;;\n',
    ],
)
def test_every_way_of_saving_gives_the_same_cells(table_of, text, encoding):
    assert cells(table_of(text.encode(encoding))) == [["id", "name", "x"], ["007", "Silva, João", "1,5"], ["8", "", ""]]


def test_rows_know_their_lines_and_the_table_its_dialect(table_of):
    table = table_of('\ufeffTitle\r\n\r\na;b\r\n1;"two\r\nlines"\r\n\r\n3;4\r\n')
    assert [table.header.line, *(row.line for row in table.rows)] == [3, 4, 7]
    assert table.dialect == Dialect(";", "\r\n", byte_order_mark=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a,b\n1,2\n3,"4\n5,6\n', r":3: a quotation mark"),
        ('a,b\n1,"' + "x" * 200_000, r":2: a cell runs past"),
        ("\n,,\n", "empty"),
        (bytes(range(256)), "not a table"),
        (b"PK\x03\x04 cut short", "cannot read this workbook"),
        (zipped({"xl/workbook.xml": "<a"}), "cannot read this workbook"),
        (workbook(lambda book: (s := book.add_worksheet()).write(0, 0, 1) or s.write(10**6, 16000, 1)), "span over"),
    ],
    ids=range(7),
)
def test_bad_tables_are_refused_with_the_cause(table_of, content, message):
    with pytest.raises(UserError, match=message):
        table_of(content)


def test_columns_are_found_by_name_and_long_rows_refused(table_of):
    table = table_of("Matrícula,Nome\n1,a\n2,b\n3,Silva, João\n")
    assert table.column("matricula") == 0
    with pytest.raises(UserError, match="Did you mean 'Nome'"):
        table.column("Nomes")
    with pytest.raises(UserError, match=":4: this row has 3 cells"):
        table.refuse_long_rows()


def test_workbook_cells_read_as_they_are_shown(table_of):
    def fill(book):
        book.add_worksheet("Notes").write(0, 0, "See the next sheet")
        sheet = book.add_worksheet("Class")
        sheet.write_row(2, 1, ["id", "n", "x", "ok"])
        sheet.write(3, 1, 7, book.add_format({"num_format": "000"}))
        sheet.write_row(3, 2, [12345.0, 0.1 + 0.2, True])

    table = table_of(workbook(fill), is_header=lambda row: "id" in row)
    assert table.rows == [(4, ["", "007", "12345", "0.3", "TRUE"])]


def test_open_document_sheets_are_read(table_of):
    space = 'xmlns:{0}="urn:oasis:names:tc:opendocument:xmlns:{0}:1.0"'.format
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        "</table:table-row>"
        for text in ("id", "007")
    )
    content = (
        f"<office:document-content {space('office')} {space('table')} {space('text')}><office:body><office:spreadsheet>"
        f'<table:table table:name="A">{rows}</table:table></office:spreadsheet></office:body></office:document-content>'
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    ods = zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})
    assert cells(table_of(ods)) == [["id"], ["007"]]


def test_text_never_becomes_a_formula_and_numbers_stay_numbers(table_of):
    row = ["=1+1", "@x", "-A1", " +cmd", "a;=b", -0.5, "-0,5", "-", None]
    assert csv_text([row]) == """'=1+1,'@x,'-A1,' +cmd,"a;=b",-0.5,"-0,5",-,\n"""
    content = xlsx_bytes({"Grades": [["id", "name", "score"], ["007", "=1+1", 2.5]]}, wrap=True)
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert b'wrapText="1"' in zipfile.ZipFile(io.BytesIO(content)).read("xl/styles.xml")
    assert b"<f>" not in sheet
    assert b"<v>2.5</v>" in sheet
    assert cells(table_of(content))[1] == ["007", "=1+1", "2.5"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text('ab ,;"\n=-é0').map(lambda text: f"={text}x"), min_size=2, max_size=2), st.sampled_from(",;\t"))
def test_what_is_written_reads_back(tmp_path_factory, row, separator):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    path.write_bytes(csv_text([["a", "b"], row], Dialect(separator)).encode())
    assert [line.cells for line in read_sheets(path)[0][""]] == [["a", "b"], row]


def ods(*rows):
    """Each row is how often it repeats, how often its cell does, and the cell's text."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    cell = '<table:table-cell table:number-columns-repeated="{}"{}</table:table-cell>'
    filled = ' office:value-type="string"><text:p>{}</text:p>'
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{down}">'
        f"{cell.format(across, filled.format(text) if text else '>')}</table:table-row>"
        for down, across, text in rows
    )
    sheet = f'<office:body><office:spreadsheet><table:table table:name="a">{body}</table:table></office:spreadsheet>'
    content = f"<office:document-content {spaces}>{sheet}</office:body></office:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def test_only_filled_cells_count_toward_the_limit_of_an_ods_file(tmp_path):
    (tmp_path / "usual.ods").write_bytes(ods((1, 1, "id"), (2, 1, "007"), (1_000_000, 1024, "")))
    assert [row.cells for row in read_table(tmp_path / "usual.ods").rows] == [["007"], ["007"]]
    (tmp_path / "vast.ods").write_bytes(ods((95_000, 1000, "x")))
    with pytest.raises(UserError, match="span over"):
        read_table(tmp_path / "vast.ods")


@pytest.mark.parametrize(
    "row", [(1_000_000, 1, "x" * 1000), (1, 1, 'a<text:s text:c="2000000000"/>b')], ids=["rows", "gap"]
)
def test_repeated_text_counts_toward_the_size_of_an_ods_file(table_of, row):
    with pytest.raises(UserError, match="unpacks to over the limit"):
        table_of(ods(row))


def test_arff_of_too_many_lines_is_refused_even_if_they_are_empty(table_of):
    with pytest.raises(UserError, match="over the limit"):
        table_of("@relation r\n@attribute a {x}\n@data\nx" + "\n" * 2_000_000)


def test_the_limit_on_cells_is_for_all_sheets_together(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "many.xlsx") as book:
        for sheet in (book.add_worksheet(), book.add_worksheet()):
            sheet.write(0, 0, "id")
            sheet.write(15_000, 999, "stray")
    with pytest.raises(UserError, match="span over"):
        read_sheets(tmp_path / "many.xlsx")


@pytest.mark.parametrize("row", ["a,b\n", "a,b\r", "," * 20 + "\n"])
def test_a_small_file_of_too_many_lines_or_cells_is_refused(tmp_path, row):
    (tmp_path / "long.csv").write_bytes(row.encode() * (2_000_001 if "a" in row else 1_000_000))
    with pytest.raises(UserError, match="over the limit"):
        read_table(tmp_path / "long.csv")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_table_is_written_back_with_only_its_changed_cells_changed(table_of, separator, line_end):
    def saved(first, second):
        lines = [
            "\ufeffClass A",
            "",
            'id|"Full name"|Comment|Grade||',
            f'1|"Ana ""A"" Silva"|"- see 1a   {line_end}and 2b"|{first}||',
            "2| João |-1 for units|7|",
            f"3|'=Zé{second}",
        ]
        return line_end.join(lines).replace("|", separator).encode()

    table = table_of(saved("", ""))
    assert table.with_cells({}) == saved("", "")
    changes = {(table.rows[0].line, 3): "9,5", (table.rows[2].line, 3): "=1"}
    assert table.with_cells(changes) == saved('"9,5"', "||'=1")


def test_a_workbook_is_written_back_as_csv_that_runs_no_formula(table_of):
    table = table_of(xlsx_bytes({"A": [["Title"], ["id", "note", "grade"], ["007", "=1+1 ", ""]]}))
    assert table.with_cells({(3, 2): "10"}) == b"Title,,\nid,note,grade\n007,'=1+1 ,10\n"


@pytest.mark.parametrize(
    "texts",
    [
        ['"be kind', "win", 'a 40" screen', "bye"],
        ['"be kind', "win", 'a screen of 40"', "bye"],
        ['"be kind', "win", "bye"],
        ["win", '"be kind'],
        ['"be kind', *["word " * 100 + "end"] * 400, '"again', "bye"],
    ],
    ids=["closed within a cell", "closed at a cell's end", "never closed", "in the last row", "far from the end"],
)
def test_between_tabs_an_open_quotation_mark_is_text(table_of, texts):
    table = table_of("label\ttext\n" + "".join(f"ham\t{text}\n" for text in texts))
    assert table.rows == [(line, ["ham", text]) for line, text in enumerate(texts, 2)]


@pytest.mark.parametrize(
    "text",
    ['a,b\n1,"x\n2,y\n3,40" wide\n4,z\n', 'a;b\n1;"x', 'a\tb\tc\n1\t"x\t1\n2\ty\n3\t40" wide\t3\n'],
)
def test_an_open_quotation_mark_that_could_take_in_rows_is_refused(table_of, text):
    with pytest.raises(UserError, match=":2: a quotation mark"):
        table_of(text)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('a ,;"\né').map("x{}x".format), min_size=3, max_size=3), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
)
def test_no_row_of_the_csv_module_is_lost_or_invented(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "rows.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"sep={separator}\r\n")
        csv.writer(file, delimiter=separator).writerows([["a", "b", "c"], *rows])
    table = read_table(path)
    assert [row.cells for row in table.rows] == rows
    assert table.with_cells({}) == path.read_bytes()
    path.write_bytes(table.with_cells({(table.rows[-1].line, 1): "new"}))
    assert [row.cells for row in read_table(path).rows] == [*rows[:-1], [rows[-1][0], "new", rows[-1][2]]]


def test_an_indented_program_in_a_cell_stays_one_row(table_of):
    assert cells(table_of('id\tcode\n1\t"def f():\n\treturn 1"\n'))[1:] == [["1", "def f():\n\treturn 1"]]


def test_columns_without_a_heading_are_columns_but_a_shifted_row_is_refused(table_of):
    table_of("id,name,,\n1,Ana,left early,\n", is_header=lambda row: "id" in row).refuse_long_rows()
    with pytest.raises(UserError, match=":3: this row has 4 cells and the header 3"):
        table_of("id,name,\n1,Ana,\n2,Silva, João,\n3,Bia,\n").refuse_long_rows()


def test_short_rows_count_as_whole_ones_toward_the_limit(table_of):
    header = ",".join(f"c{number}" for number in range(20_001))
    with pytest.raises(UserError, match="over the limit"):
        table_of(header + "\n1,2" * 30_000)


def test_a_table_without_headings_is_told_so(table_of):
    with pytest.raises(UserError, match="seems to be data"):
        table_of("ham\thello\nspam\twin\nham\tbye\n").column("label")


@pytest.mark.parametrize(
    ("content", "seeming"),
    [
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (gzip.compress(b"a,b\n1,2\n"), "a gzip archive"),
        (zipped({"table.csv": "a,b\n1,2\n"}), "a zip archive"),
        (zipped({"word/document.xml": "<a/>"}), "a word processor's document"),
        (b'[\n {"a": 1, "b": 2}]', "JSON"),
        (b"<!DOCTYPE html><title>Log in</title>", "a web page"),
        (b"// mine\nnetwork garden {\n}", "a BIF network"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_table_is_named_for_what_it_is(table_of, content, seeming):
    with pytest.raises(UserError, match=f"seems to be {seeming}. Give the table as CSV"):
        table_of(content)


ARFF = "% by hand\n@RELATION r\n@attribute 'the sky' {sol, 'céu limpo'}\n@attribute note string\n@DATA\n"


def test_arff_is_read(table_of):
    table = table_of(ARFF + "sol, 'it\\'s 5%, hot' % a comment\n\n\"céu limpo\",?\n")
    assert table.header == (3, ["the sky", "note"])
    assert table.rows == [(6, ["sol", "it's 5%, hot"]), (8, ["céu limpo", "?"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [(ARFF + "{0 sol}", ":6: this row is sparse"), (ARFF + "sol", ":6: this row has 1 values"), (ARFF[:-6], "@data")],
    ids=range(3),
)
def test_arff_that_cannot_be_read_says_why(table_of, text, message):
    with pytest.raises(UserError, match=message):
        table_of(text)


def test_cells_read_alike_whether_or_not_a_workbook_shows_zeros(table_of):
    def fill(book, zeros):
        hidden, sheet = book.add_worksheet(), book.add_worksheet()
        hidden.write_row(0, 0, ["old", "draft"])
        sheet.activate()
        hidden.hide()
        sheet.write_row(1, 2, ["a", "b"])
        sheet.write_row(2, 2, ["two\r\nlines", 1e15, 123456789012345, -0.25, False])
        sheet.write_formula(3, 2, "=1/0", None, "#DIV/0!")
        sheet.write_datetime(3, 3, datetime(2027, 3, 31), book.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write_datetime(3, 4, datetime(2027, 3, 31, 23, 59), book.add_format({"num_format": "dd/mm/yyyy hh:mm"}))
        sheet.write(5, 2, 123, book.add_format({"num_format": "000" if zeros else "0"}))

    for zeros in (False, True):
        assert table_of(workbook(partial(fill, zeros=zeros)), is_header=lambda row: "a" in row).rows == [
            (3, ["", "", "two\r\nlines", "1e+15", "123456789012345", "-0.25", "FALSE"]),
            (4, ["", "", "#DIV/0!", "2027-03-31", "2027-03-31 23:59:00"]),
            (6, ["", "", "123", ""]),
        ]
