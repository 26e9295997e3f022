"""The one row that says which iteration is visible, and the numbered log of visible changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

if TYPE_CHECKING:
    from django.contrib.auth.models import User


class State(models.Model):
    iteration = models.IntegerField(default=0, help_text="The published iteration.")
    sequence = models.BigIntegerField(default=0, help_text="The number of the last change.")
    last_input = models.BigIntegerField(default=0, help_text="The last change that was not an iteration.")
    last_learned = models.BigIntegerField(default=0, help_text="The last change that learning has dealt with.")
    last_proposed = models.BigIntegerField(default=0, help_text="The last change that the proposals have seen.")
    proposed_at = models.DateTimeField(null=True)
    paused = models.BooleanField(default=False)
    documents = models.BigIntegerField(default=0)
    words = models.BigIntegerField(default=0)
    loaded_ontology = models.TextField(default="", help_text="What the last file said. Any difference is site work.")

    def __str__(self) -> str:
        return f"iteration {self.iteration}"

    @classmethod
    def get(cls) -> "State":
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    @contextmanager
    def locked(cls) -> Iterator["State"]:
        """A transaction that excludes every other writer of knowledge. Keep it short, and do not nest it."""
        with cls.undisturbed() as state:
            yield state
            state.save()

    @classmethod
    @contextmanager
    def undisturbed(cls) -> Iterator["State"]:
        """The same lock, for one who reads and then calls functions that use `locked`. It saves nothing."""
        with transaction.atomic():
            yield cls.objects.select_for_update().get_or_create(pk=1)[0]

    def change(self, kind: "Change.Kind", user: "User | None" = None) -> "Change":
        """Log a change made under the lock. Learning is then due again."""
        self.sequence += 1
        self.last_input = self.sequence
        return Change.objects.create(kind=kind, user=user, sequence=self.sequence, iteration=self.iteration)


class Change(models.Model):
    """One visible step. Its number is taken under the lock, so the numbers are in commit order, without gaps."""

    class Kind(models.TextChoices):
        ITERATION = "iteration"
        VERDICTS = "verdicts"
        UNDO = "undo"
        ONTOLOGY = "ontology"
        CORPUS = "corpus"
        IMPORT = "import"

    kind = models.CharField(max_length=16, choices=Kind)
    sequence = models.BigIntegerField(null=True, unique=True, help_text="Null while an iteration is being written.")
    iteration = models.IntegerField(help_text="The iteration that it published, or during which it was made.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.sequence}: {self.kind}"
