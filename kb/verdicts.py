"""Verdicts: recorded in batches, visible at once, and undone by a later entry in the log."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kb import bulk, concepts
from kb.constraints import Ledger, canonical
from kb.models import Change, Label, Predicate, State
from kb.rulings import Catalogue, Standing, overlay, reach, standing_near
from learners.errors import InputError
from learners.snapshot import Claim

if TYPE_CHECKING:
    from django.contrib.auth.models import User


class Verdict(NamedTuple):
    claim: Claim
    true: bool
    document: str = ""
    """The key of the document whose sentence was shown. The verdict follows it if the concept is split."""
    names: tuple[str, str] = ("", "")
    """The names that were shown, where they were not the concepts' best."""


class Conflict(NamedTuple):
    position: int
    """Of the verdict in its batch."""
    other: Label | None
    """The seed or verdict that it contradicts. None, which cannot be replaced, if that is itself or its own batch."""
    reason: str

    def __str__(self) -> str:
        return f"This contradicts {self.other}: {self.reason}." if self.other else f"This cannot be: {self.reason}."


class ConflictError(InputError):
    """Nothing was recorded. Offer the conflicts, and record again with `replace=True`."""

    def __init__(self, conflicts: list[Conflict]) -> None:
        super().__init__("\n".join(map(str, conflicts)))
        self.conflicts = conflicts


def record(
    verdicts: Sequence[Verdict], user: "User | None" = None, *, replace: bool = False, channel: str = ""
) -> list[Label]:
    """Record all the verdicts as one batch, or none. One that already stands is not recorded again, nor returned."""
    with State.locked() as state:
        catalogue = Catalogue.read()
        drafts = _drafts(catalogue, verdicts, channel)
        fresh, replaced = _admit(catalogue, drafts, replace)
        if not fresh:
            return []
        change = state.change(Change.Kind.VERDICTS, user)
        for label in fresh:
            label.batch = change
        Label.objects.bulk_create(fresh, batch_size=bulk.BATCH)
        for old, new in replaced.items():
            Label.objects.filter(pk=old.id).update(withdrawn=change, replaced_by=new)
        _show(catalogue, change, [*replaced, *(Standing.of(catalogue, label) for label in fresh)])
        return fresh


def undo(labels: Iterable[Label], user: "User | None" = None) -> int:
    """Withdraw verdicts, such as `change.labels.all()`, and restore what they replaced. Returns how many stood."""
    with State.locked() as state:
        catalogue = Catalogue.read()
        undone: list[Label] = []
        replaced: list[Label] = []
        for batch in bulk.batches(label.pk for label in labels):
            standing = Label.objects.standing().verdicts().filter(pk__in=batch)
            undone += standing
            replaced += Label.objects.filter(replaced_by__in=standing, predicate__removed=False)
        if not undone:
            return 0
        change = state.change(Change.Kind.UNDO, user)
        for batch in bulk.batches(label.pk for label in undone):
            Label.objects.filter(pk__in=batch).update(withdrawn=change)
        restored = _restore(catalogue, [Standing.of(catalogue, label) for label in replaced])
        _show(catalogue, change, [*restored, *(Standing.of(catalogue, label) for label in undone)])
        return len(undone)


def conflicts(verdicts: Sequence[Verdict]) -> list[Conflict]:
    """What `record` would refuse, without recording anything."""
    catalogue = Catalogue.read()
    try:
        _admit(catalogue, _drafts(catalogue, verdicts, ""), replace=False)
    except ConflictError as error:
        return error.conflicts
    return []


def _drafts(catalogue: Catalogue, verdicts: Sequence[Verdict], channel: str) -> list[Label]:
    known = concepts.by_id(id for verdict in verdicts for id in verdict.claim[1:] if id)
    relations = {relation.name for relation in catalogue.ontology.relations}
    drafts = []
    for (predicate, subject, object), true, document, names in verdicts:
        if predicate not in catalogue.ids:
            raise InputError(f"The ontology has no predicate {predicate!r}.")
        if bool(object) != (predicate in relations):
            raise InputError(
                f"{predicate} is a {'category, and takes no' if object else 'relation, and needs an'} object."
            )
        if unknown := [id for id in ([subject, object] if object else [subject]) if id not in known]:
            raise InputError(f"There is no concept with the id {unknown[0]!r}.")
        shown = Claim(predicate, known[subject].id, known[object].id if object else "")
        claim = canonical(catalogue.ontology, shown)
        drafts.append(
            Label(
                predicate_id=catalogue.ids[predicate],
                subject_id=claim.subject,
                object_id=claim.object or None,
                seed=False,
                true=true,
                subject_name=names[0] or known[subject].name,
                object_name=(names[1] or known[object].name) if object else "",
                subject_shown=shown.subject,
                object_shown=shown.object,
                document=document,
                channel=channel,
            )
        )
    return drafts


def _admit(catalogue: Catalogue, drafts: list[Label], replace: bool) -> tuple[list[Label], dict[Standing, Label]]:
    """The drafts that say something new, and the labels that they replace."""
    wanted = [Standing.of(catalogue, draft)._replace(id=0) for draft in drafts]
    near = standing_near(catalogue, (each.claim for each in wanted))
    ledger = _ledger(catalogue, near)
    said = {(each.claim, each.true) for each in near}
    agreed = {(each.claim, each.true) for each in wanted}
    fresh, replaced, refused = [], {}, []
    for position, (draft, new) in enumerate(zip(drafts, wanted, strict=True)):
        if (new.claim, new.true) in said:
            continue
        for other, reason in ledger.clashes(new.claim, new.true):
            if other is None:
                refused.append((position, 0, reason))
            elif (other.claim, other.true) in agreed:
                refused.append((position, 0, f"{reason}, given another of these verdicts"))
            elif replace:
                replaced[other] = draft
            else:
                refused.append((position, other.id, reason))
        ledger.add(new, new.claim, new.true)
        said.add((new.claim, new.true))
        fresh.append(draft)
    if refused:
        others = Label.objects.select_related("predicate", "batch__user").in_bulk({id for _, id, _ in refused})
        raise ConflictError([Conflict(position, others.get(id), reason) for position, id, reason in refused])
    return fresh, replaced


def _restore(catalogue: Catalogue, replaced: list[Standing]) -> list[Standing]:
    """Bring back those that contradict nothing said since."""
    ledger = _ledger(catalogue, standing_near(catalogue, (each.claim for each in replaced)))
    restored = []
    for label in replaced:
        if clashes := ledger.clashes(label.claim, label.true):
            Label.objects.filter(pk=label.id).update(replaced_by=clashes[0].other and clashes[0].other.id)
        else:
            Label.objects.filter(pk=label.id).update(withdrawn=None, replaced_by=None)
            ledger.add(label, label.claim, label.true)
            restored.append(label)
    return restored


def _ledger(catalogue: Catalogue, labels: list[Standing]) -> Ledger[Standing]:
    ledger: Ledger[Standing] = Ledger(catalogue.ontology)
    for label in labels:
        ledger.add(label, label.claim, label.true)
    return ledger


def _show(catalogue: Catalogue, change: Change, labels: list[Standing]) -> None:
    overlay(catalogue, change, {claim for label in labels for claim in reach(catalogue.ontology, label)})
    judged = {catalogue.ids[label.claim.predicate] for label in labels}
    Predicate.objects.filter(pk__in=judged).update(best_precision=None)
