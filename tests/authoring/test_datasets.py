"""An author's own table, as people save it."""

import msgspec
import pytest
from sympy import Rational

from bayesdrill.authoring import read_rows
from bayesdrill.basics.errors import UserError


class Fruit(msgspec.Struct, frozen=True):
    kind: str
    seeds: int
    width: Rational = msgspec.field(name="Width (cm)")


@pytest.mark.parametrize(
    "content",
    [
        "kind,seeds,Width (cm)\nlimão,3,5.125\nlime,0,4\n".encode(),
        "Kind;Seeds;Width (cm);note\r\nlimão;3;5,125;\r\nlime;0;4,0;x\r\n\r\n".encode("utf-8-sig"),
        "Width (cm)\tkind\tseeds\n5.125\tlimão\t3\n4.0\t lime \t0\n".encode("utf-16"),
    ],
)
def test_a_table_gives_the_same_rows_however_it_was_saved(tmp_path, content):
    (tmp_path / "fruit.csv").write_bytes(content)
    assert read_rows(tmp_path / "fruit.csv", Fruit) == (Fruit("limão", 3, Rational(41, 8)), Fruit("lime", 0, 4))


@pytest.mark.parametrize(
    ("row", "message"),
    [("lime;2,5;4", "not a whole number"), ("lime;2;", "not a number"), ("lime;2;1.250", "could be 1.25 or 1250")],
)
def test_a_bad_cell_is_named_with_its_line(tmp_path, row, message):
    (tmp_path / "fruit.csv").write_text(f"kind;seeds;Width (cm)\nlemon;1;5\n{row}\n", encoding="utf-8")
    with pytest.raises(UserError, match=rf"fruit.csv:3: in the column .*{message}"):
        read_rows(tmp_path / "fruit.csv", Fruit)
