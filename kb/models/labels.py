"""What people say of claims: seeds, which come with the ontology, and verdicts, which are never deleted."""

from typing import ClassVar, Self

from django.db import models
from django.db.models import Q

from kb.models.beliefs import Claiming, ClaimingQuerySet
from kb.models.state import Change
from learners import snapshot


class LabelQuerySet(ClaimingQuerySet["Label"]):
    def standing(self) -> Self:
        return self.filter(withdrawn=None, predicate__removed=False)

    def seeds(self) -> Self:
        return self.filter(seed=True)

    def verdicts(self) -> Self:
        return self.filter(seed=False)


class Label(Claiming):
    """The names and what was shown never change. The claim follows them through merges and splits."""

    seed = models.BooleanField()
    true = models.BooleanField()
    subject_name = models.TextField()
    object_name = models.TextField(default="")
    subject_shown = models.TextField(default="", help_text="The id of the concept that the trainer saw.")
    object_shown = models.TextField(default="")
    document = models.CharField(max_length=16, default="", help_text="The key of the evidence's document.")
    channel = models.CharField(max_length=16, default="", help_text="Where it was given: feedback, queue, audit...")
    batch = models.ForeignKey(Change, models.PROTECT, related_name="labels", help_text="Says who and when.")
    withdrawn = models.ForeignKey(Change, models.PROTECT, null=True, related_name="+")
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replaced")

    objects: ClassVar = LabelQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["subject", "predicate"], name="label_subject"),
            models.Index(fields=["object"], condition=Q(object__isnull=False), name="label_object"),
            models.Index(fields=["predicate", "seed"], name="label_predicate"),
            models.Index(fields=["predicate"], condition=Q(channel="audit"), name="label_audit"),
        ]

    def __str__(self) -> str:
        kind = ("seed" if self.true else "negative") if self.seed else ("approval" if self.true else "rejection")
        return f"the {kind} “{self.predicate.say(self.subject_name, self.object_name)}”"

    def for_learners(self, predicate: str) -> snapshot.Label:
        subject = snapshot.Referent(self.subject_name, self.subject_shown, self.document)
        object = snapshot.Referent(self.object_name, self.object_shown, self.document) if self.object_name else None
        return snapshot.Label(predicate, subject, object, self.true, self.seed)
