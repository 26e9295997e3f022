"""What `nell import` brings in beside labels: the user's vocabulary, and another system's scores."""

from django.db import models

from kb.models.predicates import Predicate
from kb.models.state import Change


class Import(models.Model):
    """One file, with what it takes to undo it. Its verdicts come in several batches, to keep transactions short."""

    change = models.OneToOneField(Change, models.PROTECT, related_name="+", help_text="Its number names the import.")
    name = models.TextField()
    batches = models.JSONField(default=list, help_text="The ids of the changes that hold its verdicts and seeds.")

    def __str__(self) -> str:
        return self.name


class Term(models.Model):
    """A concept whose id the user chose."""

    id = models.TextField(primary_key=True)
    name = models.TextField()
    synonyms = models.JSONField(default=list)
    origin = models.ForeignKey(Import, models.CASCADE, related_name="terms", help_text="The first that had it.")

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


class Score(models.Model):
    """Another system's confidence in a claim. It holds names, and ids only where they are terms'."""

    key = models.CharField(primary_key=True, max_length=32, help_text="A digest of the claim.")
    predicate = models.ForeignKey(Predicate, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    subject_name = models.TextField()
    subject_term = models.TextField()
    object_name = models.TextField()
    object_term = models.TextField()
    confidence = models.FloatField()
    origin = models.ForeignKey(Import, models.CASCADE, related_name="scores", help_text="The last that had it.")

    def __str__(self) -> str:
        return f"{self.predicate.say(self.subject_name, self.object_name)}: {self.confidence}"
