"""The Bayesian model, which shares strength between clusters (after Platanios, Dubey, Mitchell 2016).

A vote is the true label, flipped at the reader's error rate. Tasks fall into clusters that share all their error rates.
Within such a cluster each reader takes its rate from a common stock, so readers cluster as well. Both clusterings have
Dirichlet process priors, in their finite approximation. A seeded Gibbs sampler draws the labels, a whole pattern of
votes at a time, then the clusters, then the rates.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from learners.integration.accuracy.votes import Estimate, Floats, Votes

ERROR_PRIOR = (1.0, 10.0)
"""Beta: readers tend to beat chance."""
CONCENTRATION = 10.0
"""Of both Dirichlet processes: how readily a new cluster opens."""
STOCK = 100
"""The most distinct error rates."""
SWEEPS_APART, SWEEPS_DISCARDED, SWEEPS_KEPT = 50, 100, 300
"""The first sweeps share nothing: a Gibbs sampler joins clusters readily, but seldom splits one."""


def estimate(tasks: Sequence[Votes]) -> list[Estimate]:
    readers = sorted({reader for votes in tasks for reader in votes.readers})
    if not readers:
        return [Estimate({}) for _ in tasks]
    random = np.random.default_rng(0)
    places = [[readers.index(reader) for reader in votes.readers] for votes in tasks]
    errors = np.full((len(tasks), len(readers)), 0.2)
    prevalences = np.full(len(tasks), 0.5)
    outcomes = np.zeros((2, *errors.shape))  # Wrong votes, then right ones.
    totals = [np.zeros(len(votes.tally.counts)) for votes in tasks]
    clusters = None
    for sweep in range(SWEEPS_APART + SWEEPS_DISCARDED + SWEEPS_KEPT):
        for task, (votes, place) in enumerate(zip(tasks, places, strict=True)):
            signs, labels, counts, _ = votes.tally
            odds = logit(prevalences[task]) - signs @ logit(errors[task, place])
            probabilities = np.where(labels == 0, expit(odds), labels > 0)
            true = random.binomial(counts.astype(int), probabilities)
            prevalences[task] = random.beta(1 + true.sum(), 1 + (counts - true).sum())
            voted, lead = counts @ abs(signs), (2 * true - counts) @ signs
            outcomes[:, task, place] = (voted - lead) / 2, (voted + lead) / 2
            if sweep >= SWEEPS_APART + SWEEPS_DISCARDED:
                totals[task] += probabilities
        if sweep < SWEEPS_APART:
            errors = _draw_rates(random, outcomes)
        else:
            clusters = clusters or _Clusters(random, errors)
            errors = clusters.draw(outcomes)
    return [Estimate.from_probabilities(votes, total / SWEEPS_KEPT) for votes, total in zip(tasks, totals, strict=True)]


def _draw_rates(random: np.random.Generator, outcomes: Floats) -> Floats:
    return np.clip(random.beta(ERROR_PRIOR[0] + outcomes[0], ERROR_PRIOR[1] + outcomes[1]), 1e-9, 1 - 1e-9)


class _Clusters:
    def __init__(self, random: np.random.Generator, errors: Floats) -> None:
        self.random = random
        self.stock = np.quantile(errors, np.linspace(0, 1, STOCK))
        self.of_task = np.arange(len(errors))
        self.of_reader = abs(errors[..., None] - self.stock).argmin(axis=-1)  # (clusters of tasks, readers)

    def draw(self, outcomes: Floats) -> Floats:
        """New clusters and rates, given each reader's wrong and right votes; returns the rates by task and reader."""
        logs = np.log([self.stock, 1 - self.stock])
        self.of_task = self._choose(np.einsum("otr,ocr->tc", outcomes, logs[:, self.of_reader]), self.of_task)
        pooled = np.eye(len(self.of_task))[self.of_task].T @ outcomes
        self.of_reader = self._choose(np.einsum("ocr,os->crs", pooled, logs), self.of_reader)
        by_rate = np.array([np.bincount(self.of_reader.ravel(), outcome.ravel(), STOCK) for outcome in pooled])
        self.stock = _draw_rates(self.random, by_rate)
        return self.stock[self.of_reader[self.of_task]]

    def _choose(self, log_likelihoods: Floats, current: np.ndarray) -> np.ndarray:
        """A cluster along the last axis, with a liking for those that are full."""
        size = log_likelihoods.shape[-1]
        shares = self.random.dirichlet(CONCENTRATION / size + np.bincount(current.ravel(), minlength=size))
        noise = self.random.gumbel(size=log_likelihoods.shape)
        return np.argmax(log_likelihoods + np.log(shares + 1e-300) + noise, axis=-1)
