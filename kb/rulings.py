"""People's labels, laid over the learned state. Everything here runs under `State.locked()`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import F, Q

from kb import bulk
from kb.constraints import canonical, implied
from kb.models import Belief, Change, Concept, Event, Label, Predicate, Status
from kb.models.concepts import fold
from learners.ontology import Ontology
from learners.snapshot import Claim

BELIEF_COLUMNS = (
    "predicate_id subject_id object_id since learned ruling probability promoted digest explanation "
    "subject_folded object_folded"
)
EVENT_COLUMNS = "change_id predicate_id subject_id object_id before after confidence"


class Catalogue(NamedTuple):
    """The ontology, with the row id of each predicate."""

    ontology: Ontology
    ids: dict[str, int]
    names: dict[int, str]

    @classmethod
    def read(cls) -> "Catalogue":
        predicates = list(Predicate.objects.live())
        ids = {predicate.name: predicate.pk for predicate in predicates}
        return cls(Predicate.ontology_of(predicates), ids, {id: name for name, id in ids.items()})

    def claim(self, predicate: int, subject: str, object: str | None) -> Claim:
        return Claim(self.names[predicate], subject, object or "")

    def columns(self, claim: Claim) -> tuple[int, str, str | None]:
        return self.ids[claim.predicate], claim.subject, claim.object or None


class Standing(NamedTuple):
    """A label that is in force."""

    id: int
    claim: Claim
    true: bool
    seed: bool

    @classmethod
    def of(cls, catalogue: Catalogue, label: Label) -> "Standing":
        claim = catalogue.claim(label.predicate_id, label.subject_id, label.object_id)
        return cls(label.pk, claim, label.true, label.seed)


def standing_near(catalogue: Catalogue, claims: Iterable[Claim]) -> list[Standing]:
    """The labels in force that share a concept with one of the claims, oldest first."""
    found: dict[int, Standing] = {}
    for batch in bulk.batches({id for claim in claims for id in claim[1:] if id}):
        labels = Label.objects.filter(Q(subject__in=batch) | Q(object__in=batch))
        rows = labels.values_list("id", "predicate", "subject", "object", "true", "seed", "withdrawn")
        for id, predicate, subject, object, true, seed, withdrawn in rows:
            if withdrawn is None and predicate in catalogue.names:
                found[id] = Standing(id, catalogue.claim(predicate, subject, object), true, seed)
    return sorted(found.values())


def reach(ontology: Ontology, label: Standing) -> set[Claim]:
    """The claims on which a label rules. What a seed implies is left for iterations to believe."""
    claims = implied(ontology, label.claim) if label.true and not label.seed else {label.claim}
    return {canonical(ontology, claim) for claim in claims}


def overlay(catalogue: Catalogue, change: Change, claims: Collection[Claim]) -> None:
    """Bring these claims' rulings into line with the labels in force, with their history and counts."""
    rulings = _rulings(catalogue.ontology, standing_near(catalogue, claims))
    rows = _current_rows(catalogue, claims)
    created, events = [], []
    updated: dict[str, list[int]] = defaultdict(list)
    tally: Counter[tuple[int, str]] = Counter()
    for claim in sorted(claims):
        ruling, columns = rulings.get(claim, ""), catalogue.columns(claim)
        id, old_ruling, learned, probability = rows.get(claim, (0, "", "", 0.0))
        if ruling == old_ruling:
            continue
        if id:
            updated[ruling].append(id)
        else:
            created.append((*columns, change.iteration, "", ruling, 0.0, None, 0, ""))
        before, after = old_ruling or learned, ruling or learned
        events.append((change.pk, *columns, before, after, confidence(ruling, probability)))
        tally[columns[0], before] -= 1
        tally[columns[0], after] += 1

    bulk.insert(Belief, BELIEF_COLUMNS, with_names(created))
    for ruling, ids in updated.items():
        for batch in bulk.batches(ids):
            Belief.objects.filter(id__in=batch).update(ruling=ruling)
            if not ruling:
                Belief.objects.filter(id__in=batch, learned="").delete()
    bulk.insert(Event, EVENT_COLUMNS, events)
    count(tally)


def with_names(rows: Sequence[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Add the last two of `BELIEF_COLUMNS`."""
    names: dict[str, str] = {}
    for ids in bulk.batches({id for row in rows for id in row[1:3] if id}):
        names.update(Concept.objects.filter(id__in=ids).values_list("id", "name"))
    return [(*row, fold(names.get(row[1], "")), fold(names.get(row[2], ""))) for row in rows]


def confidence(ruling: str, probability: float) -> float:
    return float(ruling != Status.REJECTED) if ruling else probability


def count(tally: Counter[tuple[int, str]]) -> None:
    """Add to the stored counts, by predicate and status."""
    updates: dict[int, dict[str, object]] = defaultdict(dict)
    for (predicate, status), more in tally.items():
        if status and more:
            updates[predicate][f"{status}_count"] = F(f"{status}_count") + more
    for predicate, fields in updates.items():
        Predicate.objects.filter(pk=predicate).update(**fields)


def _rulings(ontology: Ontology, labels: list[Standing]) -> dict[Claim, str]:
    """A label on the claim itself beats an implication. Where a merge has joined two that differ, the later wins."""
    rulings = {claim: Status.APPROVED.value for label in labels for claim in reach(ontology, label)}
    for label in labels:
        claim = canonical(ontology, label.claim)
        if not label.true:
            rulings[claim] = Status.REJECTED.value
        elif label.seed or rulings[claim] == Status.SEED:
            rulings[claim] = Status.SEED.value
        else:
            rulings[claim] = Status.APPROVED.value
    return rulings


def _current_rows(catalogue: Catalogue, claims: Collection[Claim]) -> dict[Claim, tuple[int, str, str, float]]:
    rows = {}
    for batch in bulk.batches({claim.subject for claim in claims}):
        beliefs = Belief.objects.current().filter(subject__in=batch)
        for row in beliefs.values_list("predicate", "subject", "object", "id", "ruling", "learned", "probability"):
            rows[catalogue.claim(*row[:3])] = row[3:]
    return rows
