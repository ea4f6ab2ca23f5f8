import numpy as np

Label = int | str


def make_folds(n: int, k: int) -> list[list[int]]:
    raise NotImplementedError


def standardise(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    raise NotImplementedError


def held_out_probabilities(
    documents: list[list[str]], labels: list[Label], folds: list[list[int]], alpha: float
) -> np.ndarray:
    raise NotImplementedError
