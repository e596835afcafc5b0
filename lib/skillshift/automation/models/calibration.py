"""From a model's raw outputs to probabilities and classes, using predictions for items that it did not see."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

Matrix = NDArray[Any]


def fit_link(outputs: Matrix, labels: Matrix, classes: int) -> Matrix:
    """(outputs + 1) x classes: a multinomial logistic regression, its intercepts last. An unseen class gets none."""
    from sklearn.linear_model import LogisticRegression

    spread = outputs.std() or 1
    fitted = LogisticRegression(C=3).fit(outputs / spread, labels)
    rows = np.vstack([fitted.coef_.T / spread, fitted.intercept_])
    link = np.zeros((len(rows), classes))
    link[-1] = -np.inf
    link[:, fitted.classes_] = np.hstack([np.zeros_like(rows), rows]) if rows.shape[1] == 1 else rows
    return link


def linked(outputs: Matrix, link: Matrix) -> Matrix:
    return np.asarray(softmax(outputs @ link[:-1] + link[-1], axis=1))


def fit_leaning(probabilities: Matrix, labels: Matrix) -> Matrix:
    """Factors for the classes under which each is chosen as often as it occurs.

    The likeliest class is nearly always a middle one, which would understate how much work lies at either end.
    With two classes there is no middle, and the likelier one stands.
    """
    classes = probabilities.shape[1]
    if classes == 2:
        return np.ones(2)
    wanted, logs = np.bincount(labels, minlength=classes) / len(labels), np.zeros(classes)
    for step in range(200):
        chosen = np.bincount((probabilities * np.exp(logs)).argmax(axis=1), minlength=classes) / len(labels)
        logs += (wanted - chosen) * 0.98**step
    return np.asarray(np.exp(logs))


def fit_temperature(logits: Matrix, labels: Matrix) -> float:
    """What to divide the logits by (Guo and others 2017)."""

    def loss(log: float) -> float:
        return -float(log_softmax(logits / np.exp(log), axis=1)[np.arange(len(labels)), labels].mean())

    return float(np.exp(minimize_scalar(loss, bounds=(-1, 3), method="bounded").x))
