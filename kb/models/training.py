"""What trainers are asked, who has which question, and what they decide beside their verdicts on claims."""

from enum import StrEnum
from functools import cached_property
from hashlib import blake2b
from typing import ClassVar, NamedTuple, Self

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from kb.models.state import Change
from learners.snapshot import Claim


class Kind(StrEnum):
    """Each is a question that takes yes or no."""

    CLAIM = "claim"
    """Is it true? `first` and `second` are the ids of its concepts."""
    SEED = "seed"
    """Is this claim, which was given as a seed, true?"""
    PATTERN = "pattern"
    """Does the pattern `first` mark members of the predicate?"""
    RULE = "rule"
    """Does the rule `first` hold?"""
    MERGE = "merge"
    """Do the names `first` and `second` mean one thing?"""
    SENSES = "senses"
    """Does the name `first` have several senses?"""
    OVERLAP = "overlap"
    """May something belong both to the predicate and to the predicate `first`?"""
    PROPOSAL = "proposal"
    """Shall the ontology get what NELL proposes? `first` says what that is."""


class Topic(NamedTuple):
    """Anything that a trainer can be asked about."""

    kind: Kind
    predicate: str
    first: str
    second: str = ""
    concepts: tuple[str, str] = ("", "")
    """For a merge, the concepts that the two names meant, where known."""

    @classmethod
    def of(cls, claim: Claim, kind: Kind = Kind.CLAIM) -> "Topic":
        return cls(kind, *claim)

    @property
    def claim(self) -> Claim:
        return Claim(self.predicate, self.first, self.second)

    @property
    def key(self) -> str:
        parts = [self.predicate, self.first, self.second]
        either_way = self.kind in (Kind.MERGE, Kind.OVERLAP)
        spelled = msgspec.json.encode([self.kind, sorted(parts) if either_way else parts])
        return blake2b(spelled, digest_size=8).hexdigest()

    @property
    def text(self) -> str:
        return msgspec.json.encode(self).decode()


class OnTopic(models.Model):
    key = models.CharField(max_length=16, db_index=True)
    about = models.TextField(help_text="Its `topic`, as JSON.")

    objects: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

    @cached_property
    def topic(self) -> Topic:
        return msgspec.json.decode(self.about, type=Topic)


class Decision(OnTopic):
    """A trainer's answer on anything but a claim. Like a verdict, it is withdrawn and never deleted."""

    predicate = models.CharField(max_length=100, db_index=True, help_text="The topic's, to find them by.")
    true = models.BooleanField()
    batch = models.ForeignKey(Change, models.PROTECT, related_name="decisions")
    withdrawn = models.ForeignKey(Change, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.about}: {self.true}"

    @classmethod
    def standing(cls) -> "models.QuerySet[Decision]":
        return cls.objects.filter(withdrawn=None)


class Dispute(OnTopic):
    """An answer that contradicts someone else's. It has no effect unless an admin upholds it."""

    true = models.BooleanField()
    document = models.CharField(max_length=16, default="")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.about}: {self.true}"


class Question(OnTopic):
    """Each iteration replaces them all, so that no page has to rank or sample the beliefs."""

    class Lane(models.TextChoices):
        QUEUE = "queue"
        AUDIT = "audit"
        BLOCKED = "blocked"

    lane = models.CharField(max_length=7, choices=Lane)
    predicate = models.CharField(max_length=100)
    worth = models.FloatField(help_text="The highest is asked first.")
    reason = models.TextField(help_text="Why it is asked.")
    cited = models.TextField(help_text="Its `examples`, as JSON.")
    closed = models.BooleanField(default=False, help_text="Found to be answered.")

    class Meta:
        indexes = [models.Index(fields=["lane", "-worth", "id"], condition=Q(closed=False), name="question_next")]

    def __str__(self) -> str:
        return self.about

    @property
    def examples(self) -> list[Claim]:
        """The claims that the answer bears on."""
        return msgspec.json.decode(self.cited, type=list[Claim])


class Turn(OnTopic):
    """For a while, a question is one trainer's alone or, if they skipped it, anyone's but theirs."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    skipped = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], condition=Q(skipped=False), name="one_trainer")]

    def __str__(self) -> str:
        return self.about
