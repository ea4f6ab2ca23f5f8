"""Naive Bayes on documents, and TF-IDF. A document is a string or a sequence of words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

from msgspec.structs import replace
from sympy import Expr, sqrt

from exactbayes.arithmetic import Keyed, Number, dot, exact, keyed, log, ratio, shaped_like
from exactbayes.bayes import likelihood_ratio
from exactbayes.errors import Undefined, UnseenValue
from exactbayes.logs import bernoulli_bias, bernoulli_weight, log_odds
from exactbayes.smoothing import Estimate, Smoothing
from exactbayes.working import CountingModel, Working

Document: TypeAlias = str | Sequence[str]
TextFamily: TypeAlias = Literal["multinomial", "bernoulli"]
Idf: TypeAlias = Literal["plain", "smooth"]
"""log(N / df), or scikit-learn's log((1 + N) / (1 + df)) + 1."""

_WORD = re.compile(r"\w+(?:['-]\w+)*")


def tokenise(document: Document, *, keep_case: bool = False) -> list[str]:
    """A string's words in lower case, without punctuation; "don't" and "e-mail" are one word. A sequence is kept."""
    if not isinstance(document, str):
        return list(document)
    text = document if keep_case else document.lower()
    return _WORD.findall(unicodedata.normalize("NFC", text).replace("’", "'"))


def vocabulary_of(documents: Iterable[Document]) -> tuple[str, ...]:
    """The distinct words, in order of first appearance."""
    return tuple(dict.fromkeys(word for document in documents for word in tokenise(document)))


def bernoulli_factor(probability: Number, present: bool) -> Expr:
    """p for a feature that is present, and 1 - p for one that is absent."""
    return exact(probability) if present else 1 - exact(probability)


def _unknown(word: str) -> UnseenValue:
    return UnseenValue(f"{word!r} is not in the vocabulary; skip it, or give a `vocabulary` that holds it")


class TextNaiveBayes(CountingModel, frozen=True):
    """A fitted multinomial or Bernoulli model, with its counts open to inspection. Make one with `fit`."""

    family: TextFamily
    vocabulary: tuple[str, ...]
    vocabulary_is_fixed: bool
    counts: Mapping[Any, Counter[str]]
    """`counts[label][word]`: its occurrences (multinomial), or the documents that hold it (Bernoulli)."""

    @classmethod
    def fit(
        cls,
        examples: Iterable[tuple[Document, Any]],
        family: TextFamily = "multinomial",
        *,
        alpha: Number = 0,
        prior_alpha: Number = 0,
        vocabulary: Iterable[str] | None = None,
        classes: Iterable[Any] = (),
    ) -> Self:
        """Count (document, label) pairs. Words outside a given `vocabulary` are dropped. `classes` sets an order."""
        if family not in ("multinomial", "bernoulli"):
            raise ValueError(f"the family is 'multinomial' or 'bernoulli', not {family!r}")
        empty = cls(
            class_counts=dict.fromkeys(classes, 0),
            smoothing=Smoothing(alpha=alpha),
            prior_alpha=prior_alpha,
            fixed_priors=None,
            family=family,
            vocabulary=tuple(dict.fromkeys(vocabulary or ())),
            vocabulary_is_fixed=vocabulary is not None,
            counts={},
        )
        return empty.update(examples)

    def update(self, examples: Iterable[tuple[Document, Any]]) -> Self:
        """The model after one more batch: the same as fitting all the documents at once."""
        class_counts = Counter(self.class_counts)
        known = dict.fromkeys(self.vocabulary)
        counts = {label: Counter(self.counts.get(label, ())) for label in class_counts}
        for document, label in examples:
            words = tokenise(document)
            if self.vocabulary_is_fixed:
                words = [word for word in words if word in known]
            distinct = dict.fromkeys(words)
            known.update(distinct)
            class_counts[label] += 1
            if label not in counts:
                counts[label] = Counter()
            counts[label].update(words if self.family == "multinomial" else distinct.keys())
        if not class_counts:
            raise ValueError("there are no documents")
        return replace(self, vocabulary=tuple(known), class_counts=dict(class_counts), counts=counts)

    @cached_property
    def totals(self) -> dict[Any, int]:
        """What each class's counts are out of: its words (multinomial), or its documents (Bernoulli)."""
        if self.family == "bernoulli":
            return dict(self.class_counts)
        return {label: counts.total() for label, counts in self.counts.items()}

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.vocabulary)

    def estimate(self, word: str, label: Any) -> Estimate:
        """P(word | label) as its counts and what smoothing adds to them."""
        self._check_class(label)
        if word not in self._known:
            raise _unknown(word)
        outcomes = 2 if self.family == "bernoulli" else len(self.vocabulary)
        return self.smoothing.estimate(self.counts[label][word], self.totals[label], outcomes)

    def factor(self, word: str, label: Any) -> Expr:
        """P(word | label): of the next word being this one (multinomial), or of its being present (Bernoulli)."""
        try:
            return self.estimate(word, label).value
        except Undefined as error:
            raise Undefined(f"class {label}: {error}") from None

    def _factors(self, words: Iterable[str], present: Mapping[str, int], label: Any) -> dict[str, Expr]:
        # A large vocabulary has few distinct counts, so each factor is worked out once.
        shared: dict[tuple[int, bool], Expr] = {}
        factors = {}
        for word in words:
            kind = self.counts[label][word], word in present
            if kind not in shared:
                shared[kind] = bernoulli_factor(self.factor(word, label), word in present)
            factors[word] = shared[kind]
        return factors

    def explain(self, document: Document, *, unknown: Literal["skip", "error"] = "skip") -> Working:
        """Every step for one document. A Bernoulli model has a factor for every word, present or absent."""
        words = Counter(tokenise(document))
        skipped = tuple(word for word in words if word not in self._known)
        if skipped and unknown != "skip":
            raise _unknown(skipped[0])
        for word in skipped:
            del words[word]
        multinomial = self.family == "multinomial"
        scored = words if multinomial else self.vocabulary
        factors = {label: self._factors(scored, words, label) for label in self.classes}
        repeats = {word: count for word, count in words.items() if multinomial and count > 1}
        return Working(priors=self.priors, factors=factors, repeats=repeats, skipped=skipped)

    def weights(self, positive: Any, base: Number | None = None) -> tuple[dict[str, Expr], Expr]:
        """w and w0 of a two-class model: its log-odds are w . x + w0, for presence or count x."""
        if len(self.classes) != 2 or positive not in self.classes:
            raise ValueError(f"log-odds need two classes, one of them {positive!r}; here are {list(self.classes)}")
        (negative,) = (label for label in self.classes if label != positive)
        if_positive = [self.factor(word, positive) for word in self.vocabulary]
        if_negative = [self.factor(word, negative) for word in self.vocabulary]
        rows = zip(self.vocabulary, if_positive, if_negative, strict=True)
        prior = self.priors[positive]
        if self.family == "bernoulli":
            weights = {word: bernoulli_weight(p, q, base) for word, p, q in rows}
            return weights, bernoulli_bias(prior, if_positive, if_negative, base)
        weights = {word: log(likelihood_ratio(p, q), base) for word, p, q in rows}
        return weights, log_odds(prior, base)


def term_frequency(word: str, document: Document, *, relative: bool = False) -> Expr:
    """How often a word occurs; with `relative`, as a share of the document's words."""
    words = tokenise(document)
    return ratio(words.count(word), len(words) if relative else 1, "the document is empty")


def document_frequency(word: str, documents: Iterable[Document]) -> int:
    """How many documents hold a word."""
    return sum(word in tokenise(document) for document in documents)


def idf(documents: Number, holding: Number, form: Idf = "plain", base: Number | None = None) -> Expr:
    """The inverse document frequency of a word that `holding` of so many `documents` hold."""
    if form == "smooth":
        return log(ratio(1 + exact(documents), 1 + exact(holding)), base) + 1
    if form != "plain":
        raise ValueError(f"the form is 'plain' or 'smooth', not {form!r}")
    return log(ratio(documents, holding, "no document holds the word; the 'smooth' form would give it a weight"), base)


def tf_idf(tf: Number, idf: Number) -> Expr:
    return exact(tf) * exact(idf)


def unit_length(vector: Keyed) -> Any:
    """The vector divided by its Euclidean length."""
    length = sqrt(dot(vector, vector))
    why = "the zero vector has no direction"
    return shaped_like(vector, {key: ratio(value, length, why) for key, value in keyed(vector).items()})


def tf_idf_vector(
    document: Document,
    corpus: Sequence[Document],
    form: Idf = "plain",
    base: Number | None = None,
    *,
    relative: bool = False,
) -> dict[str, Expr]:
    """A document's weight for every word of the corpus, with the IDF learnt from the corpus alone."""
    holding = Counter(word for each in corpus for word in vocabulary_of([each]))
    words = tokenise(document)
    return {
        word: tf_idf(term_frequency(word, words, relative=relative), idf(len(corpus), count, form, base))
        for word, count in holding.items()
    }
