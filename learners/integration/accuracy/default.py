"""The default estimator: the latent class model, with families of readers and priors that the tasks share.

1. Find the families: tight clusters of readers that, taken as one view, explain the largest tasks clearly better.
2. Fit each task alone.
3. Learn from those fits what each reader is usually like, and fit again with that as the prior (empirical Bayes).
4. Count each reader's expected mistakes under the posterior labels, and withhold what the votes do not pin down.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, compress

import numpy as np
from scipy.cluster.hierarchy import linkage

from learners.integration.accuracy.latent import PRIORS, Family, Fit, Model, Normal, Parameter
from learners.integration.accuracy.votes import CHANCE_DEVIATIONS, LEAST_VIEWS, LEAST_VOTES, Estimate, Floats, Votes

SEARCHED_TASKS = 6
"""Families are a trait of the readers, so a few large tasks are enough to find them."""
MOST_TRIALS = 12
"""Bounds the search among very many readers."""
TIGHTNESS = 2 / 3
"""A family's members are at most this far from each other, as a share of their distance to their next neighbours. Where
dependence is diffuse, singling out one cluster only shifts weight to the others."""
COPY_CORRELATION = 0.99
"""Readers this alike are taken for copies, since agreement cannot tell them from two readers that never err."""
LEAST_PRIOR_VARIANCE = 0.5**2
"""However alike the other tasks are, this one may differ."""
LEAST_OF_A_CLASS = 3
"""Claims expected to be true, and to be false. With fewer, the votes show only one class."""
MOST_STANDARD_ERROR = 0.08
"""An error rate less certain than this does not tell a good reader from a poor one."""


def estimate(tasks: Sequence[Votes], families: Sequence[Sequence[str]] = ()) -> list[Estimate]:
    """`families` are readers known to share their mistakes. More are found where the votes show them."""
    known: list[Family] = []
    for family in families:
        known = _merge(known, family)
    found = _find_families(tasks, known)
    fits = [Model(votes, found).fit() for votes in tasks]
    if len(fits) > 1:
        priors = _shared_priors(fits)
        fits = [fit.model.fit(priors, fit.mode) for fit in fits]
    return [_report(fit) for fit in fits]


def _merge(families: Sequence[Family], readers: Sequence[str]) -> list[Family]:
    apart = [family for family in families if set(family).isdisjoint(readers)]
    joined = set(readers).union(*(family for family in families if family not in apart))
    return sorted([*apart, tuple(sorted(joined))])


def _find_families(tasks: Sequence[Votes], families: list[Family]) -> list[Family]:
    """Search each panel of readers on its own largest tasks."""
    waiting = sorted(tasks, key=lambda votes: (-len(votes.readers), -len(votes.signs)))
    while waiting:
        panel = set(waiting[0].readers)
        sample = [votes for votes in waiting if panel.issuperset(votes.readers)][:SEARCHED_TASKS]
        waiting = [votes for votes in waiting if not panel.issuperset(votes.readers)]
        families = _search(sample, families)
    return families


def _search(tasks: Sequence[Votes], families: list[Family]) -> list[Family]:
    """Try each cluster of readers as a family, the tightest first.

    The order matters. "These readers share a mistake" and "these are right, and all the others share a mistake" explain
    the votes equally well, and it is the tighter cluster that is more likely to be the family.
    """
    alike = _likeness(tasks)
    for pair, correlation in alike.items():
        if correlation > COPY_CORRELATION:
            families = _merge(families, pair)
    rows = sum(len(votes.signs) for votes in tasks)
    merit = None
    for cluster in _clusters(tasks[0].readers, alike)[:MOST_TRIALS]:
        merged = _merge(families, cluster)
        models = [Model(votes, merged) for votes in tasks]
        if merged == families or len(models[0].views) < LEAST_VIEWS:
            continue
        if merit is None:
            merit = _merit([Model(votes, families).fit() for votes in tasks])
        trial = _merit([model.fit() for model in models])
        if trial - merit > np.log1p(rows):
            families, merit = merged, trial
    return families


def _clusters(readers: Sequence[str], alike: dict[tuple[str, str], float]) -> list[Family]:
    """The branches of the readers' dendrogram that stand well apart from the rest, tightest first."""
    if len(readers) <= LEAST_VIEWS:
        return []
    branches: list[tuple[float, Family]] = [(0, (reader,)) for reader in sorted(readers)]
    distances = [max(1 - alike.get(pair, 0), 0) for pair in combinations(sorted(readers), 2)]
    clusters = []
    for first, second, distance, _ in linkage(distances, "average"):
        joined = branches[int(first)], branches[int(second)]
        clusters += [(width, cluster) for width, cluster in joined if len(cluster) > 1 and width < TIGHTNESS * distance]
        branches.append((distance, joined[0][1] + joined[1][1]))
    return [cluster for _, cluster in sorted(clusters)]


def _merit(fits: Sequence[Fit]) -> float:
    """The log posterior, less one for each parameter (Akaike)."""
    return sum(fit.log_posterior - len(fit.mode) for fit in fits)


def _likeness(tasks: Sequence[Votes]) -> dict[tuple[str, str], float]:
    """For each pair of readers, their mean correlation over the tasks where they have enough rows in common."""
    pooled = defaultdict(list)
    for votes in tasks:
        correlations, overlaps = votes.tally.correlations()
        for (first, i), (second, j) in combinations(sorted((r, i) for i, r in enumerate(votes.readers)), 2):
            if overlaps[i, j] >= LEAST_VOTES:
                pooled[first, second].append(correlations[i, j])
    return {pair: float(np.mean(values)) for pair, values in sorted(pooled.items())}


def _shared_priors(fits: Sequence[Fit]) -> dict[Parameter, Normal]:
    """Each task counts by how much it learned about a parameter, and the vague prior counts as one more task."""
    posteriors = defaultdict(list)
    for fit in fits:
        for key, mean, variance in zip(fit.model.parameters, fit.mode, np.diag(fit.covariance), strict=True):
            if key.readers:
                posteriors[key].append((mean, variance))
    priors = {}
    for key, found in posteriors.items():
        vague = PRIORS[key.role, key.given]
        means, variances = np.array([*found, vague]).T
        weights = np.r_[np.maximum(1 - variances[:-1] / vague.variance, 0), 1]
        mean = np.average(means, weights=weights)
        variance = np.average((means - mean) ** 2 + variances, weights=weights)
        priors[key] = Normal(float(mean), float(np.clip(variance, LEAST_PRIOR_VARIANCE, vague.variance)))
    return priors


def _report(fit: Fit) -> Estimate:
    votes, probabilities = fit.model.votes, fit.probabilities()
    result = replace(Estimate.from_probabilities(votes, probabilities), families=fit.model.families)
    if reason := _obstacle(fit.model, probabilities):
        return result.withhold(dict.fromkeys(votes.readers, reason))
    unsure = [r for r, error in zip(votes.readers, fit.standard_errors(), strict=True) if error > MOST_STANDARD_ERROR]
    return result.withhold(dict.fromkeys(unsure, "the votes fit very different error rates equally well"))


def _obstacle(model: Model, probabilities: Floats) -> str | None:
    counts = model.votes.tally.counts
    if model.votes.tally.anchored():
        return None
    informed = model.votes.beyond_chance.max(axis=1, initial=0) > CHANCE_DEVIATIONS
    useful = set(compress(model.votes.readers, informed))
    if sum(not useful.isdisjoint(view) for view in model.views) < LEAST_VIEWS:
        return f"it takes {LEAST_VIEWS} voters that agree more than chance, and do not copy each other"
    if min(counts @ probabilities, counts @ (1 - probabilities)) < LEAST_OF_A_CLASS:
        return "nearly all rows seem to be of one class"
    return None
