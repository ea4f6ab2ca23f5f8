"""Reading and judging one typed answer. Importing this loads neither sympy nor the grammar."""

from bayesdrill.answers.advice import precision_note as precision_note
from bayesdrill.answers.advice import typing_help as typing_help
from bayesdrill.answers.catalogue import *  # noqa: F403 (every kind of answer)
from bayesdrill.answers.judging import judge as judge
from bayesdrill.answers.kind import Kind as Kind
from bayesdrill.answers.registry import KINDS as KINDS
from bayesdrill.answers.registry import AnyKind as AnyKind
from bayesdrill.answers.verdicts import TOLERANCE as TOLERANCE
from bayesdrill.answers.verdicts import Judgement as Judgement
from bayesdrill.answers.verdicts import Reading as Reading
from bayesdrill.answers.verdicts import Verdict as Verdict
