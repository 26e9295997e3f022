"""Runs of learning, and what each iteration found beside its beliefs."""

from collections.abc import Iterable
from typing import ClassVar, Self, TypeVar

from django.db import models
from django.db.models import Q, Subquery
from django.utils import timezone

from kb.models.predicates import Predicate
from kb.models.state import State


class Run(models.Model):
    """Iterations until beliefs settle, or a set number of them. At most one run is open."""

    class Status(models.TextChoices):
        OPEN = "open"
        SETTLED = "settled"
        FINISHED = "finished", "Reached its number of iterations"
        CANCELLED = "cancelled"
        FAILED = "failed"

    status = models.CharField(max_length=9, choices=Status, default=Status.OPEN)
    wanted = models.IntegerField(null=True, help_text="A set number of iterations.")
    without = models.JSONField(default=list)
    error = models.TextField(default="")
    started = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["status"], condition=Q(status="open"), name="one_open_run")]

    def __str__(self) -> str:
        return f"run {self.pk}: {self.status}"

    def has_options(self, wanted: int | None, without: Iterable[str]) -> bool:
        return self.wanted == wanted and set(self.without) == set(without)


class Iteration(models.Model):
    """A row appears when its iteration is published."""

    number = models.IntegerField(primary_key=True)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="iterations")
    started = models.DateTimeField()
    finished = models.DateTimeField(default=timezone.now)
    words = models.BigIntegerField(default=0, help_text="Of the corpus that it read.")
    believed = models.IntegerField()
    candidates = models.IntegerField()
    promoted = models.IntegerField()
    demoted = models.IntegerField()
    precision = models.FloatField(null=True, help_text="Estimated, over all its beliefs.")
    unmentioned = models.JSONField(default=dict, help_text="By predicate, the seeds that the corpus never mentions.")
    notes = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"iteration {self.number}"


Row = TypeVar("Row", bound="OfIteration")


class OfIterationQuerySet(models.QuerySet[Row]):
    def current(self) -> Self:
        return self.filter(iteration=Subquery(State.objects.filter(pk=1).values("iteration")))


class OfIteration(models.Model):
    iteration = models.ForeignKey(Iteration, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    predicate = models.ForeignKey(Predicate, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")

    class Meta:
        abstract = True


class Progress(OfIteration):
    """Kept for past iterations too, for charts."""

    stage = models.CharField(max_length=12)
    believed = models.IntegerField()
    precision = models.FloatField(null=True)
    errors = models.JSONField(help_text="Each reader's estimated error rate, or null.")

    objects: ClassVar = OfIterationQuerySet["Progress"].as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["iteration"], name="progress_iteration"),
            models.Index(fields=["predicate", "iteration"], name="progress_predicate"),
        ]

    def __str__(self) -> str:
        return f"{self.predicate}: {self.stage}"


class Feature(OfIteration):
    """A pattern, a defining word or a piece of spelling. Only the current iteration's are kept."""

    reader = models.CharField(max_length=40)
    text = models.TextField()
    weight = models.FloatField()
    precision = models.FloatField(null=True)
    support = models.IntegerField()

    objects: ClassVar = OfIterationQuerySet["Feature"].as_manager()

    class Meta:
        indexes = [models.Index(fields=["iteration", "predicate", "reader", "-weight"], name="feature_weightiest")]

    def __str__(self) -> str:
        return self.text


class Rule(OfIteration):
    """Only the current iteration's are kept."""

    text = models.TextField()
    confidence = models.FloatField()
    support = models.IntegerField()

    objects: ClassVar = OfIterationQuerySet["Rule"].as_manager()

    class Meta:
        indexes = [models.Index(fields=["iteration", "predicate", "-confidence"], name="rule_surest")]

    def __str__(self) -> str:
        return self.text
