"""A Bayesian network, given by its edges."""

import re
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, permutations
from random import Random
from typing import Any, ClassVar, Self

from bayesdrill.answers.bubbles import Bubbles
from bayesdrill.answers.causes import UnreadableError
from bayesdrill.answers.choices import EMPTY
from bayesdrill.answers.lookalikes import Factors, lookalikes
from bayesdrill.answers.options import OR, tidy, words_of
from bayesdrill.answers.quiz_forms import AsChoices, QuizForm
from bayesdrill.answers.samples import Condition, Constructed
from bayesdrill.answers.spelling import DASHES, unbracketed
from bayesdrill.answers.verdicts import Reading, hedge
from bayesdrill.basics.language import Lang, Phrase, fold

Edge = tuple[str, str]  # the parent, and the child

_MOST_NODES = 6  # a sheet has a tick for each edge that could be drawn
_FEWEST_NODES_FOR_A_SLIP = 5  # among four, about one guess in twenty is an edge from a right network
_FORWARD = re.compile(r" ?(?:\\(?:to|rightarrow|longrightarrow)(?![a-z])|[-=]* ?>|[→⟶⇒➔➜]) ?")
_BACKWARD = re.compile(r" ?(?:\\(?:gets|leftarrow|longleftarrow)(?![a-z])|<[-=]+|[←⟵⇐]) ?")
_PATH = re.compile(r"\w+(?:[→←]\w+)+")
_BETWEEN_PATHS = re.compile(r"[\s,;()]*(?:(?:and|e) [\s(]*)?")  # a capital E may be a variable
_IN_A_QUIZ = Phrase("Here, choose the one that fits from the list.", "Aqui, escolha na lista a que serve.")
_NOTHING = Phrase("nothing", "nenhuma")


class Network(Constructed, frozen=True, tag="network"):
    variables: tuple[str, ...]

    name: ClassVar[str] = "network"
    control = "ticks"
    description: ClassVar[Phrase] = Phrase(
        "edges, each as parent -> child, among {variables}", "arestas, cada uma como pai -> filho, entre {variables}"
    )
    advice: ClassVar[Phrase] = Phrase(
        "Give a network by its edges, in any order: `X -> Y, Z -> Y`. They may form no cycle.",
        "Descreva a rede pelas arestas, em qualquer ordem: `X -> Y, Z -> Y`. Elas não podem formar ciclo.",
    )
    one_slip: ClassVar[Phrase] = Phrase(
        "With one edge added, removed or reversed, the network is right.",
        "Com uma aresta acrescentada, retirada ou invertida, a rede fica certa.",
    )
    messages: ClassVar[Mapping[str, Phrase]] = {
        "not_edges": Phrase(
            "Write each edge with its arrow, and commas between the edges: X -> Y, Z -> Y.",
            "Escreva cada aresta com a sua seta, e vírgulas entre as arestas: X -> Y, Z -> Y.",
        ),
        "cycle": Phrase(
            "These edges form a cycle, which a Bayesian network cannot have.",
            "Essas arestas formam um ciclo, o que uma rede bayesiana não pode ter.",
        ),
        "connected": Phrase(
            "With {given} observed, {a} and {b} must be independent. In your network the path {path} is open.",
            "{a} e {b} devem ser independentes (variáveis observadas: {given}). "
            "Na sua rede, o caminho {path} está aberto.",
        ),
        "separated": Phrase(
            "With {given} observed, {a} and {b} must be dependent. Your network has no open path between them.",
            "{a} e {b} devem ser dependentes (variáveis observadas: {given}). "
            "Na sua rede, nenhum caminho aberto as liga.",
        ),
    }

    def __post_init__(self) -> None:
        self._hold_as_tuples("variables")
        if not 2 <= len(self.variables) <= _MOST_NODES or not all(map(str.isidentifier, self.variables)):
            raise ValueError(f"A network has 2 to {_MOST_NODES} variables, each one word: {self.variables!r}.")

    def _read(self, text: str, lang: Lang) -> Reading:
        text = tidy(_FORWARD.sub("→", _BACKWARD.sub("←", text.translate(DASHES))))
        readings = [self._read_edges(unbracketed(piece), lang) for piece in OR.split(text)]
        return readings[0] if len(readings) == 1 else hedge([reading.read_as for reading in readings], lang)

    def _read_edges(self, text: str, lang: Lang) -> Reading:
        gaps, paths = _PATH.split(text), _PATH.findall(text)
        is_well_formed = bool(paths) and all(map(_BETWEEN_PATHS.fullmatch, gaps))
        if not is_well_formed and fold(text) not in EMPTY:
            raise UnreadableError("not_edges")
        edges = self._members(edge for path in paths for edge in self._edges_along(path))
        read_as = self.write(edges, lang)
        if _has_a_cycle(edges):
            return Reading(read_as=read_as, cause="cycle", message=self._explain("cycle", lang))
        return Reading(content=edges, read_as=read_as)

    def _edges_along(self, path: str) -> Iterable[Edge]:
        """Those of `A→B←C`."""
        pieces = re.split("([→←])", path)
        nodes = list(map(self._variable, pieces[::2]))
        for left, arrow, right in zip(nodes, pieces[1::2], nodes[1:], strict=False):
            yield (left, right) if arrow == "→" else (right, left)

    def _variable(self, typed: str) -> str:
        words = words_of(self.variables)
        place = words.find(typed)
        if place is None:
            raise words.unknown(typed)
        return self.variables[place]

    def _members(self, value: Iterable[Any]) -> tuple[Edge, ...]:
        edges = {(parent, child) for parent, child in value}
        if unknown := {node for edge in edges for node in edge} - set(self.variables):
            raise ValueError(f"{sorted(unknown)!r} are not among the variables {self.variables!r}.")
        return tuple(sorted(edges, key=lambda edge: tuple(map(self.variables.index, edge))))

    def _why_not(self, unmet: Condition, lang: Lang) -> str:
        return self._explain(unmet.name, lang, **{**unmet.shown, "given": unmet.shown["given"] or _NOTHING(lang)})

    def is_trivial(self, value: Any) -> bool:
        return len(value) in map(len, self.trivial_answers(value))

    def is_one_slip_from(self, value: Any, key: Any) -> bool:
        """Whether one edge is missing, is one too many, or points the wrong way."""
        if len(self.variables) < _FEWEST_NODES_FOR_A_SLIP:
            return False
        for edge in permutations(self.variables, 2):
            mended = (set(value) ^ {edge}) - {edge[::-1]}
            if not _has_a_cycle(mended) and key.admits(self._members(mended)):
                return True
        return False

    def trivial_answers(self, key: Any) -> list[Any]:
        return [(), tuple(combinations(self.variables, 2))]

    def write(self, value: Any, lang: Lang, digits: int | None = None) -> str:
        return "{" + ", ".join(f"{parent}→{child}" for parent, child in value) + "}"

    def slip(self, value: Any, rng: Random) -> Any:
        return self._members(rng.sample(value, max(len(value) - 1, 0)))

    def dump(self, value: Any) -> list[list[str]]:
        return [list(edge) for edge in value]

    def as_asked(self, key: Any, words: Mapping[str, object], unit: str) -> Self:
        self._require_sample(key)
        return self

    def describe(self, lang: Lang) -> str:
        return self.description(lang, variables=", ".join(self.variables))

    def offered(self, lang: Lang) -> dict[str, str]:
        return {f"{parent}→{child}": f"{parent} → {child}" for parent, child in permutations(self.variables, 2)}

    def bubbles(self, lang: Lang) -> Bubbles | None:
        none = self.write((), lang)
        return Bubbles(options=(*self.offered(lang), none), joiner=", ", none=none)

    def page_check(self, lang: Lang) -> dict[str, object]:
        return {"joiner": ", ", "cycle": self._explain("cycle", lang)}

    def quiz_form(self, key: Any, mistakes: Iterable[Any], lang: Lang, rng: Random) -> QuizForm | None:
        """The key among networks that are all wrong."""
        products = lookalikes(self._as_product(key), map(self._as_product, mistakes), _edges_in, rng)
        texts = {}
        for product in products:
            edges = self._members((parent, child) for child, parents in product for parent in parents)
            if edges == key or not (_has_a_cycle(edges) or self.same(edges, key)):
                texts[edges] = self.write(edges, lang)
        return AsChoices(texts, _IN_A_QUIZ, long=True) if len(texts) > 1 else None

    def _as_product(self, edges: Iterable[Edge]) -> Factors:
        return frozenset(
            (node, frozenset(parent for parent, child in edges if child == node)) for node in self.variables
        )


def _edges_in(product: Factors) -> int:
    return sum(len(parents) for _, parents in product)


def _has_a_cycle(edges: Iterable[Edge]) -> bool:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for parent, child in edges:
        sorter.add(child, parent)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False
