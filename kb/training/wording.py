"""Topics as statements, to which a trainer says yes or no."""

from collections.abc import Mapping, Sequence

from kb import concepts
from kb.models import Concept, Predicate
from kb.models.training import Kind, Topic
from learners.rules.syntax import NO_OBJECT, PathRule, Step, Trait, parse_rule


def say(topics: Sequence[Topic]) -> list[str]:
    if not topics:
        return []
    predicates = {predicate.name: predicate for predicate in Predicate.objects.live()}
    known = concepts.by_id(id for topic in topics if topic.kind in (Kind.CLAIM, Kind.SEED) for id in topic[2:4] if id)
    return [_say(topic, predicates, known) for topic in topics]


def say_rule(text: str, predicates: Mapping[str, Predicate]) -> str:
    """ "If X is in Z and Z is in Y, then X is in Y". A rule that cannot be read so stays as it is."""

    def fact(step: Step, start: str, end: str) -> str:
        return predicates[step.relation].say(*((end, start) if step.backward else (start, end)))

    def trait(each: Trait) -> str:
        return fact(each.step, "X", "something" if each.constant is None else each.constant or NO_OBJECT)

    try:
        rule = parse_rule(text)
        if isinstance(rule, PathRule):
            variables = ["X", *"ZWVUT"[: len(rule.steps) - 1], "Y"]
            body = [fact(step, *variables[i : i + 2]) for i, step in enumerate(rule.steps)]
            head = fact(Step(rule.relation), "X", "Y")
        else:
            head, body = trait(rule.head), [trait(rule.body)] if rule.body else []
    except (KeyError, ValueError):
        return text
    return f"If {' and '.join(body)}, then {head}" if body else text


def _say(topic: Topic, predicates: Mapping[str, Predicate], known: Mapping[str, Concept]) -> str:
    kind, name, first, second, _ = topic
    match kind:
        case Kind.PATTERN:
            return f"“{first}” is a sign of {name}"
        case Kind.RULE:
            return say_rule(first, predicates)
        case Kind.MERGE:
            return f"“{first}” and “{second}” name the same thing"
        case Kind.SENSES:
            return f"“{first}” names several things"
        case Kind.PROPOSAL:
            return first
        case Kind.OVERLAP:
            return f"{name} and {first} can overlap"
    subject, object = (str(known.get(id, id)) for id in (first, second))
    return predicates[name].say(subject, object) if name in predicates else f"{subject} {name} {object}".strip()
