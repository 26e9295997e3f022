"""What a true claim implies under the ontology, and which of people's labels cannot stand together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Generic, NamedTuple, TypeVar

from learners.ontology import Ontology, Relation
from learners.snapshot import Claim

T = TypeVar("T", bound=Hashable)


def canonical(ontology: Ontology, claim: Claim) -> Claim:
    """A symmetric relation's claim stands once, lesser id first."""
    if claim.object and claim.object < claim.subject and claim.predicate in ontology.inverses(claim.predicate):
        return Claim(claim.predicate, claim.object, claim.subject)
    return claim


def implied(ontology: Ontology, claim: Claim) -> set[Claim]:
    """The claim with its parents, inverses and argument types. A symmetric claim comes in both directions."""
    found: set[Claim] = set()
    waiting = [claim]
    while waiting:
        if (each := waiting.pop()) in found:
            continue
        found.add(each)
        declared = ontology[each.predicate]
        waiting += [Claim(parent, each.subject, each.object) for parent in declared.parents]
        if isinstance(declared, Relation):
            waiting += [Claim(declared.domain, each.subject), Claim(declared.range, each.object)]
            waiting += [Claim(inverse, each.object, each.subject) for inverse in ontology.inverses(each.predicate)]
    return found


class Clash(NamedTuple, Generic[T]):
    other: T | None
    """The label that it contradicts, or None if it breaks a constraint by itself."""
    reason: str


class Ledger(Generic[T]):
    """Labels, indexed by all that they imply, so that a new one is checked in time that does not grow with them."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._holders: dict[tuple[Claim, bool], dict[T, None]] = defaultdict(dict)
        self._predicates: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._objects: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._subjects: dict[tuple[str, str], set[str]] = defaultdict(set)

    def add(self, label: T, claim: Claim, true: bool) -> None:
        for each in self._reach(claim, true):
            self._holders[each, true][label] = None
            if true:
                self._predicates[each.subject, each.object].add(each.predicate)
                self._objects[each.predicate, each.subject].add(each.object)
                self._subjects[each.predicate, each.object].add(each.subject)

    def clashes(self, claim: Claim, true: bool) -> list[Clash[T]]:
        """Each label that a new one would contradict, once."""
        reasons: dict[T | None, str] = {}
        if true and (flaw := self._flaw(claim)):
            reasons[None] = flaw
        for each in sorted(self._reach(claim, true)):
            for other in self._holders.get((each, not true), ()):
                reasons.setdefault(other, f"{each.predicate} cannot both hold and not hold")
            for rival, reason in self._rivals(each) if true else ():
                for other in self._holders.get((rival, True), ()):
                    reasons.setdefault(other, reason)
        return [Clash(other, reason) for other, reason in reasons.items()]

    def _reach(self, claim: Claim, true: bool) -> set[Claim]:
        return implied(self._ontology, claim) if true else {claim}

    def _flaw(self, claim: Claim) -> str:
        alone: Ledger[int] = Ledger(self._ontology)
        alone.add(0, claim, True)
        for each in sorted(self._reach(claim, True)):
            declared = self._ontology[each.predicate]
            if isinstance(declared, Relation) and declared.irreflexive and each.subject == each.object:
                return f"{each.predicate} is irreflexive"
            for rival, reason in alone._rivals(each):
                if (rival, True) in alone._holders:
                    return reason
        return ""

    def _rivals(self, claim: Claim) -> Iterator[tuple[Claim, str]]:
        """The claims that cannot hold if this one does."""
        predicate, subject, object = claim
        for other in sorted(self._predicates.get((subject, object), ())):
            if self._ontology.exclusive(predicate, other):
                yield Claim(other, subject, object), f"{predicate} and {other} exclude each other"
        declared = self._ontology[predicate]
        if not isinstance(declared, Relation):
            return
        if declared.functional:
            for other in sorted(self._objects.get((predicate, subject), set()) - {object}):
                yield Claim(predicate, subject, other), f"{predicate} is functional"
        if declared.inverse_functional:
            for other in sorted(self._subjects.get((predicate, object), set()) - {subject}):
                yield Claim(predicate, other, object), f"{predicate} is inverse functional"
        if declared.antisymmetric and subject != object:
            yield Claim(predicate, object, subject), f"{predicate} is antisymmetric"
