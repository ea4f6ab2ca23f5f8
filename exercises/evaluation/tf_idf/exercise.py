"""One document as counts, presence and TF-IDF, and what changes when the IDF sees the test set."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Literal, Self

from sympy import Expr

import exactbayes as eb
from bayesdrill.authoring import Count, Exercise, ListOf, Real, mistake, part, require

from ...shared.logarithms import LogBase, nats_per_unit
from ...shared.prediction import Numbers
from ...shared.texts import TEXT_STORIES, WORDS, Document, draw_corpus

IdfForm = Annotated[Literal["plain", "smooth"], "log(N / df), or log((1 + N) / (1 + df)) + 1"]
Relative = Annotated[bool, "whether the term frequency is divided by the document's length"]
Counts = tuple[int, ...]


class TfIdf(Exercise):
    minutes = 14
    shares_stories = "texts"

    story: str
    training: tuple[Document, ...]
    test: tuple[Document, ...]  # the first is the one to represent
    terms: Document
    watched: int  # the place in `terms` of the word whose weight leaks
    form: Literal["plain", "smooth"]
    base: str
    relative: bool

    @classmethod
    def draw(cls, rng: Random, *, form: IdfForm = "plain", base: LogBase = "e", relative: Relative = False) -> Self:
        documents = [document for document, _ in draw_corpus(rng, (5, rng.randint(4, 8)), 7, (3, 4))]
        training = tuple(documents[2:])
        useful = [word for word in range(WORDS) if 0 < sum(word in own for own in training) < len(training)]
        require(len(useful) > 4, "the vocabulary would be too small")
        *terms, other = rng.sample(useful, 5)
        counts = rng.sample((0, 1, 2, rng.randint(3, 4)), 4)
        query = [other, *(word for word, count in zip(terms, counts, strict=True) for _ in range(count))]
        rng.shuffle(query)
        return cls(
            story=rng.choice(TEXT_STORIES),
            training=training,
            test=(tuple(query), *documents[:2]),
            terms=tuple(terms),
            watched=rng.choice([place for place, count in enumerate(counts) if count]),
            form=form,
            base=str(base),
            relative=relative,
        )

    def held_by(self, documents: Sequence[Document]) -> Counts:
        written = [list(map(str, document)) for document in documents]
        return tuple(eb.document_frequency(str(term), written) for term in self.terms)

    def idf(self, documents: int, holding: int, base: str | None = None) -> Expr:
        added = int(self.form == "smooth")
        return (eb.idf(documents, holding, self.form) - added) / nats_per_unit(base or self.base) + added

    def weight(self, count: int, idf: Expr) -> Expr:
        return eb.tf_idf(eb.ratio(count, len(self.test[0]) if self.relative else 1), idf)

    def leaked(self, documents: int) -> Expr:
        return self.weight(self.counts[self.watched], self.idf(documents, self.leaked_holding))

    @property
    def everything(self) -> int:
        """How many documents there are in both sets."""
        return len(self.training + self.test)

    @property
    def holding_in_test(self) -> int:
        return self.leaked_holding - self.holding[self.watched]

    @part(ListOf(Count()))
    def counts(self) -> Counts:
        return tuple(map(self.test[0].count, self.terms))

    @part(ListOf(Count()))
    def presence(self) -> Counts:
        return tuple(int(term in self.test[0]) for term in self.terms)

    @part(ListOf(Count()), weight=3)
    def holding(self) -> Counts:
        return self.held_by(self.training)

    holding.mistakes(test_included=lambda s: s.held_by(s.training + s.test))

    @part(ListOf(Real()), weight=5)
    def idfs(self) -> Numbers:
        return tuple(self.idf(len(self.training), holding) for holding in self.holding)

    @part(ListOf(Real()), weight=4)
    def weights(self) -> Numbers:
        return tuple(map(self.weight, self.counts, self.idfs))

    @part(Count)
    def leaked_holding(self) -> int:
        return self.held_by(self.training + self.test)[self.watched]

    @part(Real, weight=5)
    def leaked_weight(self) -> Expr:
        return self.leaked(self.everything)

    leaked_weight.mistakes(
        old_total=lambda s: s.leaked(len(s.training)),
        nothing_leaked=lambda s: s.weights[s.watched],
    )

    @mistake(presence)
    def counts_for_presence(self) -> Counts:
        return self.counts

    @mistake(held_by, same_as=counts_for_presence, must_show_in=[holding])
    def occurrences(self, documents: Sequence[Document]) -> Counts:
        return tuple(sum(document.count(term) for document in documents) for term in self.terms)

    @mistake(idf, must_show_in=[idfs])
    def other_base(self, documents: int, holding: int) -> Expr:
        return self.idf(documents, holding, "e" if self.base == "10" else "10")

    @mistake(idf, must_show_in=[idfs])
    def upside_down(self, documents: int, holding: int) -> Expr:
        return self.idf(holding, documents)

    @mistake(weight, must_show_in=[weights])
    def repeats_ignored(self, count: int, idf: Expr) -> Expr:
        return self.weight(min(count, 1), idf)

    @mistake(counts, same_as=repeats_ignored, must_show_in=())
    def presence_for_counts(self) -> Counts:
        return tuple(min(count, 1) for count in self.counts)
