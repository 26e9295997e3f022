"""Changing the stored ontology. The site edits `current()` and calls `apply`; a file goes through `load`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

import msgspec
from django.db import transaction

from kb import bulk, concepts
from kb.constraints import Ledger
from kb.models import Belief, Change, Event, Label, Predicate, Reliance, State, Status
from kb.ontology import checks, files
from kb.ontology.definition import Definition, OntologyError, Problem, Seed
from kb.ontology.merging import Merge, merge
from kb.rulings import EVENT_COLUMNS, Catalogue, Standing, overlay, reach
from learners.ontology import Relation

if TYPE_CHECKING:
    from django.contrib.auth.models import User


@dataclass
class Summary:
    """What a change did, or would do."""

    definition: Definition
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    seeds_added: int = 0
    seeds_removed: int = 0
    retracted: int = 0
    """Beliefs that went with the removed predicates."""
    notes: list[str] = field(default_factory=list)

    @property
    def altered(self) -> bool:
        return bool(self.added or self.changed or self.removed or self.seeds_added or self.seeds_removed)


def current() -> Definition:
    return Definition(Predicate.objects.all().ontology(), tuple(_stored_seeds()))


def dump() -> str:
    return files.write(current())


def load(content: bytes, name: str, user: "User | None" = None, *, replace: bool = False) -> Summary:
    """Load a file, keeping what was done in the site. With `replace`, the file wins over that and over verdicts."""
    file = files.read(content, name)
    with State.locked() as state:
        base = msgspec.json.decode(state.loaded_ontology, type=Definition) if state.loaded_ontology else Definition()
        merged = Merge(file.definition, []) if replace else merge(base, current(), file.definition)
        summary = _store(state, merged.definition, user, replace, file.locate)
        state.loaded_ontology = msgspec.json.encode(file.definition).decode()
    summary.notes[:0] = [*file.notes, *merged.notes]
    return summary


def apply(
    definition: Definition, user: "User | None" = None, *, renamed: Mapping[str, str] = {}, replace: bool = False
) -> Summary:
    """Make this the ontology, or raise `OntologyError`.

    `renamed` maps old names to those that `definition` uses, and such a predicate keeps its beliefs. With `replace`,
    verdicts that contradict the new ontology are withdrawn.
    """
    with State.locked() as state:
        return _store(state, definition, user, replace, lambda problem: problem.message, renamed)


def preview(definition: Definition, *, renamed: Mapping[str, str] = {}, replace: bool = False) -> Summary:
    """What `apply` would do."""
    with transaction.atomic():
        summary = apply(definition, renamed=renamed, replace=replace)
        transaction.set_rollback(True)
    return summary


def _store(
    state: State,
    definition: Definition,
    user: "User | None",
    replace: bool,
    locate: Callable[[Problem], str],
    renamed: Mapping[str, str] = {},
) -> Summary:
    if problems := checks.problems(definition):
        raise OntologyError([locate(problem) for problem in problems])
    summary = Summary(definition)
    before = Catalogue.read()
    labels_before = _standing(before)
    dropped = _store_predicates(summary, renamed)
    stored, wanted = _stored_seeds(), set(definition.seeds)
    new = [seed for seed in definition.seeds if seed not in stored]
    gone = [id for seed, id in stored.items() if seed not in wanted]
    summary.seeds_added, summary.seeds_removed = len(new), len(gone)
    if not summary.altered:
        return summary

    change, after = state.change(Change.Kind.ONTOLOGY, user), Catalogue.read()
    for predicate in dropped:
        _retire(predicate, change, summary)
    for batch in bulk.batches(gone):
        Label.objects.filter(pk__in=batch).delete()
    _store_seeds(after, change, new)

    labels = _standing(after)
    tolerated = {(label.id, other) for label, other, _ in _clashes(before, labels_before)}  # Merges can leave some.
    for label, other, reason in _clashes(after, labels):
        if not label.seed and (label.id, other) not in tolerated:
            problem = _contradiction(label, other, reason)
            if not replace:
                raise OntologyError([locate(problem) + " Undo the verdict, or choose to replace it (--replace)."])
            Label.objects.filter(pk=label.id).update(withdrawn=change)
            summary.notes.append(f"{problem.message} The verdict was withdrawn.")

    ruled_before = (claim for label in labels_before for claim in reach(before.ontology, label))
    claims = {after.claim(*row) for row in map(before.columns, ruled_before) if row[0] in after.names}
    overlay(after, change, claims.union(*(reach(after.ontology, label) for label in labels)))
    return summary


def _store_predicates(summary: Summary, renamed: Mapping[str, str]) -> list[Predicate]:
    """Returns those that are no longer live. One that comes back gets its old row, and so its verdicts."""
    rows = {
        (row.name if row.removed else renamed.get(row.name, row.name), row.kind): row
        for row in Predicate.objects.order_by("-removed", "pk")
    }
    wanted = {
        (name, Predicate.Kind.RELATION.value if isinstance(each, Relation) else Predicate.Kind.CATEGORY.value): each
        for name, each in summary.definition.declarations.items()
    }
    dropped = [row for key, row in rows.items() if key not in wanted and not row.removed]
    Predicate.objects.filter(pk__in=[row.pk for row in dropped]).update(removed=True)
    summary.removed = [row.name for row in dropped]
    for position, ((name, kind), declared) in enumerate(wanted.items()):
        row = rows.get((name, kind)) or Predicate(kind=kind, removed=True)
        if row.removed:
            summary.added.append(name)
        elif row.declaration != declared:
            summary.changed.append(name)
        elif row.position == position:
            continue
        row.name, row.position, row.removed = name, position, False
        row.options = {key: value for key, value in asdict(declared).items() if key != "name"}
        row.save()
    return dropped


def _retire(predicate: Predicate, change: Change, summary: Summary) -> None:
    beliefs = Belief.objects.filter(predicate=predicate)
    listed = beliefs.current().exclude(status=Status.CANDIDATE).values_list("subject", "object", "status")
    bulk.insert(Event, EVENT_COLUMNS, [(change.pk, predicate.pk, *row, "", 0.0) for row in listed])
    Reliance.objects.filter(belief__in=beliefs).delete()
    beliefs.delete()
    Label.objects.seeds().filter(predicate=predicate).delete()
    Predicate.objects.filter(pk=predicate.pk).update(**{f"{status}_count": 0 for status in Status.values})
    summary.retracted += predicate.believed_count + predicate.approved_count
    if verdicts := Label.objects.filter(predicate=predicate, withdrawn=None).count():
        summary.notes.append(f"The verdicts on {predicate.name} ({verdicts}) are kept, and hold again if it returns.")


def _stored_seeds() -> dict[Seed, int]:
    seeds = Label.objects.standing().seeds().order_by("pk")
    return {
        Seed(*row[1:]): row[0]
        for row in seeds.values_list("pk", "predicate__name", "subject_name", "object_name", "true")
    }


def _store_seeds(catalogue: Catalogue, change: Change, seeds: list[Seed]) -> None:
    ids = concepts.found({name for seed in seeds for name in (seed.subject, seed.object) if name})
    rows = [
        Label(
            predicate_id=catalogue.ids[seed.predicate],
            subject_id=ids[seed.subject],
            object_id=ids.get(seed.object),
            seed=True,
            true=seed.true,
            subject_name=seed.subject,
            object_name=seed.object,
            batch=change,
        )
        for seed in seeds
    ]
    Label.objects.bulk_create(rows, batch_size=bulk.BATCH)


def _standing(catalogue: Catalogue) -> list[Standing]:
    """Seeds first, so that of a seed and a verdict that clash, the verdict is the one found at fault."""
    return [Standing.of(catalogue, label) for label in Label.objects.standing().order_by("-seed", "pk")]


def _clashes(catalogue: Catalogue, labels: list[Standing]) -> Iterator[tuple[Standing, int | None, str]]:
    ledger = Ledger[int](catalogue.ontology)
    for label in labels:
        for other, reason in ledger.clashes(label.claim, label.true):
            yield label, other, reason
        ledger.add(label.id, label.claim, label.true)


def _contradiction(label: Standing, other_id: int | None, reason: str) -> Problem:
    verdict, other = Label.objects.get(pk=label.id), Label.objects.get(pk=other_id) if other_id else None
    if other and other.seed:
        seed = Seed(other.predicate.name, other.subject_name, other.object_name, other.true)
        return Problem(seed, f"T{str(seed)[1:]} contradicts {verdict}: {reason}.")
    together = f" together with {other}" if other else ""
    return Problem((label.claim.predicate, ""), f"The ontology rules out {verdict}{together}: {reason}.")
