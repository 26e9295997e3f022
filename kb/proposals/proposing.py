"""The `propose` job. It shares the child process of iterations, and so the index that they keep in memory."""

from collections.abc import Callable

import msgspec
from django.utils import timezone

from kb.jobs import leases
from kb.learning import snapshots
from kb.learning.iteration import learner_for
from kb.models import Decision, Job, Proposal, Shard, State
from kb.models.training import Kind
from kb.ontology import checks, updates
from kb.ontology.definition import Definition
from kb.proposals import drafts, offers
from kb.training import questions
from learners.discovery import proposal
from learners.discovery.proposal import Constraint, Property


def propose(job: Job, report: Callable[[str], None]) -> None:
    while True:
        inputs = snapshots.take()
        try:
            found = learner_for(inputs, report).propose(inputs.snapshot, _settled(), report)
            break
        except FileNotFoundError:
            if Shard.objects.filter(name__in=inputs.shards).count() == len(inputs.shards):
                raise
    store(job, inputs, found)


def store(job: Job, inputs: snapshots.Inputs, found: list[proposal.Proposal]) -> None:
    """In place of all that nobody has answered."""
    definition = updates.current()
    rows = [
        Proposal(
            key=topic.key,
            about=topic.text,
            merit=each.merit,
            content=msgspec.json.encode(each).decode(),
            predicates={name: inputs.catalogue.ids[name] for name in _named(each) if name in inputs.catalogue.ids},
        )
        for topic, each in {offers.topic_of(each): each for each in reversed(found)}.items()
        if not each.constraint or _seeds_allow(each.constraint, definition)
    ]
    with State.locked() as state:
        leases.renew(job)
        questions.forget_proposals()
        Proposal.objects.exclude(key__in=Decision.standing().values("key")).delete()
        answered = set(Proposal.objects.values_list("key", flat=True))
        Proposal.objects.bulk_create(row for row in rows if row.key not in answered)
        questions.offer_proposals()
        state.last_proposed, state.proposed_at = inputs.sequence, timezone.now()


def _settled() -> list[proposal.Proposal]:
    """All that was answered, and the overlaps that a trainer has refused on the page of blocked claims."""
    refused = (each.topic for each in Decision.standing().filter(true=False).exclude(predicate=""))
    overlaps = (
        Constraint(Property.OVERLAP, each.predicate, each.first) for each in refused if each.kind == Kind.OVERLAP
    )
    return [
        *(offer.found for offer in offers.every() if offer.decision),
        *(proposal.Proposal(0, "", (), constraint=each) for each in overlaps),
    ]


def _named(found: proposal.Proposal) -> list[str]:
    if found.declaration:
        return [name for names in checks.references(found.declaration).values() for name in names]
    assert found.constraint
    return [found.constraint.predicate, found.constraint.other]


def _seeds_allow(constraint: Constraint, definition: Definition) -> bool:
    """A relation with two seeds for one subject is not functional, however the beliefs look."""
    if not all(name in definition.ontology for name in constraint[1:] if name):
        return False
    changed = drafts.constrained(definition.ontology, constraint).declaration
    seeds = (seed for seed in definition.seeds if seed.predicate in constraint[1:])
    return not checks.problems(Definition.of((definition.declarations | {changed.name: changed}).values(), seeds))
