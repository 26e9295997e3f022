"""What people have said, a step at a time, and taking a step back."""

from datetime import datetime
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from kb import bulk, verdicts
from kb.models import Change, Label
from kb.models.training import Decision, Kind, Question, Topic, Turn
from kb.rulings import Catalogue, Standing
from kb.training import answers, decisions
from kb.training.wording import say
from learners.errors import InputError

PAGE = 30
RECENT = 6
DECISION = "decision"


class Step(NamedTuple):
    """One batch, told by its first answer."""

    at: datetime
    topic: Topic
    sentence: str
    true: bool | None
    """None for a skip."""
    change: Change | None = None
    more: int = 0
    standing: bool = True
    channel: str = DECISION


def steps(before: int | None = None, user: User | None = None) -> list[Step]:
    """The latest first. `before` is the id of the last page's last change."""
    changes = _changes(user)
    return _steps(list((changes.filter(pk__lt=before) if before else changes)[:PAGE]))


def recent(user: User, lane: str) -> list[Step]:
    """The trainer's last skips, and last answers in this lane that still stand. So no key undoes a whole table."""
    channels = (lane, DECISION) if lane == Question.Lane.QUEUE else (lane,)
    answered = [step for step in _steps(list(_changes(user)[:PAGE])) if step.standing and step.channel in channels]
    in_lane = Exists(Question.objects.filter(key=OuterRef("key"), lane=lane))
    skips = list(Turn.objects.filter(in_lane, user=user, skipped=True).order_by("-pk")[:RECENT])
    sentences = say([turn.topic for turn in skips])
    skipped = [Step(turn.at, turn.topic, sentence, None) for turn, sentence in zip(skips, sentences, strict=True)]
    return sorted([*answered, *skipped], key=lambda step: step.at, reverse=True)[:RECENT]


def undo(change: Change, user: User | None) -> list[Topic]:
    """Withdraw a batch, and open its questions again. Returns what it was about."""
    if not answers.may_overrule(user, change):
        raise InputError("Only an admin can undo what someone else said.")
    decided = decisions.undo(change, user)
    _reopen(decided)
    if not (topics := [*decided, *withdraw(list(change.labels.standing().verdicts().order_by("pk")), user)]):
        raise InputError("That has already been undone or replaced.")
    return topics


def withdraw(labels: list[Label], user: User | None) -> list[Topic]:
    """Undo verdicts of one batch. One that had replaced a seed brings back the question on that seed."""
    if not labels:
        return []
    catalogue = Catalogue.read()
    seeds = set(Label.objects.seeds().filter(withdrawn=labels[0].batch_id).values_list("replaced_by", flat=True))
    topics = [
        Topic.of(Standing.of(catalogue, label).claim, Kind.SEED if label.pk in seeds and not label.true else Kind.CLAIM)
        for label in labels
    ]
    verdicts.undo(labels, user)
    _reopen(topics)
    return topics


def _reopen(topics: list[Topic]) -> None:
    for batch in bulk.batches(topics):
        Question.objects.filter(key__in=[topic.key for topic in batch], closed=True).update(closed=False)


def _changes(user: User | None) -> QuerySet[Change]:
    changes = Change.objects.filter(kind=Change.Kind.VERDICTS).select_related("user").order_by("-pk")
    return changes.filter(user=user) if user else changes


def _steps(changes: list[Change]) -> list[Step]:
    batches = Label.objects.filter(batch__in=changes).values("batch")
    totals = list(batches.annotate(first=Min("pk"), size=Count("pk"), stand=Count("pk", filter=Q(withdrawn=None))))
    firsts = Label.objects.select_related("predicate").in_bulk([total["first"] for total in totals])
    by_id = {change.pk: change for change in changes}
    found = []
    for total in totals:
        label, change = firsts[total["first"]], by_id[total["batch"]]
        sentence = label.predicate.say(label.subject_name, label.object_name)
        step = Step(change.at, Topic.of(label.claim), sentence, label.true, change, total["size"] - 1)
        found.append(step._replace(standing=bool(total["stand"]), channel=label.channel))
    decided = list(Decision.objects.filter(batch__in=changes))
    for each, sentence in zip(decided, say([each.topic for each in decided]), strict=True):
        change = by_id[each.batch_id]
        found.append(Step(change.at, each.topic, sentence, each.true, change, standing=each.withdrawn_id is None))
    return sorted(found, key=lambda step: step.change.pk if step.change else 0, reverse=True)
