"""Things, and the strings that name them."""

import unicodedata
from typing import ClassVar

from django.db import connection, models

LONGEST_NAME = 200


def fold(name: str) -> str:
    """A name without case or accents, for looking it up."""
    if not name.isascii():
        name = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return name.casefold()[:LONGEST_NAME]


def starts(column: str, typed: str) -> models.Q:
    """For a column of folded names. Each database answers only one of the two forms from an index."""
    start = fold(typed)
    if connection.vendor == "sqlite":
        return models.Q(**{f"{column}__gte": start, f"{column}__lt": start + "\U0010ffff"})
    return models.Q(**{f"{column}__startswith": start})


class Concept(models.Model):
    id = models.TextField(primary_key=True)
    name = models.TextField(help_text="Its best bare name.")
    sense = models.TextField(default="")
    mentions = models.IntegerField(default=0)
    digest = models.BigIntegerField(null=True, help_text="Of its names. Null once iterations have forgotten it.")

    def __str__(self) -> str:
        return f"{self.name} ({self.sense})" if self.sense else self.name


class NameQuerySet(models.QuerySet["Name"]):
    def starting_with(self, typed: str) -> "NameQuerySet":
        return self.filter(starts("folded", typed))


class Name(models.Model):
    concept = models.ForeignKey(Concept, models.DO_NOTHING, db_constraint=False, related_name="names")
    text = models.TextField()
    folded = models.CharField(max_length=LONGEST_NAME, db_index=True)

    objects: ClassVar = NameQuerySet.as_manager()

    def __str__(self) -> str:
        return self.text


class Redirect(models.Model):
    """An id that a merge absorbed."""

    id = models.TextField(primary_key=True)
    concept = models.ForeignKey(Concept, models.DO_NOTHING, db_constraint=False, related_name="redirects")

    def __str__(self) -> str:
        return f"{self.id} -> {self.concept_id}"
