"""Everything that the next iteration depends on, read from the database."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from kb.imports import vocabulary
from kb.models import Belief, Document, Iteration, Label, Predicate, Shard, State
from kb.rulings import Catalogue
from kb.training import decisions
from learners import snapshot
from learners.collection import without_collection


class Inputs(NamedTuple):
    snapshot: snapshot.Snapshot
    shards: tuple[str, ...]
    hidden: frozenset[str]
    label_rows: dict[snapshot.Label, dict[int, snapshot.Claim]]
    """The rows that say each label, by id, with the claim that each is about now."""
    catalogue: Catalogue
    sequence: int
    """It holds every change up to this one."""
    taken: datetime
    words: int


@without_collection()
def take(without: Collection[str] = ()) -> Inputs:
    """Takes no lock. A change made meanwhile may be seen in part, but it also makes another iteration due."""
    taken, state, catalogue = timezone.now(), State.get(), Catalogue.read()
    read = Iteration.objects.filter(pk=state.iteration).values_list("words", flat=True).first() or 0
    label_rows: dict[snapshot.Label, dict[int, snapshot.Claim]] = defaultdict(dict)
    for label in vocabulary.unless_dormant(Label.objects.filter(withdrawn=None, predicate__in=catalogue.names)):
        claim = catalogue.claim(label.predicate_id, label.subject_id, label.object_id)
        label_rows[label.for_learners(claim.predicate)][label.pk] = claim
    # A row with no explanation is a label that no iteration has seen yet.
    held = Belief.objects.held().filter(predicate__in=catalogue.names).exclude(explanation="")
    beliefs = {
        catalogue.claim(predicate, subject, object): round(confidence, 2)
        for predicate, subject, object, confidence in held.values_list("predicate", "subject", "object", "confidence")
    }
    best = Predicate.objects.filter(pk__in=catalogue.names).values_list("name", "best_precision")
    terms, reported = vocabulary.for_learners(catalogue)
    inputs = Inputs(
        snapshot.Snapshot(
            ontology=catalogue.ontology,
            labels=tuple(
                sorted(label_rows, key=lambda label: label._replace(object=label.object or snapshot.Referent("")))
            ),
            beliefs=dict(sorted(beliefs.items())),
            new_text=max(state.words - read, 0) / max(state.words, 1),
            terms=terms,
            reported=reported,
            best_precision={name: precision for name, precision in best if precision is not None},
            without=frozenset(without),
            threshold=settings.NELL_THRESHOLD,
        ),
        shards=tuple(Shard.objects.order_by("name").values_list("name", flat=True)),
        hidden=frozenset(Document.objects.filter(hidden=True).values_list("key", flat=True)),
        label_rows=dict(label_rows),
        catalogue=catalogue,
        sequence=state.sequence,
        taken=taken,
        words=state.words,
    )
    return inputs._replace(snapshot=decisions.added_to(inputs.snapshot))
