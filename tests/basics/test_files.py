import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.files import decode, read_text
from bayesdrill.basics.spreadsheets import read_table
from downloads import zipped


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


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("ab 1:,\n\x1b=+ãéçÇÃO½×²°–“”µ±€−√李😀", max_size=12), st.sampled_from([1, 1000]))
def test_any_short_or_long_text_reads_back(piece, times):
    text = piece * times
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert decode(text.encode(encoding)) == text
    western = f"{text} é".encode("cp1252", errors="ignore")
    assert decode(western) == western.decode("cp1252")


def test_a_file_that_is_not_text_is_named_for_what_it_is(tmp_path):
    (tmp_path / "hw.toml").write_bytes(zipped({"word/document.xml": "<a/>"}))
    with pytest.raises(UserError, match="seems to be a word processor's document"):
        read_text(tmp_path / "hw.toml")
