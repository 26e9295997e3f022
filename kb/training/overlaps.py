"""Claims that the text supports well and that only an exclusion blocks, such as a club that is also a company."""

from collections import defaultdict
from heapq import nlargest
from typing import NamedTuple

from kb.browsing import lists
from kb.models import Belief, Predicate, Status
from kb.models.training import Decision, Kind, Question, Topic
from kb.training.worth import EXAMPLES, Asked, support
from learners.ontology import Ontology
from learners.outcome import Finding, Obstacle
from learners.snapshot import Claim

WELL_SUPPORTED = 0.65
"""The least mean score from its two best readers. The others have often learned the exclusion, and vote by it."""
MOST_PAIRS = 20


class Blockage(NamedTuple):
    topic: Topic
    claims: int
    examples: list[Belief]


def exclusion(ontology: Ontology, claim: Claim, rival: Claim | None) -> Topic | None:
    """The question to ask, if what sets the two claims apart is that their predicates exclude each other."""
    if not rival or rival[1:] != claim[1:] or claim.predicate not in ontology or rival.predicate not in ontology:
        return None
    first, second = sorted((claim.predicate, rival.predicate))
    return Topic(Kind.OVERLAP, first, second) if ontology.exclusive(first, second) else None


def blocked_in(ontology: Ontology, unjudged: list[Finding]) -> list[Asked]:
    blocked: dict[Topic, list[Finding]] = defaultdict(list)
    for finding in unjudged:
        topic = finding.obstacle == Obstacle.CONFLICT and exclusion(ontology, finding.claim, finding.rival)
        if topic and sum(nlargest(2, finding.scores.values())) / 2 >= WELL_SUPPORTED:
            blocked[topic].append(finding)
    return [
        Asked(len(findings), topic, "", tuple(each.claim for each in nlargest(EXAMPLES, findings, key=support)))
        for topic, findings in blocked.items()
    ]


def blockages() -> list[Blockage]:
    """Pairs of predicates on which nobody has decided, those that block most first."""
    undecided = Question.objects.exclude(key__in=Decision.standing().values("key"))
    questions = list(undecided.filter(lane=Question.Lane.BLOCKED, closed=False).order_by("-worth", "id")[:MOST_PAIRS])
    beliefs = lists.find(claim for question in questions for claim in question.examples)
    ontology = Predicate.objects.all().ontology()
    found = []
    for question in questions:
        examples = [
            belief
            for belief in filter(None, map(beliefs.get, question.examples))
            if belief.status == Status.CANDIDATE and exclusion(ontology, belief.claim, belief.reasons.rival)
        ]
        if examples:
            found.append(Blockage(question.topic, int(question.worth), examples))
    return found
