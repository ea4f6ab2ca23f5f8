import numpy as np

REJECT = -1


def conditional_risks(loss: np.ndarray, posterior: np.ndarray) -> np.ndarray:
    raise NotImplementedError


def bayes_actions(loss: np.ndarray, posteriors: np.ndarray) -> np.ndarray:
    raise NotImplementedError


def decide_or_reject(loss: np.ndarray, posteriors: np.ndarray, reject_cost: float) -> np.ndarray:
    raise NotImplementedError
