"""What the readers learned about a predicate: patterns, features and rules, with trainers' word on them."""

from typing import NamedTuple

from kb.models import Feature, Predicate, Rule
from kb.models.training import Decision, Kind, Topic
from kb.training.wording import say_rule

SHOWN = 50
PATTERN_READERS = ("patterns", "pairs")
"""Those whose features trainers can approve or ban."""


class Lesson(NamedTuple):
    text: str
    topic: Topic | None
    """What to approve or ban, if trainers can."""
    decision: Decision | None = None
    weight: float | None = None
    precision: float | None = None
    support: int | None = None


def readers(predicate: Predicate) -> list[str]:
    """Those that have something to show, patterns first."""
    found = Feature.objects.current().filter(predicate=predicate).values_list("reader", flat=True).distinct()
    return sorted(found, key=lambda reader: (reader not in PATTERN_READERS, reader))


def features(predicate: Predicate, reader: str) -> list[Lesson]:
    """The weightiest first. A pattern that someone has judged stays listed, even once the reader has dropped it."""
    rows = Feature.objects.current().filter(predicate=predicate, reader=reader).order_by("-weight")[:SHOWN]
    lessons = [Lesson(row.text, None, None, row.weight, row.precision, row.support) for row in rows]
    return _with_decisions(predicate, Kind.PATTERN, lessons) if reader in PATTERN_READERS else lessons


def rules(predicate: Predicate) -> list[Lesson]:
    rows = Rule.objects.current().filter(predicate=predicate).order_by("-confidence")[:SHOWN]
    lessons = [Lesson(row.text, None, precision=row.confidence, support=row.support) for row in rows]
    predicates = {each.name: each for each in Predicate.objects.live()}
    decided = _with_decisions(predicate, Kind.RULE, lessons)
    return [lesson._replace(text=say_rule(lesson.text, predicates)) for lesson in decided]


def _with_decisions(predicate: Predicate, kind: Kind, lessons: list[Lesson]) -> list[Lesson]:
    standing = Decision.standing().filter(predicate=predicate.name)
    decided = {each.topic.first: each for each in standing if each.topic.kind == kind}
    dropped = sorted(decided.keys() - {lesson.text for lesson in lessons})
    return [
        lesson._replace(topic=Topic(kind, predicate.name, lesson.text), decision=decided.get(lesson.text))
        for lesson in [*lessons, *(Lesson(text, None) for text in dropped)]
    ]
