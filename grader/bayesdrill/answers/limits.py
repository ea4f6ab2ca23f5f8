"""How much a typed answer may ask of the grader."""

MOST_CHARACTERS = 500
MOST_ESSAY_CHARACTERS = 20_000
MOST_TOKEN_CHARACTERS = 4_000  # the line of an answer file that gives a part's kind
MOST_NESTING = 30
MOST_DIGITS = 10_000
