"""Claims with their standing, reasons and history.

A row holds from iteration `since` until iteration `until`. An iteration writes its rows beside the visible ones, moves
`State.iteration`, and deletes those that it replaced. What people say is the `ruling`, which wins over `learned`.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar, NamedTuple, Self, TypeVar

import msgspec
from django.db import models
from django.db.models import Case, F, Q, Subquery, When

from kb.models.concepts import Concept
from kb.models.predicates import Predicate
from kb.models.state import Change, State
from learners.outcome import Evidence, Inference, Obstacle
from learners.snapshot import Claim


class Status(models.TextChoices):
    SEED = "seed"
    APPROVED = "approved"
    BELIEVED = "believed"
    CANDIDATE = "candidate"
    REJECTED = "rejected"


HELD = ("seed", "approved", "believed")
"""The statuses of what NELL takes to be true."""


class Reasons(NamedTuple):
    """The part of a `Finding` that explains it."""

    scores: Mapping[str, float] = {}
    evidence: tuple[Evidence, ...] = ()
    inference: Inference | None = None
    obstacle: Obstacle | None = None
    rival: Claim | None = None
    leans_on: tuple[Claim, ...] = ()

    @classmethod
    def read(cls, explanation: str) -> "Reasons":
        return msgspec.json.decode(explanation, type=cls) if explanation else cls()


class Grounds(msgspec.Struct, array_like=True, gc=False):
    """The start of `Reasons`, for exports, whose time goes on making objects. It makes only those asked for."""

    scores: dict[str, float] = {}
    evidence: tuple[msgspec.Raw, ...] = ()
    inference: Inference | None = None

    @classmethod
    def read(cls, explanation: str) -> "Grounds":
        return _GROUNDS.decode(explanation) if explanation else cls()

    def cited(self, most: int | None) -> list[Evidence]:
        return list(map(_EVIDENCE.decode, self.evidence[:most]))


_GROUNDS, _EVIDENCE = msgspec.json.Decoder(Grounds), msgspec.json.Decoder(Evidence)


class Claiming(models.Model):
    """A row about a claim. Rows come by the hundred thousand, so the keys get only the indexes that queries use."""

    predicate = models.ForeignKey(Predicate, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    subject = models.ForeignKey(Concept, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    object = models.ForeignKey(
        Concept, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+", null=True
    )

    objects: ClassVar = models.Manager()  # mypy's Django plugin waits for ever on a model that has none.

    class Meta:
        abstract = True

    @property
    def claim(self) -> Claim:
        return Claim(self.predicate.name, self.subject_id, self.object_id or "")

    @property
    def sentence(self) -> str:
        return self.predicate.say(self.subject.name, self.object.name if self.object else "")


Row = TypeVar("Row", bound=Claiming)


class ClaimingQuerySet(models.QuerySet[Row]):
    def of(self, claim: Claim) -> Self:
        return self.filter(
            predicate__name=claim.predicate,
            predicate__removed=False,
            subject=claim.subject,
            object=claim.object or None,
        )

    def named(self) -> Self:
        """Fetch what `sentence` needs in the same query."""
        return self.select_related("predicate", "subject", "object")


class BeliefQuerySet(ClaimingQuerySet["Belief"]):
    def current(self) -> Self:
        """One row a claim. The pointer is read in the same statement, so no query sees half an iteration."""
        published = Subquery(State.objects.filter(pk=1).values("iteration"))
        return self.filter(Q(until=None) | Q(until__gt=published), since__lte=published)

    def held(self) -> Self:
        """Seeds, approved and believed."""
        return self.current().filter(held=True)

    def best_first(self) -> Self:
        """The order of the indexes: fast for one predicate, with `held()` or with one status."""
        return self.order_by("-confidence", "id")

    def lately(self) -> Self:
        """What NELL believes by its own reading, the most recently promoted first."""
        return self.current().filter(promoted__isnull=False, ruling="").order_by("-promoted", "-probability")


def _by_name(side: str, condition: Q | None = None) -> models.Index:
    """It holds all that a list asks of a row, so matches are sorted without reading one.

    The operator class lets PostgreSQL look up how a name starts, whatever the database's collation.
    """
    fields = ["predicate", f"{side}_folded", "status", "held", "confidence", "promoted", "since", "until", "id"]
    classes = ["text_pattern_ops" if field.endswith("_folded") else "" for field in fields]
    return models.Index(fields=fields, opclasses=classes, condition=condition, name=f"belief_{side}_name")


class Belief(Claiming):
    """Always start from `Belief.objects.current()`. A row's id does not last: refer to a belief by its `claim`."""

    since = models.IntegerField()
    until = models.IntegerField(null=True)
    learned = models.CharField(max_length=9, default="", help_text="Believed, candidate or empty; frozen by a ruling.")
    ruling = models.CharField(max_length=9, default="", help_text="Seed, approved, rejected or empty.")
    probability = models.FloatField(default=0, help_text="What learning made of it.")
    promoted = models.IntegerField(null=True, help_text="The iteration since which it has been believed.")
    explanation = models.TextField(default="", help_text="Its `reasons`, as JSON.")
    digest = models.BigIntegerField(default=0, help_text="Of the reasons whose change is worth a new row.")
    subject_folded = models.TextField(db_default="", help_text="Its best name, folded, for the filter on a list.")
    object_folded = models.TextField(db_default="")

    status = models.GeneratedField(
        expression=Case(When(ruling="", then=F("learned")), default=F("ruling")),
        output_field=models.CharField(max_length=9, choices=Status),
        db_persist=True,
    )
    held = models.GeneratedField(
        expression=Q(ruling="seed") | Q(ruling="approved") | Q(ruling="", learned="believed"),
        output_field=models.BooleanField(),
        db_persist=True,
    )
    confidence = models.GeneratedField(
        expression=Case(When(ruling="", then=F("probability")), When(ruling="rejected", then=0.0), default=1.0),
        output_field=models.FloatField(),
        db_persist=True,
    )

    objects: ClassVar = BeliefQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["subject", "predicate", "object"], name="belief_claim"),
            models.Index(
                fields=["object", "-confidence", "id"], condition=Q(object__isnull=False), name="belief_object"
            ),
            models.Index(fields=["predicate", "status", "-confidence", "id"], name="belief_status"),
            models.Index(fields=["predicate", "-confidence", "id"], condition=Q(held=True), name="belief_held"),
            models.Index(fields=["-promoted", "-probability"], condition=Q(promoted__isnull=False), name="belief_new"),
            models.Index(
                fields=["predicate", "-promoted", "id"], condition=Q(promoted__isnull=False), name="belief_newest"
            ),
            models.Index(fields=["until"], condition=Q(until__isnull=False), name="belief_replaced"),
            _by_name("subject"),
            _by_name("object", Q(object__isnull=False)),
        ]

    def __str__(self) -> str:
        return self.sentence

    @cached_property
    def reasons(self) -> Reasons:
        return Reasons.read(self.explanation)


class Reliance(Claiming):
    """A believed row leans on this claim, or follows from it. It serves to trace a drift forwards."""

    belief = models.ForeignKey(Belief, models.DO_NOTHING, db_constraint=False, related_name="reliances")

    objects: ClassVar = ClaimingQuerySet["Reliance"].as_manager()

    class Meta:
        indexes = [models.Index(fields=["subject", "predicate"], name="reliance_claim")]

    def __str__(self) -> str:
        return self.sentence


class EventQuerySet(ClaimingQuerySet["Event"]):
    def visible(self) -> Self:
        return self.filter(change__sequence__isnull=False)


class Event(Claiming):
    """A claim's standing, confidence or name changed. Candidates that come and go leave no events."""

    change = models.ForeignKey(Change, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="events")
    before = models.CharField(max_length=9, help_text="Its status until then, or empty.")
    after = models.CharField(max_length=9, help_text="Its status from then, or empty.")
    confidence = models.FloatField()

    objects: ClassVar = EventQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["change", "id"], name="event_change"),
            models.Index(fields=["subject", "predicate"], name="event_claim"),
        ]

    def __str__(self) -> str:
        return f"{self.sentence}: {self.after}"
