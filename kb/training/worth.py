"""Which questions are worth a trainer's time, and in what order.

A question is worth the mistakes that its answer is expected to mend: the chance that NELL has it wrong, times the
beliefs that go with it. Answers on one predicate teach much the same, so each makes the next worth a little less.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from math import log1p, sqrt
from statistics import fmean, median
from typing import NamedTuple

from kb.browsing.lessons import PATTERN_READERS
from kb.models.concepts import fold
from kb.models.training import Kind, Topic
from learners.outcome import Finding, Obstacle, Outcome, Stage
from learners.snapshot import Claim

QUEUE = 2000
"""Questions kept, about. It is more than anyone answers between two iterations."""
FEWEST = 10
"""Kept of each kind and predicate, however many predicates there are."""
EXAMPLES = 5
SATIETY = 0.01
"""Each question on a predicate divides the worth of its later ones by this much more."""

WELL_KNOWN = 0.25
"""Of the doubt about a thing that is mentioned once, what is left when the readers have seen it often."""
LEANING = 0.2
"""For each e-fold of the beliefs that lean on one. Most have other support too, so only some would fall with it."""
SIZE, FEW_BELIEFS = 0.45, 50
"""A rejection moves the boundary for all of a predicate's beliefs, so it mends more where there are many. An approval
is worth most where there are few. This is the power of their number, counting so many more."""
CANDIDATE = 0.45
"""A missing belief does less harm than a wrong one."""
SEED = 3.0
"""A wrong seed teaches every reader, and is never demoted."""
DRIFTING = 3.0
"""Such a predicate learns nothing until someone answers."""
MERGE = 0.08
"""About the share of merges that are wrong."""
GENERAL = 0.25
"""Beliefs mostly rest on several patterns or rules, so banning one mends only a part of its mistakes."""
SUSPECT_SEED = 0.25
"""A seed is doubtful if its readers' mean score is below this."""
OPEN_TO_CANDIDATES = (None, Obstacle.UNLIKE_EXAMPLES, Obstacle.ONE_VIEW, Obstacle.BOUND, Obstacle.STAGE)


class Asked(NamedTuple):
    worth: float
    topic: Topic
    reason: str = ""
    examples: tuple[Claim, ...] = ()


def queue(outcome: Outcome, unjudged: list[Finding]) -> list[Asked]:
    believed = [finding for finding in unjudged if finding.believed]
    drifting = {progress.predicate for progress in outcome.progress if progress.stage == Stage.DRIFTING}
    groups: dict[tuple[str, str], list[Asked]] = defaultdict(list)
    size, mentions = _sizes(believed), {concept.id: concept.mentions for concept in outcome.concepts}
    for kind in (
        _beliefs(believed, size, mentions),
        _candidates(unjudged, size),
        _seeds(outcome),
        _general(outcome, believed),
    ):
        for asked in kind:
            groups[asked.topic.kind, asked.topic.predicate].append(asked)
    groups[Kind.MERGE, ""] = list(_merges(outcome, believed))
    ranked = [
        (place, asked._replace(worth=asked.worth * (DRIFTING if predicate in drifting else 1) / (1 + SATIETY * place)))
        for (_, predicate), group in groups.items()
        for place, asked in enumerate(nlargest(QUEUE, group))
    ]
    ranked.sort(key=lambda each: each[1], reverse=True)
    return [asked for position, (place, asked) in enumerate(ranked) if position < QUEUE or place < FEWEST]


def doubt(finding: Finding) -> float:
    """A belief's probability is near 1 by construction, so its readers' own scores have the larger say."""
    return sqrt(max(1 - finding.probability, 0)) * (1 - support(finding))


def support(finding: Finding) -> float:
    return fmean(finding.scores.values()) if finding.scores else finding.probability


def _sizes(believed: list[Finding]) -> dict[str, float]:
    """For each predicate, how many times more its beliefs' mistakes matter than the usual predicate's."""
    counts = Counter(finding.claim.predicate for finding in believed)
    usual = median(counts.values() or [0]) + FEW_BELIEFS
    sizes = {predicate: ((count + FEW_BELIEFS) / usual) ** SIZE for predicate, count in counts.items()}
    return defaultdict(lambda: (FEW_BELIEFS / usual) ** SIZE, sizes)


def _beliefs(believed: list[Finding], size: dict[str, float], mentions: dict[str, int]) -> Iterator[Asked]:
    pupils = Counter(teacher for finding in believed for teacher in _teachers(finding))
    for finding in believed:
        leaning = pupils[finding.claim]
        reason = f"{leaning:,} other beliefs lean on it." if leaning > 1 else "It is among NELL's less certain beliefs."
        reach = size[finding.claim.predicate] * (1 + LEANING * log1p(leaning))
        seen = min(mentions.get(concept, 0) for concept in finding.claim[1:] if concept)
        yield Asked(doubt(finding) * (WELL_KNOWN + 1 / max(seen, 1)) * reach, Topic.of(finding.claim), reason)


def _teachers(finding: Finding) -> set[Claim]:
    return {*finding.leans_on, *(finding.inference.premises if finding.inference else ())}


def _candidates(unjudged: list[Finding], size: dict[str, float]) -> Iterator[Asked]:
    for finding in unjudged:
        if not finding.believed and finding.obstacle in OPEN_TO_CANDIDATES:
            promise = finding.probability * support(finding) / size[finding.claim.predicate]
            yield Asked(CANDIDATE * promise, Topic.of(finding.claim), "NELL nearly believes it.")


def _seeds(outcome: Outcome) -> Iterator[Asked]:
    seeds = {claim for label, claim in outcome.labelled.items() if label.seed and label.true}
    for finding in outcome.findings:
        if finding.claim in seeds and len(finding.scores) > 1 and support(finding) < SUSPECT_SEED:
            worth = SEED * (SUSPECT_SEED - support(finding))
            yield Asked(worth, Topic.of(finding.claim, Kind.SEED), "The text does not use it like the other seeds.")


def _general(outcome: Outcome, believed: list[Finding]) -> Iterator[Asked]:
    """Patterns and rules, by the beliefs that rest on them."""
    patterns = (each for each in outcome.features if each.reader in PATTERN_READERS)
    shares = {Topic(Kind.PATTERN, each.predicate, each.text): each.precision for each in patterns}
    shares |= {Topic(Kind.RULE, rule.predicate, rule.text): rule.confidence for rule in outcome.rules}
    resting: dict[Topic, list[Finding]] = defaultdict(list)
    for finding in believed:
        for pattern in {evidence.pattern for evidence in finding.evidence}:
            resting[Topic(Kind.PATTERN, finding.claim.predicate, pattern)].append(finding)
        if finding.inference:
            resting[Topic(Kind.RULE, finding.claim.predicate, finding.inference.rule)].append(finding)
    for topic, findings in resting.items():
        if (share := shares.get(topic)) is not None and len(findings) > 1:
            examples = tuple(finding.claim for finding in findings[:: max(len(findings) // EXAMPLES, 1)][:EXAMPLES])
            reason = f"{len(findings):,} beliefs rest on it, and NELL takes it to be {share:.0%} right."
            yield Asked(GENERAL * (1 - share) * log1p(len(findings)), topic, reason, examples)


def _merges(outcome: Outcome, believed: list[Finding]) -> Iterator[Asked]:
    merged = {concept.id: concept for concept in outcome.concepts if len(concept.names) > 1}
    claims: dict[str, list[Claim]] = defaultdict(list)
    for finding in believed:
        for id in merged.keys() & finding.claim[1:]:
            claims[id].append(finding.claim)
    for id, about in claims.items():
        concept = merged[id]
        for name in concept.names:
            if not _same_word(name, concept.name):
                topic = Topic(Kind.MERGE, "", concept.name, name, (id, ""))
                reason = "NELL merged these names, so what it reads of one counts for the other."
                yield Asked(MERGE * log1p(len(about)), topic, reason, tuple(about[:EXAMPLES]))


def _same_word(first: str, second: str) -> bool:
    """Case, accents and endings are not worth a question."""
    shorter, longer = sorted((fold(first), fold(second)), key=len)
    return len(longer) - len(shorter) <= 2 and longer.startswith(shorter[:-1])
