"""All that an exercise's author imports, whether the exercise is built in or their own."""

from bayesdrill import figures as figures
from bayesdrill.answers.catalogue import *  # noqa: F403 (every kind of answer)
from bayesdrill.answers.samples import Condition as Condition
from bayesdrill.answers.samples import Sample as Sample
from bayesdrill.authoring.datasets import read_rows as read_rows
from bayesdrill.authoring.drawing import decimal as decimal
from bayesdrill.authoring.drawing import distribution as distribution
from bayesdrill.authoring.drawing import largest as largest
from bayesdrill.authoring.drawing import require as require
from bayesdrill.authoring.drawing import require_apart as require_apart
from bayesdrill.authoring.drawing import smallest as smallest
from bayesdrill.authoring.drawing import split as split
from bayesdrill.authoring.exercise import Exercise as Exercise
from bayesdrill.authoring.exercise import OpenQuestion as OpenQuestion
from bayesdrill.authoring.forms.quads import Claim as Claim
from bayesdrill.authoring.forms.quads import QuadExercise as QuadExercise
from bayesdrill.authoring.forms.quads import Theme as Theme
from bayesdrill.authoring.givens import Chance as Chance
from bayesdrill.authoring.givens import Chances as Chances
from bayesdrill.authoring.ranges import between as between
from bayesdrill.authoring.ranges import drawn as drawn
from bayesdrill.authoring.ranges import one_of as one_of
from bayesdrill.authoring.reasoning import derivation as derivation
from bayesdrill.authoring.reasoning import distractor as distractor
from bayesdrill.authoring.reasoning import example as example
from bayesdrill.authoring.reasoning import network as network
from bayesdrill.authoring.reasoning import possible_independences as possible_independences
from bayesdrill.authoring.steps import mistake as mistake
from bayesdrill.authoring.steps import part as part
from bayesdrill.authoring.steps import shown as shown
