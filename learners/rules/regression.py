"""Multinomial logistic regression over each query's candidates, with a Gaussian prior, by Newton's method."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve
from scipy.special import softmax

from learners.rules.graph import Flags, Floats

MAX_STEPS = 12
TOLERANCE = 0.5
"""The gain in log-likelihood that is not worth another step."""
NEGLIGIBLE = 2e-3
"""A candidate less probable than this is left out of the curvature, which saves most of the time."""
PINNED = 1e6


class Choices(NamedTuple):
    """Queries whose right answer is their first candidate."""

    features: Floats
    """(queries, candidates, features)"""
    offset: Floats
    """The log of how many candidates each stands for: -inf for none."""


def fit(choices: Choices, mean: Floats, precision: Floats, never_negative: Flags | None = None) -> Floats:
    """The most probable weights, given the prior's mean and its precision matrix."""
    rows = choices.features.reshape(-1, len(mean))
    right = choices.features[:, 0].sum(axis=0, dtype=float)

    def assess(weights: Floats) -> tuple[float, Floats]:
        chances = softmax((rows @ weights.astype(np.float32)).reshape(choices.offset.shape) + choices.offset, axis=1)
        penalty = (weights - mean) @ precision @ (weights - mean) / 2
        return penalty - np.log(chances[:, 0] + 1e-30).sum(dtype=float), chances

    weights = mean
    loss, chances = assess(weights)
    for _ in range(MAX_STEPS):
        expected = np.matmul(chances[:, None], choices.features)[:, 0]
        gradient = expected.sum(axis=0, dtype=float) - right + precision @ (weights - mean)
        query, candidate = np.nonzero(chances > NEGLIGIBLE)
        spread = choices.features[query, candidate] - expected[query]
        spread *= np.sqrt(chances[query, candidate])[:, None]
        curvature = spread.T @ spread + precision
        if never_negative is not None:
            curvature += np.diag(PINNED * (never_negative & (weights <= 0) & (gradient > 0)))
        step = solve(curvature, gradient, assume_a="pos", check_finite=False)
        for size in (1, 0.4, 0.1, 0.02):
            trial = weights - size * step
            if never_negative is not None:
                trial = np.where(never_negative, trial.clip(min=0), trial)
            trial_loss, trial_chances = assess(trial)
            if trial_loss < loss:
                break
        else:
            break
        gain, weights, loss, chances = loss - trial_loss, trial, trial_loss, trial_chances
        if gain < TOLERANCE:
            break
    return weights
