"""Categories and relations."""

from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar

import msgspec
from django.db import models

from learners.ontology import Category, Ontology, Relation, with_article


class PredicateQuerySet(models.QuerySet["Predicate"]):
    def live(self) -> "PredicateQuerySet":
        return self.filter(removed=False)

    def ontology(self) -> Ontology:
        return Predicate.ontology_of(self.live())


class Predicate(models.Model):
    class Kind(models.TextChoices):
        CATEGORY = "category"
        RELATION = "relation"

    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=8, choices=Kind)
    position = models.IntegerField(default=0)
    options = models.JSONField(default=dict, help_text="The fields of its declaration.")
    removed = models.BooleanField(default=False, help_text="Kept for its history, and in case it returns.")
    best_precision = models.FloatField(null=True, help_text="The highest estimate since its last verdict.")

    # How many current claims have each status, so that no page has to count them.
    seed_count = models.IntegerField(default=0)
    approved_count = models.IntegerField(default=0)
    believed_count = models.IntegerField(default=0)
    candidate_count = models.IntegerField(default=0)
    rejected_count = models.IntegerField(default=0)

    objects: ClassVar = PredicateQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["name"], condition=models.Q(removed=False), name="one_name")]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def ontology_of(predicates: Iterable["Predicate"]) -> Ontology:
        declared = [predicate.declaration for predicate in predicates]
        return Ontology(
            tuple(each for each in declared if isinstance(each, Category)),
            tuple(each for each in declared if isinstance(each, Relation)),
        )

    @cached_property
    def declaration(self) -> Category | Relation:
        fields = self.options | {"name": self.name}
        return msgspec.convert(fields, Relation) if self.is_relation else msgspec.convert(fields, Category)

    @property
    def is_relation(self) -> bool:
        return self.kind == self.Kind.RELATION

    @property
    def held_count(self) -> int:
        return self.seed_count + self.approved_count + self.believed_count

    @property
    def template(self) -> str:
        """How to say a claim, with `{subject}` and `{object}` for its names."""
        if isinstance(self.declaration, Relation):
            return self.declaration.template
        return f"{{subject}} is {with_article(self.declaration.nouns[0])}"

    def say(self, subject: str, object: str = "") -> str:
        """The claim as a sentence: "Lima is the capital of Peru"."""
        return subject.join(part.replace("{object}", object) for part in self.template.split("{subject}"))
