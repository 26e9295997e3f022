"""Trainers' word on patterns, rules, merges, splits, seeds, overlaps and proposals. The next iteration obeys it."""

from collections.abc import Iterable
from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction

from kb.models import Change, Predicate, State
from kb.models.training import Decision, Kind, Topic
from kb.ontology import edits
from kb.proposals import adoption
from learners.errors import InputError
from learners.snapshot import Identity, Referent, Snapshot


def standing(topics: Iterable[Topic]) -> dict[str, Decision]:
    """By their topics' keys."""
    found = Decision.standing().filter(key__in=[topic.key for topic in topics])
    return {decision.key: decision for decision in found.select_related("batch__user")}


def record(topic: Topic, true: bool, user: User | None) -> Change | None:
    """It takes the place of the decision that stood, unless that says the same."""
    nameless = topic.kind in (Kind.MERGE, Kind.SENSES, Kind.PROPOSAL)
    if not nameless and not Predicate.objects.live().filter(name=topic.predicate).exists():
        raise InputError(f"The ontology has no predicate {topic.predicate[:100]!r}.")
    if not topic.first or (nameless and topic.predicate) or (topic.kind == Kind.MERGE and not topic.second):
        raise InputError("The decision does not say what it is about.")
    with transaction.atomic():
        if topic.kind == Kind.OVERLAP:
            edits.set_overlap(topic.predicate, topic.first, true, user)
        elif topic.kind == Kind.PROPOSAL:
            adoption.answer(topic.key, true, user)
        return store(topic, true, user)


def store(topic: Topic, true: bool, user: User | None) -> Change | None:
    """A decision that the ontology already obeys."""
    with State.locked() as state:
        old = Decision.standing().filter(key=topic.key)
        if old.filter(true=true).exists():
            return None
        change = state.change(Change.Kind.VERDICTS, user)
        old.update(withdrawn=change)
        Decision.objects.create(key=topic.key, about=topic.text, predicate=topic.predicate, true=true, batch=change)
        return change


def undo(batch: Change, user: User | None) -> list[Topic]:
    """Withdraw a batch's decisions, and restore those that they replaced. Returns the topics of those that stood."""
    undone = list(Decision.standing().filter(batch=batch))
    for decision in undone:
        replaced = Decision.objects.filter(withdrawn=batch, key=decision.key)
        if decision.topic.kind == Kind.OVERLAP:
            edits.set_overlap(decision.topic.predicate, decision.topic.first, replaced.filter(true=True).exists(), user)
        elif decision.topic.kind == Kind.PROPOSAL and decision.true:
            adoption.retract(decision.key, batch, user)
        with State.locked() as state:
            change = state.change(Change.Kind.UNDO, user)
            if Decision.standing().filter(pk=decision.pk).update(withdrawn=change):
                replaced.update(withdrawn=None)
    return [decision.topic for decision in undone]


def added_to(snapshot: Snapshot) -> Snapshot:
    said: dict[Kind, list[tuple[Topic, bool]]] = {kind: [] for kind in Kind}
    for topic, true in sorted((each.topic, each.true) for each in Decision.standing()):
        if not topic.predicate or topic.predicate in snapshot.ontology:
            said[topic.kind].append((topic, true))
    return replace(
        snapshot,
        identities=tuple(
            Identity(Referent(topic.first, topic.concepts[0]), Referent(topic.second, topic.concepts[1]), same)
            for topic, same in said[Kind.MERGE]
        ),
        senses={topic.first: true for topic, true in said[Kind.SENSES]},
        patterns={(topic.predicate, topic.first): true for topic, true in said[Kind.PATTERN]},
        rules={topic.first: true for topic, true in said[Kind.RULE]},
    )
