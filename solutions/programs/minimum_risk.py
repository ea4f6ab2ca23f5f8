"""Decisions of least risk, with the option to reject."""

import numpy as np

REJECT = -1


def conditional_risks(loss: np.ndarray, posterior: np.ndarray) -> np.ndarray:
    return np.asarray(loss @ posterior)


def bayes_actions(loss: np.ndarray, posteriors: np.ndarray) -> np.ndarray:
    return np.asarray(np.argmin(posteriors @ loss.T, axis=1))


def decide_or_reject(loss: np.ndarray, posteriors: np.ndarray, reject_cost: float) -> np.ndarray:
    risks = posteriors @ loss.T
    return np.where(risks.min(axis=1) > reject_cost, REJECT, risks.argmin(axis=1))
