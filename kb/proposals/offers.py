"""Proposals as they stand now: in the names that the ontology has today, and with any answer that they have had."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from kb.models import Decision, Predicate, Proposal
from kb.models.training import Kind, Topic
from kb.ontology.definition import did_you_mean
from learners.discovery import proposal
from learners.discovery.proposal import Constraint, Property
from learners.errors import InputError
from learners.ontology import Ontology, words_of

CONSTRAINTS = {
    Property.FUNCTIONAL: "{} has one object for each subject",
    Property.INVERSE_FUNCTIONAL: "{} has one subject for each object",
    Property.SYMMETRIC: "{} holds both ways",
    Property.INVERSE: "{} is the inverse of {}",
    Property.SUBSET: "{} is a subset of {}",
    Property.OVERLAP: "{} and {} can overlap",
}


class Status(StrEnum):
    OPEN = "open"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    OUTDATED = "outdated"
    """The ontology has got it by another way, or has lost a predicate that it needs."""


@dataclass(frozen=True)
class Offer:
    row: Proposal
    found: proposal.Proposal
    decision: Decision | None
    applies: bool
    """Whether the ontology could take it now."""

    @property
    def status(self) -> Status:
        if self.decision:
            return Status.ACCEPTED if self.decision.true else Status.REJECTED
        return Status.OPEN if self.applies else Status.OUTDATED

    @property
    def key(self) -> str:
        return self.row.key

    @property
    def name(self) -> str:
        """The predicate's, or for a constraint such as `borders:symmetric`, one to type."""
        if declared := self.found.declaration:
            return declared.name
        assert self.found.constraint
        key, predicate, other = self.found.constraint
        return ":".join(filter(None, (predicate, key, other)))

    @property
    def sentence(self) -> str:
        return say(self.found)


def say(found: proposal.Proposal) -> str:
    """Such as "river", "city is the capital of country" or "borders holds both ways"."""
    if relation := found.relation:
        return relation.template.format(subject=words_of(relation.domain), object=words_of(relation.range))
    if found.category:
        return found.category.nouns[0]
    assert found.constraint
    return CONSTRAINTS[found.constraint.key].format(*found.constraint[1:])


def topic_of(found: proposal.Proposal) -> Topic:
    return Topic(Kind.PROPOSAL, "", f"Add the {found.kind} “{say(found)}”")


def every() -> list[Offer]:
    """Best first. There are a hundred or so, and those that were ever answered."""
    if not (rows := list(Proposal.objects.order_by("-merit", "key"))):
        return []
    live = list(Predicate.objects.live())
    ontology, names = Predicate.ontology_of(live), {each.pk: each.name for each in live}
    answers = Decision.standing().filter(key__in=Proposal.objects.values("key")).select_related("batch__user")
    decisions = {each.key: each for each in answers}
    # One proposal may name another as its parent, which then may have been accepted under a name of the trainer's.
    accepted = {row.found.category.name: row.became_id for row in rows if row.found.category and row.became_id}
    offers = []
    for row in rows:
        renamed = {old: names.get(id, "") for old, id in (accepted | row.predicates).items()}
        found = _renamed(row.found, renamed)
        offers.append(Offer(row, found, decisions.get(row.key), _applies(found, ontology)))
    return offers


def waiting() -> list[Offer]:
    return [offer for offer in every() if offer.status == Status.OPEN]


def by_key(key: str) -> Offer | None:
    return next((offer for offer in every() if offer.key == key), None)


def named(typed: str) -> Offer:
    """By its key or its name. Of several with one name, an open one comes first."""
    offers = sorted(every(), key=lambda offer: offer.status != Status.OPEN)
    for offer in offers:
        if typed.casefold() in (offer.key, offer.name.casefold()):
            return offer
    hint = did_you_mean(typed, (offer.name for offer in offers))
    raise InputError(f"There is no proposal called “{typed[:100]}”.{hint}")


def _renamed(found: proposal.Proposal, renamed: Mapping[str, str]) -> proposal.Proposal:
    """A predicate that is gone keeps its old name, by which it would be known if it came back."""

    def now(name: str) -> str:
        return renamed.get(name) or name

    if category := found.category:
        parents, overlaps = (tuple(map(now, names)) for names in (category.parents, category.overlaps))
        return replace(found, category=replace(category, parents=parents, overlaps=overlaps))
    if relation := found.relation:
        ends = now(relation.domain), now(relation.range)
        parents = tuple(map(now, relation.parents))
        return replace(found, relation=replace(relation, domain=ends[0], range=ends[1], parents=parents))
    assert found.constraint
    key, predicate, other = found.constraint
    return replace(found, constraint=Constraint(key, now(predicate), now(other)))


def _applies(found: proposal.Proposal, ontology: Ontology) -> bool:
    if declared := found.declaration:
        needed = (found.relation.domain, found.relation.range) if found.relation else ()
        return ontology.is_free(declared.name) and all(name in ontology for name in needed)
    assert found.constraint
    key, predicate, other = found.constraint
    if predicate not in ontology or (other and other not in ontology) or not hasattr(ontology[predicate], key):
        return False
    if key == Property.OVERLAP:
        return ontology.exclusive(predicate, other)
    return other not in ontology.lineage(predicate) if key == Property.SUBSET else not getattr(ontology[predicate], key)
