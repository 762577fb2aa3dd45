"""Learns from corrections: a second, small model that shifts the scores of signals like the corrected ones."""

from collections.abc import Sequence

import numpy as np

from intel_pipeline.categorize.cache import Arrays
from intel_pipeline.categorize.gist import Gist
from intel_pipeline.categorize.head import Kernel, sigmoid, softmax

STRENGTH = 8.0  # The most log-odds that one correction can move.
MAX_ITERATIONS = 100


def fit_adjustment(
    gists: Sequence[Gist], vectors: np.ndarray, scores: np.ndarray, columns: Sequence[int | None]
) -> Arrays:
    """Kernel logistic regression on top of `scores`. A column is the right category; None is not relevant.

    scikit-learn's logistic regression cannot start from given scores, so the loss is written out.
    """
    from scipy.optimize import minimize

    kernel = Kernel(gists, vectors)
    matrix = kernel.matrix.astype(float)
    relevant = np.array([column is not None for column in columns])
    wanted = np.zeros_like(scores)
    wanted[:, 0] = relevant
    wanted[relevant, [column + 1 for column in columns if column is not None]] = 1

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients = flat.reshape(scores.shape)
        shift = matrix @ coefficients
        shifted = scores + shift
        categories = softmax(shifted[:, 1:])
        chances = np.column_stack([sigmoid(shifted[:, 0]), categories * relevant[:, None]])
        gate_loss = np.logaddexp(0, np.where(relevant, -shifted[:, 0], shifted[:, 0])).sum()
        category_loss = -(wanted[:, 1:] * np.log(categories + 1e-12)).sum()
        penalty = (coefficients * shift).sum() / (2 * STRENGTH)
        gradient = matrix @ (chances - wanted) + shift / STRENGTH
        return gate_loss + category_loss + penalty, gradient.ravel()

    options = {"maxiter": MAX_ITERATIONS}
    best = minimize(loss_and_gradient, np.zeros(scores.size), jac=True, method="L-BFGS-B", options=options)
    return kernel.head(best.x.reshape(scores.shape))
