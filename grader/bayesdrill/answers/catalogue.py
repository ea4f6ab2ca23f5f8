"""Every kind of answer. A line here registers a kind, and exports it from `answers` and `authoring`."""

from bayesdrill.answers.choices import Label as Label
from bayesdrill.answers.choices import Order as Order
from bayesdrill.answers.choices import SetOf as SetOf
from bayesdrill.answers.derivation import Derivation as Derivation
from bayesdrill.answers.example import Example as Example
from bayesdrill.answers.factorisation import Factorisation as Factorisation
from bayesdrill.answers.formula import Formula as Formula
from bayesdrill.answers.lists import ListOf as ListOf
from bayesdrill.answers.network import Network as Network
from bayesdrill.answers.quad import Quad as Quad
from bayesdrill.answers.quantities import Count as Count
from bayesdrill.answers.quantities import LogScore as LogScore
from bayesdrill.answers.quantities import Probability as Probability
from bayesdrill.answers.quantities import Real as Real
from bayesdrill.answers.reason import Reason as Reason
from bayesdrill.answers.unjudged import Essay as Essay
from bayesdrill.answers.unjudged import Function as Function
