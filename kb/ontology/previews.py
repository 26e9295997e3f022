"""What an edit would retract: the beliefs that break the new constraints or contradict the new seeds.

The next iteration makes the real choice. Here, as there, people's word wins, and then the surer of two beliefs.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Q

from kb import bulk, concepts
from kb.browsing import lists
from kb.constraints import Ledger, canonical
from kb.models import Belief, Predicate, Reliance
from kb.ontology import edits, updates
from kb.ontology.definition import Declaration, Seed
from learners.ontology import Category, Ontology
from learners.snapshot import Claim

CHECKED = 3000
"""A change of constraints is tried on this many of the predicate's beliefs, so that the preview comes in a second."""
SHOWN = 8


class Preview(NamedTuple):
    summary: updates.Summary
    retracted: int
    examples: list[tuple[Belief, str]]
    """Some of those, each with the reason."""
    partial: bool
    """Whether there were too many beliefs to check them all."""
    unsupported: int
    """Beliefs that leaned on a removed seed, and may fall."""

    @property
    def costly(self) -> bool:
        return bool(self.retracted or self.unsupported or self.partial or self.summary.notes)


def preview(edit: edits.Edit, *, replace: bool = False) -> Preview:
    definition = edits.edited(edit)
    summary = updates.preview(definition, renamed=edit.renamed, replace=replace)
    ontology, name = definition.ontology, edit.declaration.name
    stored = list(Predicate.objects.live())
    names = {each.pk: edit.renamed.get(each.name, each.name) for each in stored}
    seeds = _claims(edit.added)
    subjects = {id for claim in seeds for id in claim[1:] if id}
    partial = False
    if any(
        each.name == edit.was and _constraints(each.declaration) != _constraints(edit.declaration) for each in stored
    ):
        bound = Belief.objects.held().filter(predicate__in=[id for id in names if name in ontology.lineage(names[id])])
        rows = list(bound.values_list("subject", "object")[: CHECKED + 1])
        partial = len(rows) > CHECKED
        subjects.update(id for row in rows for id in row if id)
    falling = _falling(ontology, names, seeds, subjects)
    examples = [(belief, falling[belief.pk]) for belief in lists.by_id(list(falling)[:SHOWN])]
    return Preview(summary, len(falling), examples, partial, _unsupported(edit))


def _constraints(declared: Declaration) -> Declaration:
    """Without what only says how to speak of it."""
    return (
        replace(declared, name="", names=())
        if isinstance(declared, Category)
        else replace(declared, name="", phrase="")
    )


def _claims(seeds: Iterable[Seed]) -> dict[Claim, bool]:
    ids = concepts.by_name({name for seed in seeds for name in (seed.subject, seed.object) if name}) | {"": [""]}
    return {
        Claim(seed.predicate, ids[seed.subject][0], ids[seed.object][0]): seed.true
        for seed in seeds
        if len(ids[seed.subject]) == len(ids[seed.object]) == 1
    }


def _falling(ontology: Ontology, names: dict[int, str], seeds: dict[Claim, bool], subjects: set[str]) -> dict[int, str]:
    """By the ids of their rows, with the reasons."""
    ledger = Ledger[int](ontology)
    for claim, true in seeds.items():
        ledger.add(0, claim, true)
    denied = {canonical(ontology, claim) for claim, true in seeds.items() if not true}
    columns = ("ruling", "confidence", "pk", "predicate", "subject", "object")
    held = Belief.objects.held().values_list(*columns)
    rows = [row for batch in bulk.batches(subjects) for row in held.filter(subject__in=batch)]
    falling = {}
    for ruling, _, id, predicate, subject, object in sorted(rows, key=lambda row: row[:3], reverse=True):
        claim = Claim(names[predicate], subject, object or "")
        if not ruling and (clashes := ledger.clashes(claim, True)):
            falling[id] = "it becomes a counter-example" if claim in denied else clashes[0].reason
        else:
            ledger.add(id, claim, True)
    return falling


def _unsupported(edit: edits.Edit) -> int:
    claims = [claim for claim, true in _claims(edit.removed).items() if true][: bulk.BATCH // 4]
    about = Q(pk=None)
    for claim in claims:
        about |= Q(subject=claim.subject, object=claim.object or None)
    leaning = Reliance.objects.filter(about, predicate__name=edit.was).values("belief")
    return Belief.objects.current().filter(pk__in=leaning, ruling="").count() if claims else 0
