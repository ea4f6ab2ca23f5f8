import random
from fractions import Fraction

import pytest

from bayesdrill.basics.numbers import AmbiguousNumberError, NumberError, mark_shown, read_number, write_number


@pytest.mark.parametrize("convention", [None, "en", "pt", ".", ","])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12", "12"),
        (" 1,5 ", "1.5"),
        ("1.5", "1.5"),
        (",5", "0.5"),
        ("0.125", "0.125"),
        ("−2,25", "-2.25"),
        ("1.234,50", "1234.5"),
        ("1,234.50", "1234.5"),
        ("1.234.567", "1234567"),
        ("1\u00a0000,00", "1000"),
        ("1234,567", "1234.567"),
        ("2,5E-3", "0.0025"),
    ],
)
def test_a_number_with_one_reading_is_read_whatever_the_language(text, value, convention):
    assert read_number(text, convention) == Fraction(value)


def test_the_language_or_the_mark_decides_between_a_decimal_and_thousands():
    assert read_number("1.234", "en") == read_number("1,234", "pt") == read_number("1,234", ",") == Fraction("1.234")
    assert read_number("1.234", "pt") == read_number("1,234", "en") == read_number("1,234", ".") == 1234
    assert read_number("1.234", "pt", small=True) == read_number("1,234", small=True) == Fraction("1.234")
    with pytest.raises(AmbiguousNumberError, match=r"'1\.234' could be 1\.234 or 1234"):
        read_number("1.234")


@pytest.mark.parametrize("text", ["", ".", "-", "abc", "1,2,3", "1.2.3", "1/2", "50%", "nan", "1e9999", "9" * 61])
def test_what_is_no_plain_number_is_refused(text):
    with pytest.raises(NumberError, match="is not a number"):
        read_number(text, "en")


def test_only_a_number_with_one_possible_mark_shows_it():
    assert [mark_shown(text) for text in ("10,00", "1,000.00", "12", "1.234", "none")] == [",", ".", None, None, None]


def test_numbers_are_written_without_needless_zeros():
    assert [write_number(value, "pt") for value in (100, 2.5, Fraction(2, 3), -0.001)] == ["100", "2,5", "0,67", "0"]
    assert write_number(100, "en", places=0) == "100"
    assert write_number(Fraction(15, 2), ",", pad=True) == "7,50"


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_what_is_written_is_read_back(lang):
    rng = random.Random(1)
    for _ in range(500):
        places = rng.randrange(5)
        value = Fraction(rng.randint(-(10**6), 10**6), 10**places)
        assert read_number(write_number(value, lang, places=places, pad=rng.random() < 0.5), lang) == value


def test_a_number_past_the_range_of_floats_is_written():
    assert write_number(10**400, ".") == "1" + "0" * 400
