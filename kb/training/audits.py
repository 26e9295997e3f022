"""Precision as people measure it. The queue picks doubtful beliefs, so this takes a random sample of its own."""

import random
from collections import defaultdict
from math import sqrt
from typing import NamedTuple

from kb.models import Label, Predicate, Progress
from kb.models.training import Question, Topic
from kb.training.worth import FEWEST, QUEUE, Asked
from learners.outcome import Finding
from learners.snapshot import Claim

LATEST = 100
"""Beliefs change, so only this many of a predicate's audits count."""
Z = 1.96
"""For 95% intervals."""


class Tally(NamedTuple):
    right: int
    judged: int

    @property
    def share(self) -> float:
        return self.right / self.judged

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which stays sensible for small samples and for shares near 1."""
        centre = self.right + Z**2 / 2
        spread = Z * sqrt(self.right * (1 - self.share) + Z**2 / 4)
        low, high = ((centre + sign * spread) / (self.judged + Z**2) for sign in (-1, 1))
        return max(low, 0), 1 if self.right == self.judged else high


class Audit(NamedTuple):
    predicate: Predicate
    tally: Tally | None
    estimate: float | None
    """From the readers' agreement, without labels."""


def sample(unjudged: list[Finding], iteration: int) -> list[Asked]:
    """A uniform sample of each predicate's beliefs, in an order in which the predicates take turns."""
    claims: dict[str, list[Claim]] = defaultdict(list)
    for finding in unjudged:
        if finding.believed:
            claims[finding.claim.predicate].append(finding.claim)
    chance, most = random.Random(iteration), min(LATEST, max(FEWEST, QUEUE // max(len(claims), 1)))
    return [
        Asked(-place - chance.random(), Topic.of(claim))
        for believed in claims.values()
        for place, claim in enumerate(chance.sample(believed, min(most, len(believed))))
    ]


def results(predicates: list[Predicate]) -> list[Audit]:
    answers: dict[int, list[bool]] = defaultdict(list)
    audited = Label.objects.filter(channel=Question.Lane.AUDIT, withdrawn=None)
    for predicate, true in audited.order_by("pk").values_list("predicate", "true"):
        answers[predicate].append(true)
    tallies = {id: Tally(sum(each[-LATEST:]), len(each[-LATEST:])) for id, each in answers.items()}
    estimates = dict(Progress.objects.current().values_list("predicate", "precision"))
    return [Audit(predicate, tallies.get(predicate.pk), estimates.get(predicate.pk)) for predicate in predicates]
