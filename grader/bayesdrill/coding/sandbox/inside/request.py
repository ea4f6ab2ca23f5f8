"""What the grader asks of one turn."""

from typing import NamedTuple

StatementPlace = tuple[int, int, int]  # the piece, line and column of a top-level statement


class Request(NamedTuple):
    pieces: list[tuple[str, str]]  # the file and the text of each
    tasks: list[tuple[str, str, list[bytes]]]  # a file, a function, and each call's pickled arguments
    fatal: dict[StatementPlace, str]  # the statements to pass over, with the kind of fault that each ended in
    stand_ins: tuple[str, ...]  # the functions that the model solution answers for
    cpu_seconds: float
    memory_mb: int
    scratch_mb: int
