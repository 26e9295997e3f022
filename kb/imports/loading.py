"""One import, from the file to its report. Rows that can be loaded are, and each of the others is reported.

People's rows become seeds and verdicts. Rows that a machine scored become one more reader's evidence. It all goes in
short transactions, and loading a file again changes nothing, so an import that was cut short can simply be repeated.
"""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from kb import bulk, verdicts
from kb.imports import labelling, predicates, reading, vocabulary
from kb.imports.records import Contents, Fact
from kb.imports.resolving import Resolver
from kb.learning import naming
from kb.models import Change, Import, Label, State, Status
from kb.ontology import updates
from kb.ontology.definition import Definition, Seed
from kb.rulings import Catalogue
from learners.collection import without_collection
from learners.errors import InputError

SCORED = (Status.BELIEVED, Status.CANDIDATE)


class Options(NamedTuple):
    approve: bool = False
    """Approve what a machine believed. Its candidates stay evidence."""
    seeds: bool = False
    """Add people's rows to the ontology as seeds and counter-examples."""
    replace: bool = False
    extend: bool = False
    """Declare the predicates that the ontology lacks."""
    category: str = ""


class Report(NamedTuple):
    number: int | None
    """What `undo` takes. None if nothing changed."""
    declared: list[str]
    terms: int
    seeds: int
    verdicts: int
    scores: int
    repeated: int
    """Rows that said what already stood."""
    unknown: int
    """Rows whose predicate the ontology lacks."""
    replaceable: bool
    problems: list[str]
    notes: list[str]


@without_collection()
def load(path: Path, options: Options = Options()) -> Report:  # noqa: B008
    catalogue = Catalogue.read()
    contents = reading.read(path, catalogue.ids, category=options.category, approve=options.approve)
    if not (contents.entries or contents.facts or contents.problems):
        raise InputError(f"{path} holds no facts and no terms.")
    known = vocabulary.stored()
    entered = vocabulary.entered(contents, known)
    contents.facts = list(predicates.spelled(contents.facts, catalogue.ontology))
    declared = _extend(contents) if options.extend else []
    catalogue = Catalogue.read()
    facts, unknown = predicates.fitting(contents, catalogue.ontology)
    facts = [_as_wanted(fact, options) for fact in facts]

    resolver = Resolver(facts, known | entered, catalogue)
    scored = [_termed(fact, resolver) for fact in facts if fact.status in SCORED]
    rows = labelling.consistent(_rows(facts, resolver, contents), catalogue.ontology, contents)
    terms = [term for term in (entered | resolver.new_terms).values() if term != known.get(term.id)]

    with State.locked() as state:
        origin = Import.objects.create(change=state.change(Change.Kind.IMPORT), name=path.name)
    vocabulary.store_terms(terms, origin)
    for concepts in bulk.batches(sorted(resolver.new_concepts.values())):
        with State.locked():
            naming.store(concepts)
    labeller = labelling.Labeller(contents, origin, resolver.twin, options.replace)
    seeded = {fact.line for fact in facts if options.seeds or fact.status == Status.SEED}
    seeds = labeller.plant([row for row in rows if row.line in seeded])
    recorded = labeller.record([row for row in rows if row.line not in seeded])
    scores = vocabulary.store_scores(scored, catalogue, origin)
    return Report(
        origin.change.sequence if terms or seeds or recorded or scores else None,
        declared,
        len(terms),
        seeds,
        recorded,
        scores,
        labeller.repeated,
        unknown,
        labeller.replaceable,
        contents.told(contents.problems),
        contents.told(contents.notes),
    )


def undo(number: int) -> Import | None:
    """Take back an import's verdicts, seeds, scores and new terms. None if no import has the number."""
    if origin := Import.objects.filter(change__sequence=number).first():
        for batch in reversed(origin.batches):
            verdicts.undo(Label.objects.verdicts().filter(batch=batch))
        _uproot(origin.batches)
        with State.locked() as state:
            state.change(Change.Kind.UNDO)
            origin.delete()
    return origin


def _uproot(batches: Collection[int]) -> None:
    planted = Label.objects.standing().seeds().filter(batch__in=batches)
    if gone := {Seed(*row) for row in planted.values_list("predicate__name", "subject_name", "object_name", "true")}:
        ontology, seeds = updates.current()
        updates.apply(Definition(ontology, tuple(seed for seed in seeds if seed not in gone)))


def _extend(contents: Contents) -> list[str]:
    current = updates.current()
    new = predicates.missing(contents.facts, current.ontology)
    return updates.apply(Definition.of([*current.declarations.values(), *new], current.seeds)).added


def _as_wanted(fact: Fact, options: Options) -> Fact:
    approved = options.approve and fact.status == Status.BELIEVED
    return fact._replace(status=Status.APPROVED.value) if approved else fact


def _termed(fact: Fact, resolver: Resolver) -> Fact:
    return fact._replace(subject=resolver.termed(fact.subject), object=resolver.termed(fact.object))


def _rows(facts: list[Fact], resolver: Resolver, contents: Contents) -> list[labelling.Row]:
    rows = []
    for fact in facts:
        if fact.status not in SCORED:
            try:
                claim = resolver.claim(fact)
            except InputError as error:
                contents.problems.append((fact.line, str(error)))
                continue
            names = resolver.name(fact.subject, claim.subject), resolver.name(fact.object, claim.object)
            rows.append(labelling.Row(fact.line, verdicts.Verdict(claim, fact.status != Status.REJECTED, names=names)))
    return rows
