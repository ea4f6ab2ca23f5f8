"""The advice on typing that several kinds share. A sheet gives each line once."""

from bayesdrill.basics.language import Phrase

THOUSANDS = Phrase(
    "Thousands separators are not needed: write `12500`. The decimal mark may be a point or a comma.",
    "Não é preciso separar milhares: escreva `12500`. O separador decimal pode ser vírgula ou ponto.",
)
UNIT = Phrase(
    "A currency sign, or the unit that the question names, is optional.",
    "O símbolo da moeda, ou a unidade indicada na questão, é opcional.",
)
PRODUCT = Phrase(
    "You may leave out `*` before a bracket or a symbol: `2(1 + 4)` is `2*(1 + 4)`.",
    "Você pode omitir o `*` antes de parênteses ou de um símbolo: `2(1 + 4)` é `2*(1 + 4)`.",
)
CHAIN = Phrase(
    "A chain such as `3/8 = 0.375` is fine, as long as its sides agree.",
    "Você pode encadear igualdades, como `3/8 = 0,375`, desde que os lados tenham o mesmo valor.",
)

SHARED_ADVICE = (THOUSANDS, UNIT, PRODUCT, CHAIN)
