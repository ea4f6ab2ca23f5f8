import pytest

from bayesdrill.basics.files import decode
from bayesdrill.basics.spreadsheets import read_table


@pytest.mark.parametrize("text", ["1a: −15.57", "1a: √2/2", "Дави Таледе", "李", "1a: não", "é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_wins_over_the_code_page_that_fits_anything(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_code_page_and_binary_data():
    assert decode("1a: não; 25 °".encode("cp1252")) == "1a: não; 25 °"
    assert decode(bytes(range(256))) is None


def test_commas_inside_long_cells_do_not_outvote_the_separator(tmp_path):
    (tmp_path / "t.csv").write_text('a;b;c\n1;"' + "x, y\n" * 9 + '";3\n', encoding="utf-8")
    assert read_table(tmp_path / "t.csv").header.cells == ["a", "b", "c"]
