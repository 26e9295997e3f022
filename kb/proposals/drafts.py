"""The edit that accepting a proposal would make, fitted to the ontology as it is now."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from kb.constraints import Ledger
from kb.models import Label, Predicate
from kb.ontology.definition import Declaration, Definition, Seed
from kb.ontology.edits import Edit
from learners.discovery.proposal import Constraint, Proposal
from learners.ontology import Category, Ontology
from learners.snapshot import Claim


def draft(found: Proposal) -> Edit:
    """It leaves out parents and overlaps that the ontology lacks, and seeds that contradict what people have said."""
    ontology = Predicate.objects.all().ontology()
    if found.constraint:
        return constrained(ontology, found.constraint)
    assert found.declaration
    declared = fitted(found.declaration, ontology)
    extended = Definition.of([*ontology.categories, *ontology.relations, declared], ()).ontology
    return Edit(
        "",
        declared,
        _consistent(extended, [Seed(declared.name, names[0], "".join(names[1:])) for names in found.seeds]),
    )


def constrained(ontology: Ontology, constraint: Constraint, holds: bool = True) -> Edit:
    key, name, other = constraint
    old = getattr(ontology[name], key)
    new: Any = holds
    if isinstance(old, tuple):
        new = (*(each for each in old if each != other), *([other] if holds else []))
    elif isinstance(old, str):
        new = other if holds else ""
    return Edit(name, replace(ontology[name], **{key.value: new}))


def fitted(declared: Declaration, ontology: Ontology) -> Declaration:
    def present(names: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if name in ontology and type(ontology[name]) is type(declared)]

    parents = present(declared.parents)
    if parents[1:] and ontology.exclusive(*parents[:2]):
        parents = parents[:1]
    if not isinstance(declared, Category):
        return replace(declared, parents=tuple(parents))
    above = {name for parent in parents for name in ontology.lineage(parent)}
    overlaps = [name for name in present(declared.parents + declared.overlaps) if name not in above]
    return replace(declared, parents=tuple(parents), overlaps=tuple(overlaps))


def _consistent(ontology: Ontology, seeds: list[Seed]) -> list[Seed]:
    names = {name for seed in seeds for name in (seed.subject, seed.object) if name}
    labels = Label.objects.standing()
    bearing = labels.filter(subject_name__in=names) | labels.filter(object_name__in=names)
    ledger, kept = Ledger[Seed](ontology), []
    for said in map(Seed._make, bearing.values_list("predicate__name", "subject_name", "object_name", "true")):
        ledger.add(said, Claim(*said[:3]), said.true)
    for seed in seeds:
        if not ledger.clashes(Claim(*seed[:3]), True):
            ledger.add(seed, Claim(*seed[:3]), True)
            kept.append(seed)
    return kept
