"""A trainer's answers. One that contradicts another person's changes nothing, and goes to an admin as a dispute."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User

from kb import access, verdicts
from kb.models import Change, Label, Predicate
from kb.models.training import Dispute, Kind, Topic
from kb.ontology.definition import did_you_mean
from kb.training import decisions
from kb.verdicts import ConflictError, Verdict
from learners.errors import InputError
from learners.snapshot import Claim


class Answered(NamedTuple):
    change: Change | None
    """What to undo. None if nothing was new."""
    disputed: int = 0


def answer(
    topic: Topic, true: bool, user: User, *, channel: str, document: str = "", instead: str = "", replace: bool = False
) -> Answered:
    """`instead` is the category to which a rejected claim's subject does belong."""
    if topic.kind == Kind.CLAIM or (topic.kind == Kind.SEED and not true):
        given = [Verdict(topic.claim, true, document)]
        given += [Verdict(Claim(_category(instead), topic.first), True, document)] if instead and not true else []
        return judge(given, user, channel=channel, replace=replace or topic.kind == Kind.SEED)
    old = decisions.standing([topic]).get(topic.key)
    if old and old.true != true and not may_overrule(user, old.batch):
        _dispute(topic, true, document, user)
        return Answered(None, 1)
    return Answered(decisions.record(topic, true, user))


def judge(given: Sequence[Verdict], user: User, *, channel: str, replace: bool = False) -> Answered:
    """Record verdicts as one batch. Without `replace`, raises `ConflictError` for what the user could replace."""
    try:
        return Answered(_batch(verdicts.record(given, user, channel=channel)))
    except ConflictError as error:
        conflicts = error.conflicts
    disputed = {
        position for position, other, _ in conflicts if other and not other.seed and not may_overrule(user, other.batch)
    }
    own = [conflict for conflict in conflicts if conflict.position not in disputed]
    if own and not replace:
        raise ConflictError(own)
    kept = [verdict for position, verdict in enumerate(given) if position not in disputed]
    recorded = verdicts.record(kept, user, channel=channel, replace=replace)
    for position in disputed:
        claim, true, document, _ = given[position]
        _dispute(Topic.of(claim), true, document, user)
    return Answered(_batch(recorded), len(disputed))


def may_overrule(user: User | None, change: Change) -> bool:
    """With no user, the command line speaks, and it may."""
    return user is None or change.user_id == user.pk or access.role_of(user).administers


def own_verdict(claim: Claim, true: bool, user: User) -> Label | None:
    return Label.objects.standing().verdicts().of(claim).filter(true=true, batch__user=user).first()


def _category(typed: str) -> str:
    """Any start of its name will do, if no other has it."""
    names = [category.name for category in Predicate.objects.all().ontology().categories]
    start = typed.strip().casefold()
    matches = [name for name in names if name.casefold() == start] or [
        name for name in names if name.casefold().startswith(start)
    ]
    if len(matches) > 1:
        raise InputError(f"“{typed}” could be {' or '.join(matches[:5])}.")
    if not matches:
        raise InputError(f"There is no category “{typed[:100]}”.{did_you_mean(typed, names)}")
    return matches[0]


def _batch(labels: list[Label]) -> Change | None:
    return labels[0].batch if labels else None


def _dispute(topic: Topic, true: bool, document: str, user: User) -> None:
    Dispute.objects.filter(key=topic.key, user=user).delete()
    Dispute.objects.create(key=topic.key, about=topic.text, true=true, document=document, user=user)
