import pytest

from bayesdrill.authoring.notation import Notation
from bayesdrill.render.markup import to_text


@pytest.mark.parametrize(("lang", "written"), [("en", "−$100"), ("pt", "−R$ 100")])
def test_a_loss_has_its_sign_before_the_currency(lang, written):
    assert to_text(Notation(lang).money(-100)).replace("\xa0", " ") == written
