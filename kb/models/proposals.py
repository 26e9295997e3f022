"""What NELL would add to its ontology. A trainer's answer to one is a `Decision` with the same key."""

from functools import cached_property

import msgspec
from django.db import models

from kb.models.predicates import Predicate
from kb.models.training import OnTopic
from learners.discovery import proposal


class Proposal(OnTopic):
    """Each round of proposing replaces those that nobody has answered. The others are kept, so that none returns."""

    merit = models.FloatField(help_text="The highest is offered first.")
    content = models.TextField(help_text="What was `found`, as JSON.")
    predicates = models.JSONField(help_text="The ids of the predicates that it names, which may be renamed since.")
    became = models.ForeignKey(Predicate, models.PROTECT, null=True, related_name="+", help_text="Once accepted.")

    def __str__(self) -> str:
        return self.topic.first

    @cached_property
    def found(self) -> proposal.Proposal:
        return msgspec.json.decode(self.content, type=proposal.Proposal)
