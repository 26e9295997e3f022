"""Logistic regression, with each example scored as if it had been left out, so that no belief supports itself."""

import numpy as np
from scipy import linalg
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from learners.arrays import Array, Matrix, rows_of
from learners.readers.base import CategoryLesson, Reading

INTERCEPT = 10.0  # the constant feature is large, so that the penalty hardly touches its weight
MOST_STEPS = 12
TOLERANCE = 1e-4  # leaving a row out steps back from the optimum, so a rough fit would score the examples wildly
VECTOR_PENALTY = 0.3  # on the squared weights of vectors of length one


def read_vectors(lesson: CategoryLesson, vectors: Array) -> Reading:
    return Reading(
        left_out_scores(vectors[lesson.subject], lesson.member, lesson.weight, VECTOR_PENALTY) - logit(lesson.share)
    )


def left_out_scores(vectors: Array, target: Array, weight: Array, penalty: float) -> Array:
    """Log-odds for every row. Rows of weight zero are only scored.

    Leaving a row out is one Newton step back from the optimum, so it costs no second fit.
    """
    taught = np.flatnonzero(weight > 0)
    x = np.column_stack([vectors[taught], np.full(len(taught), INTERCEPT, np.float32)]).astype(np.float32, copy=False)
    y, w = target[taught].astype(np.float32), weight[taught].astype(np.float32)
    beta = np.zeros(x.shape[1], np.float32)
    beta[-1] = np.log((w @ y + 0.1) / (w @ (1 - y) + 0.1)) / INTERCEPT

    def loss(at: Array) -> float:
        margin = x @ at
        return float(w @ (np.logaddexp(0, margin) - y * margin) + penalty / 2 * at @ at)

    for _ in range(MOST_STEPS):
        p = expit(x @ beta)
        curvature = w * p * (1 - p)
        scaled = x * np.sqrt(curvature)[:, None]
        factor = linalg.cholesky((scaled.T @ scaled).astype(np.float64) + penalty * np.eye(len(beta)), lower=True)
        gradient = x.T @ (w * (y - p)) - penalty * beta
        step = linalg.cho_solve((factor, True), gradient).astype(np.float32)
        before = loss(beta)
        while loss(beta + step) > before and np.abs(step).max() > 1e-4:
            step /= 2
        beta += step
        if gradient @ step < 0.01 * before:
            break

    scores = vectors @ beta[:-1] + INTERCEPT * beta[-1]
    p = expit(scores[taught])
    reach = (linalg.solve_triangular(factor.astype(np.float32), x.T, lower=True, check_finite=False) ** 2).sum(axis=0)
    scores[taught] -= reach * w * (y - p) / (1 - np.minimum(reach * w * p * (1 - p), 0.9))
    return scores


def fit_sparse(features: Matrix, target: Array, weight: Array, penalty: float) -> tuple[Array, float]:
    """The weights and the intercept. With examples of only one answer, nothing is learned."""
    taught = weight > 0
    weights, used = np.zeros(features.shape[1]), np.flatnonzero(features.T @ taught.astype(np.float32))
    if not len(used) or len(set(target[taught])) < 2:
        return weights, float(logit((weight @ target + 0.5) / (weight.sum() + 1)))
    model = LogisticRegression(
        C=1 / penalty, solver="liblinear", intercept_scaling=INTERCEPT, tol=TOLERANCE, random_state=0
    )
    model.fit(features[taught][:, used].sorted_indices(), target[taught], sample_weight=weight[taught])
    weights[used] = model.coef_[0]
    return weights, float(model.intercept_[0])


def sparse_left_out_scores(features: Matrix, target: Array, weight: Array, penalty: float) -> tuple[Array, Array]:
    """Log-odds for every row of zeros and ones, and the weights. The step back takes the features as unrelated."""
    weights, intercept = fit_sparse(features, target, weight, penalty)
    scores = features @ weights + intercept
    p = expit(scores)
    curvature, row = weight * p * (1 - p), rows_of(features)
    reach = np.bincount(row, 1 / ((features.T @ curvature)[features.indices] - curvature[row] + penalty), len(p))
    return scores - reach * weight * (target - p), weights
