"""Everything that can be wrong with a definition, wherever it came from."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from zlib import crc32

from kb.constraints import Ledger
from kb.ontology.definition import Declaration, Definition, Problem, Seed, did_you_mean, name_flaw, tidy
from learners.ontology import Category, Ontology, Relation
from learners.snapshot import Claim

PREDICATE_NAME = re.compile(r"[^\W_][\w\-. ]{0,99}")
"""A predicate's name has to work in an address and in a table's cell."""


def problems(definition: Definition) -> list[Problem]:
    """Each stage takes for granted what the ones before it checked."""
    for stage in (_names, _cycles, _constraints, _seeds):
        if found := list(stage(definition)):
            return found
    return []


def legal_name(foreign: str) -> str:
    """The nearest that a predicate can be called to what another system calls it. Empty if that has no letters."""
    if PREDICATE_NAME.fullmatch(name := tidy(foreign)):
        return name
    name = re.sub(r"[\W_]+", "_", name).strip("_")
    return name if len(name) <= 90 else f"{name[:80]}_{crc32(name.encode()):x}"


def references(declared: Declaration) -> dict[str, tuple[str, ...]]:
    """The predicates that a declaration names, by key."""
    if isinstance(declared, Category):
        return {"parents": declared.parents, "overlaps": declared.overlaps}
    return {
        "domain": (declared.domain,),
        "range": (declared.range,),
        "parents": declared.parents,
        "inverse": (declared.inverse,) if declared.inverse else (),
        "excludes": declared.excludes,
    }


def _names(definition: Definition) -> Iterator[Problem]:
    ontology, seen = definition.ontology, set()
    for declared in ontology.categories + ontology.relations:
        name = declared.name
        if not PREDICATE_NAME.fullmatch(name):
            yield Problem((name, ""), f"“{name[:100]}” cannot name a predicate. Use up to 100 letters and digits.")
        if name.casefold() in seen:
            yield Problem((name, ""), f"There are two predicates called “{name}”.")
        seen.add(name.casefold())
        for key, others in references(declared).items():
            kind = Category if key in ("domain", "range") else type(declared)
            yield from (problem for other in others if (problem := _reference(ontology, name, key, other, kind)))
        if isinstance(declared, Relation) and not (
            "{subject}" in declared.template and "{object}" in declared.template
        ):
            yield Problem((name, "phrase"), f"The phrase of {name} needs both {{subject}} and {{object}}.")
        if isinstance(declared, Category) and not all(declared.names):
            yield Problem((name, "names"), f"One of the names of {name} is empty.")


def _reference(ontology: Ontology, name: str, key: str, other: str, kind: type[Declaration]) -> Problem | None:
    wanted = kind.__name__.lower()
    if not other:
        return Problem((name, key), f"{name} needs a {wanted} for “{key}”.")
    if other not in ontology:
        choices = (each.name for each in (ontology.categories if kind is Category else ontology.relations))
        return Problem((name, key), f"Unknown {wanted} “{other}” in “{key}” of {name}.{did_you_mean(other, choices)}")
    if not isinstance(ontology[other], kind):
        return Problem((name, key), f"“{key}” of {name} needs a {wanted}, and {other} is not one.")
    return None


def _cycles(definition: Definition) -> Iterator[Problem]:
    try:
        TopologicalSorter({name: each.parents for name, each in definition.declarations.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        yield Problem((cycle[0], "parents"), f"The parents form a cycle: {' → '.join(cycle)}.")


def _constraints(definition: Definition) -> Iterator[Problem]:
    """Predicates that nothing could ever satisfy."""
    ontology = definition.ontology
    for name, declared in definition.declarations.items():
        above = combinations(sorted(ontology.lineage(name)), 2)
        if pair := next((pair for pair in above if ontology.exclusive(*pair)), None):
            fix = f" Add {pair[1]} to the overlaps of {pair[0]}." if isinstance(declared, Category) else ""
            message = f"{name} can have no members: it is under {pair[0]} and {pair[1]}, which exclude each other."
            yield Problem((name, "parents"), message + fix)
        elif isinstance(declared, Relation):
            for other in declared.excludes:
                if other in ontology.lineage(name) or name in ontology.lineage(other):
                    yield Problem((name, "excludes"), f"{name} cannot exclude {other}: one is a part of the other.")
            for clash in Ledger[Seed](ontology).clashes(Claim(name, "a", "b"), True):
                yield Problem((name, ""), f"No pair can satisfy {name} and all that it implies: {clash.reason}.")


def _seeds(definition: Definition) -> Iterator[Problem]:
    ontology = definition.ontology
    ledger = Ledger[Seed](ontology)
    for seed in definition.seeds:
        if flaw := _flaw(ontology, seed):
            yield Problem(seed, flaw)
            continue
        claim = Claim(seed.predicate, seed.subject, seed.object)
        for other, reason in ledger.clashes(claim, seed.true)[:1]:
            what = f"contradicts {other}" if other else "breaks a constraint"
            yield Problem(seed, f"T{str(seed)[1:]} {what}: {reason}.", other)
        ledger.add(seed, claim, seed.true)


def _flaw(ontology: Ontology, seed: Seed) -> str:
    if seed.predicate not in ontology:
        return f"Unknown predicate “{seed.predicate}”."
    if not seed.subject or bool(seed.object) != isinstance(ontology[seed.predicate], Relation):
        wanted = "a pair of names" if isinstance(ontology[seed.predicate], Relation) else "one name"
        return f"Each seed of {seed.predicate} is {wanted}."
    flaw = name_flaw(seed.subject) or name_flaw(seed.object)
    return flaw and f"A seed of {seed.predicate} {flaw}."
