"""Disagreements between trainers, for an admin to settle."""

from typing import NamedTuple

from django.contrib.auth.models import User

from kb import verdicts
from kb.models import Change
from kb.models.training import Dispute, Kind
from kb.training import decisions
from kb.training.wording import say
from learners.errors import InputError

SHOWN = 10


class Side(NamedTuple):
    """What stands against a dispute."""

    sentence: str
    true: bool
    change: Change
    reason: str = ""


class Case(NamedTuple):
    dispute: Dispute
    sentence: str
    against: list[Side]
    """Empty if the other side has been withdrawn since."""


def cases() -> list[Case]:
    disputes = list(Dispute.objects.select_related("user").order_by("pk")[:SHOWN])
    sentences = say([dispute.topic for dispute in disputes])
    return [Case(dispute, sentence, _against(dispute)) for dispute, sentence in zip(disputes, sentences, strict=True)]


def settle(dispute: Dispute, uphold: bool, admin: User) -> None:
    """An upheld answer becomes the admin's own, so that neither trainer can overturn it."""
    if uphold and dispute.topic.kind == Kind.CLAIM:
        verdicts.record([_verdict(dispute)], admin, replace=True, channel="dispute")
    elif uphold:
        decisions.record(dispute.topic, dispute.true, admin)
    Dispute.objects.filter(key=dispute.key, true=dispute.true).delete()


def _against(dispute: Dispute) -> list[Side]:
    if dispute.topic.kind != Kind.CLAIM:
        others = decisions.standing([dispute.topic]).values()
        return [Side(say([each.topic])[0], each.true, each.batch) for each in others if each.true != dispute.true]
    try:
        conflicts = verdicts.conflicts([_verdict(dispute)])
    except InputError:  # Its predicate has been removed.
        return []
    return [
        Side(other.predicate.say(other.subject_name, other.object_name), other.true, other.batch, reason)
        for _, other, reason in conflicts
        if other
    ]


def _verdict(dispute: Dispute) -> verdicts.Verdict:
    return verdicts.Verdict(dispute.topic.claim, dispute.true, dispute.document)
