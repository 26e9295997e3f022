"""A latent class model of one task's votes, with two ways for errors to depend on each other.

A claim is true or false (`y`), and has an ease `u ~ N(0, 1)` that all readers feel. Each *view* forms an opinion:

    logit P(view v says yes | y, u) = a[v, y] * exp(b * u)

A view is a lone reader, or a family of readers that each report the family's opinion `z` with noise of their own:

    logit P(reader j says yes | z) = d[j, z]

Where the readers chose the rows, the likelihood is conditional on a row having at least one yes. The parameters have
normal priors. Damped Fisher scoring finds their mode, and its curvature gives their uncertainty.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import expit, log_expit, logit

from learners.integration.accuracy.votes import Floats, Votes, distinct

Family = tuple[str, ...]


class Parameter(NamedTuple):
    role: str
    readers: Family = ()
    given: int = 0
    """The truth or the opinion that it is conditional on."""


class Normal(NamedTuple):
    mean: float
    variance: float


PRIORS = {
    ("prevalence", 0): Normal(0, 2.0**2),
    ("ease", 0): Normal(0, 0.32**2),
    ("opinion", 0): Normal(-1, 2.0**2),
    ("opinion", 1): Normal(1, 2.0**2),
    ("report", 0): Normal(-2, 2.0**2),
    ("report", 1): Normal(2, 2.0**2),
}
"""Vague, but for this: readers tend to beat chance, which tells the true class from the false one."""
FIRST_EASE = 0.3
"""Zero is a saddle point, which the search would never leave."""
SETTLED_GAIN = 0.005
"""In log posterior: the parameters then move by a tenth of their standard error."""
MOST_STEPS = 100
LONGEST_STEP = 1.5
"""In logits. Further out the curvature is no guide."""

_NODES, _WEIGHTS = hermegauss(7)
# The states that a claim can be in: false at each ease, then true at each ease.
_EASE, _MASS = np.tile(_NODES, 2), np.tile(_WEIGHTS / _WEIGHTS.sum(), 2)
_TRUE = np.repeat([0, 1], len(_NODES))
_CLASS = np.eye(2)[_TRUE]


class Fit(NamedTuple):
    model: "Model"
    mode: Floats
    covariance: Floats
    log_posterior: float

    def probabilities(self) -> Floats:
        """That each pattern of the tally is true."""
        return np.clip(self.model.infer(self.mode).states[: self.model.patterns] @ _TRUE, 0, 1)

    def standard_errors(self) -> Floats:
        """Of each reader's error rate, as far as it stems from the parameters (the delta method)."""
        signs, _, counts, _ = self.model.votes.tally
        _, states, scores = self.model.infer(self.mode)
        slopes = scores(states * (_TRUE - (states @ _TRUE)[:, None]))[: len(counts)]
        slopes = (signs.T * counts) @ slopes / np.maximum(counts @ abs(signs), 1)[:, None]
        return np.sqrt(np.sum(slopes @ self.covariance * slopes, axis=1))


class Inference(NamedTuple):
    log_likelihoods: Floats
    """(patterns,)"""
    states: Floats
    """(patterns, states): the posterior."""
    scores: Callable[[Floats], Floats]
    """From weights on the states to (patterns, parameters): the weighted gradient of the log joint probability."""


class Model:
    """Parameters lie in one vector: the prevalence's logit, `b`, then `a` for each view and `d` for each member."""

    def __init__(self, votes: Votes, families: Sequence[Family]) -> None:
        self.votes = votes
        present = (tuple(reader for reader in family if reader in votes.readers) for family in families)
        self.families = tuple(family for family in present if len(family) > 1)
        members = [reader for family in self.families for reader in family]
        lone = [reader for reader in votes.readers if reader not in members]
        self.views = [(reader,) for reader in lone] + list(self.families)
        self.parameters = [Parameter("prevalence"), Parameter("ease")]
        self.parameters += [Parameter("opinion", view, given) for view in self.views for given in (0, 1)]
        self.parameters += [Parameter("report", (reader,), given) for reader in members for given in (0, 1)]

        signs, labels, counts, _ = votes.tally
        self.patterns = len(counts)
        self._counts = counts * (signs > 0).any(axis=1) if votes.selected else counts
        if votes.selected:  # Add the unseen patterns: all no, from each set of readers that votes together.
            unseen, _, self._unseen = distinct(-abs(signs).astype(np.int8))
            signs, labels = np.vstack([signs, unseen]), np.r_[labels, np.zeros(len(unseen))]
        self._ruled_out = np.where(labels[:, None] == 1 - 2 * _TRUE, -np.inf, 0)
        self._lone, *self._members = (
            _Columns.of(signs[:, [votes.readers.index(reader) for reader in readers]])
            for readers in (lone, *self.families)
        )

    def fit(self, priors: Mapping[Parameter, Normal] | None = None, start: Floats | None = None) -> Fit:
        priors = priors or {}
        mean, variance = np.array([priors.get(key, PRIORS[key.role, key.given]) for key in self.parameters]).T
        precision = np.diag(1 / variance)

        def assess(point: Floats) -> tuple[float, Floats, Floats]:
            likelihood, scores = self._likelihood(point)
            weighted, pull = scores.T * self._counts, precision @ (mean - point)
            return likelihood + pull @ (point - mean) / 2, weighted.sum(axis=1) + pull, weighted @ scores + precision

        point = self._start() if start is None else start
        height, slope, curvature = assess(point)
        length = 1.0
        for _ in range(MOST_STEPS):
            step = np.linalg.solve(curvature, slope)
            if length * slope @ step < SETTLED_GAIN:
                break
            step *= min(length, LONGEST_STEP / abs(step).max())
            trial = assess(point + step)
            gain = (trial[0] - height) / (slope @ step)
            if gain > 0:
                point, (height, slope, curvature) = point + step, trial
            length = min(1.0, 1.5 * length) if gain > 0.25 else length / 2.5
        return Fit(self, point, np.linalg.inv(curvature), height)

    def infer(self, point: Floats) -> Inference:
        lone, views = self._lone.yes.shape[1], len(self.views)
        scale = np.exp(point[1] * _EASE)
        logits = point[2 : 2 + 2 * views].reshape(views, 2)[:, _TRUE] * scale
        says_yes = expit(logits)
        joint = self._lone.log_likelihoods(logits[:lone]) + self._ruled_out
        joint += np.log(_MASS) + log_expit(point[0] * (2 * _TRUE - 1))

        reports = np.split(point[2 + 2 * views :].reshape(-1, 2), np.cumsum([len(f) for f in self.families]))[:-1]
        opinions = []  # For each family, (patterns, states): the posterior that its opinion is yes.
        for members, report, view in zip(self._members, reports, logits[lone:], strict=True):
            heard = members.log_likelihoods(report)
            peak = heard.max(axis=1, keepdims=True)
            heard = np.exp(heard - peak)
            either = heard @ expit([-view, view]) + np.finfo(float).tiny
            joint += np.log(either) + peak
            opinions.append(heard[:, 1:] * expit(view) / either)

        peak = joint.max(axis=1, keepdims=True)
        states = np.exp(joint - peak)
        total = states.sum(axis=1, keepdims=True)

        def scores(weights: Floats) -> Floats:
            classes = weights @ _CLASS
            scaled = _CLASS * scale[:, None]
            expected = weights @ (says_yes[:lone].T[:, :, None] * scaled[:, None]).reshape(len(_TRUE), -1)
            by_view = [self._lone.yes_twice * np.tile(weights @ scaled, lone) - self._lone.voted_twice * expected]
            stretch = logits * _EASE
            by_ease = self._lone.yes @ stretch[:lone] - self._lone.voted @ (says_yes * stretch)[:lone]
            by_member = []
            for view, (members, report, opinion) in enumerate(zip(self._members, reports, opinions, strict=True), lone):
                surprise = opinion - says_yes[view]
                by_view.append(weights * surprise @ scaled)
                by_ease += surprise * stretch[view]
                held = np.einsum("ps,ps->p", weights, opinion)
                held = np.tile(np.column_stack([classes.sum(axis=1) - held, held]), len(report))
                by_member.append(held * (members.yes_twice - members.voted_twice * expit(report).ravel()))
            by_prevalence = classes @ (np.arange(2) - expit(point[0]))
            return np.column_stack([by_prevalence, np.einsum("ps,ps->p", weights, by_ease), *by_view, *by_member])

        return Inference((np.log(total) + peak).ravel(), states / total, scores)

    def _likelihood(self, point: Floats) -> tuple[float, Floats]:
        """The log likelihood of the tally, and the gradient for each of its patterns."""
        logs, states, scoring = self.infer(point)
        scores, seen = scoring(states), self.patterns
        if not self.votes.selected:
            return float(self._counts @ logs), scores
        any_yes = np.maximum(-np.expm1(logs[seen:]), 1e-12)
        correction = scores[seen:] * (1 / any_yes - 1)[:, None]
        logs = logs[:seen] - np.log(any_yes)[self._unseen]
        return float(self._counts @ logs), scores[:seen] + correction[self._unseen]

    def _start(self) -> Floats:
        """The parameters that would hold if a claim were true as often as its views say so."""
        signs, labels, counts, _ = self.votes.tally
        counts = counts * signs.any(axis=1)
        columns = [signs[:, [self.votes.readers.index(reader) for reader in view]] for view in self.views]
        opinions = np.array([np.sign(view.sum(axis=1)) for view in columns]).reshape(len(columns), len(counts)).T
        share = (opinions > 0).sum(axis=1) / np.maximum(abs(opinions).sum(axis=1), 1)
        true = np.where(labels == 0, expit(8 * (share - 0.5)), labels > 0)
        classes = np.column_stack([1 - true, true]) * counts[:, None]
        logits = logit(((opinions > 0).T @ classes + [0.3, 0.7]) / (abs(opinions).T @ classes + 1))
        reports = [PRIORS[key.role, key.given].mean for key in self.parameters[2 + logits.size :]]
        return np.r_[logit((true @ counts + 1) / (counts.sum() + 2)), FIRST_EASE, logits.ravel(), reports]


class _Columns(NamedTuple):
    """Some readers' votes as indicators, (patterns, readers); and with each column twice, once for each parameter."""

    yes: Floats
    voted: Floats
    yes_twice: Floats
    voted_twice: Floats

    @classmethod
    def of(cls, signs: Floats) -> "_Columns":
        yes, voted = np.maximum(signs, 0), abs(signs)
        return cls(yes, voted, yes.repeat(2, axis=1), voted.repeat(2, axis=1))

    def log_likelihoods(self, logits: Floats) -> Floats:
        """(patterns, cases), from each reader's logit of a yes in each case."""
        return self.yes @ logits + self.voted @ log_expit(-logits)
