"""Preparing an iteration's questions, and dealing them out so that trainers who work together get different ones."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from itertools import chain, repeat

import msgspec
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from kb import bulk
from kb.browsing import lists
from kb.jobs import leases
from kb.models import Job, Predicate, Proposal, Status
from kb.models.training import Decision, Kind, Question, Topic, Turn
from kb.proposals import offers
from kb.training import audits, overlaps, worth
from learners.outcome import Outcome
from learners.snapshot import Snapshot

TURN = timedelta(minutes=5)
"""How long a question waits for the trainer who has it."""
SKIP = timedelta(days=7)
LOOKAHEAD = 10
"""Questions checked at a time for whether they have been answered since the iteration."""
PROPOSALS = 20
BETWEEN = 10
"""The queue has the best proposals, with this many other questions between one and the next."""
WHILE_OPEN = {
    (Question.Lane.QUEUE.value, Kind.CLAIM): (Status.BELIEVED, Status.CANDIDATE),
    (Question.Lane.QUEUE.value, Kind.SEED): (Status.SEED,),
    (Question.Lane.AUDIT.value, Kind.CLAIM): (Status.BELIEVED,),
}
"""The statuses that a claim can have while a question on it is open."""


def prepare(job: Job, snapshot: Snapshot, outcome: Outcome, iteration: int) -> None:
    labelled = set(outcome.labelled.values())
    unjudged = sorted((each for each in outcome.findings if each.claim not in labelled), key=lambda each: each.claim)
    lanes = {
        Question.Lane.QUEUE.value: worth.queue(outcome, unjudged),
        Question.Lane.AUDIT.value: audits.sample(unjudged, iteration),
        Question.Lane.BLOCKED.value: overlaps.blocked_in(snapshot.ontology, unjudged),
    }
    decided = set(Decision.standing().values_list("key", flat=True))
    for lane, asked in lanes.items():
        rows = [
            (topic.key, topic.text, lane, topic.predicate, float(value), reason, _json(examples), False)
            for value, topic, reason, examples in asked
            if topic.key not in decided
        ]
        with leases.writing(job):
            Question.objects.filter(lane=lane).delete()
            bulk.insert(Question, "key about lane predicate worth reason cited closed", rows)
            if lane == Question.Lane.QUEUE:
                offer_proposals()


def offer_proposals() -> None:
    """Spread the best through the queue. What a proposal is worth cannot be told in mistakes mended."""
    queue, best = Question.objects.filter(lane=Question.Lane.QUEUE), offers.waiting()[:PROPOSALS]
    ahead = queue.filter(closed=False).order_by("-worth").values_list("worth", flat=True)[: PROPOSALS * BETWEEN]
    worths = list(ahead)[BETWEEN // 2 :: BETWEEN] if best else []
    Question.objects.bulk_create(
        Question(
            key=offer.key,
            about=offer.row.about,
            lane=Question.Lane.QUEUE,
            worth=value,
            reason=offer.found.reason,
            cited="[]",
        )
        for offer, value in zip(best, chain(worths, repeat(0.0)), strict=False)
    )


def forget_proposals() -> None:
    Question.objects.filter(key__in=Proposal.objects.values("key")).delete()


def next_for(user: User, lane: str, predicate: str = "") -> Question | None:
    """The worthiest open question that no other trainer has, which is then this one's for a while."""
    now = timezone.now()
    skipped = Q(user=user, skipped=True, at__gt=now - SKIP)
    taken = ~Q(user=user) & Q(skipped=False, at__gt=now - TURN)
    waiting = Question.objects.filter(lane=lane, closed=False).order_by("-worth", "id")
    waiting = waiting.exclude(key__in=Turn.objects.filter(skipped | taken).values("key"))
    size = LOOKAHEAD
    while batch := list((waiting.filter(predicate=predicate) if predicate else waiting)[:size]):
        still_open = open_among(batch)
        with transaction.atomic():
            Question.objects.filter(pk__in=[each.pk for each in batch if each not in still_open]).update(closed=True)
            if still_open and _take(user, still_open[0].topic):
                return still_open[0]
        size = min(4 * size, bulk.BATCH)
    return None


def again(user: User, lane: str, topic: Topic) -> Question | None:
    """A question whose answer was just undone, even if an iteration has dropped it since."""
    question = Question.objects.filter(lane=lane, key=topic.key).first()
    question = question or Question(key=topic.key, about=topic.text, lane=lane, predicate=topic.predicate, cited="[]")
    return question if open_among([question]) and _take(user, topic) else None


def skip(user: User, topic: Topic) -> None:
    with transaction.atomic():
        Turn.objects.filter(Q(key=topic.key) | Q(at__lt=timezone.now() - SKIP), user=user).delete()
        Turn.objects.create(key=topic.key, about=topic.text, user=user, skipped=True)


def unskip(user: User, topics: Collection[Topic] | None = None) -> None:
    """With no topics, all that the trainer has skipped."""
    skipped = Turn.objects.filter(user=user, skipped=True)
    (skipped if topics is None else skipped.filter(key__in=[topic.key for topic in topics])).delete()


def open_among(questions: Sequence[Question]) -> list[Question]:
    decided = Decision.standing().filter(key__in=[each.key for each in questions])
    keys = set(decided.values_list("key", flat=True))
    live = {"", *Predicate.objects.live().values_list("name", flat=True)}
    beliefs = lists.find(each.topic.claim for each in questions if (each.lane, each.topic.kind) in WHILE_OPEN)

    proposing = any(each.topic.kind == Kind.PROPOSAL for each in questions)
    offered = {offer.key for offer in offers.waiting()} if proposing else set()

    def is_open(question: Question) -> bool:
        if question.topic.kind == Kind.PROPOSAL:
            return question.key in offered
        statuses, belief = WHILE_OPEN.get((question.lane, question.topic.kind)), beliefs.get(question.topic.claim)
        unanswered = statuses is None or bool(belief and belief.status in statuses)
        return unanswered and question.key not in keys and question.predicate in live

    return list(filter(is_open, questions))


def _take(user: User, topic: Topic) -> bool:
    try:
        with transaction.atomic():
            Turn.objects.filter(Q(user=user) | Q(at__lte=timezone.now() - TURN), skipped=False).delete()
            Turn.objects.create(key=topic.key, about=topic.text, user=user, skipped=False)
    except IntegrityError:
        return False
    return True


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
