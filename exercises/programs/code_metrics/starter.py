import numpy as np

Label = int | str


def confusion_matrix(y_true: np.ndarray, y_pred: np.ndarray, labels: list[Label]) -> np.ndarray:
    raise NotImplementedError


def precision_recall_f1(y_true: np.ndarray, y_pred: np.ndarray, positive: Label) -> tuple[float, float, float]:
    raise NotImplementedError


def macro_f1(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    raise NotImplementedError


def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    raise NotImplementedError


def brier_score(y: np.ndarray, p: np.ndarray) -> float:
    raise NotImplementedError


def calibration_error(y: np.ndarray, p: np.ndarray, bins: int) -> float:
    raise NotImplementedError
