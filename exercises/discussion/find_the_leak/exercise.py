"""Where a described pipeline lets its test data, or the answer, into training. Each story has its own leak."""

from bayesdrill.authoring import OpenQuestion, between, drawn, one_of


class FindTheLeak(OpenQuestion):
    level = "intermediate"
    minutes = 12

    story: str = one_of("genes", "claims", "voices", "loans")
    cases: int = drawn(lambda rng: rng.randrange(60, 121, 10))
    folds: int = one_of(5, 10)
    reported: int = between(88, 96)  # balanced accuracy, in per cent
    in_use: int = between(56, 68)
