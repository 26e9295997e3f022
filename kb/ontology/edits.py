"""One change to the ontology, as a form makes it. Each is laid on the ontology as it is now, so none undoes another."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from django.contrib.auth.models import User

from kb.models import State
from kb.models.training import Decision, Dispute, Kind, Topic
from kb.ontology import checks, updates
from kb.ontology.definition import Declaration, Definition, OntologyError, Seed
from learners.errors import InputError
from learners.ontology import Category, Relation
from learners.rules.syntax import PathRule, Step, Trait, parse_rule


class Edit(NamedTuple):
    was: str
    """The predicate's name until now, or empty if it is new."""
    declaration: Declaration
    added: Collection[Seed] = ()
    removed: Collection[Seed] = ()
    """Seeds go by the predicate's new name."""

    @property
    def renamed(self) -> dict[str, str]:
        return {self.was: self.declaration.name} if self.was not in ("", self.declaration.name) else {}


def edited(edit: Edit) -> Definition:
    current, name = updates.current(), edit.declaration.name
    if name != edit.was and name in current.ontology:
        raise OntologyError([f"There is already a predicate called “{name}”."])
    declarations = current.declarations | {edit.was or name: edit.declaration}
    seeds = (seed._replace(predicate=edit.renamed.get(seed.predicate, seed.predicate)) for seed in current.seeds)
    removed = set(edit.removed)
    return Definition.of(
        (_redirected(each, {old: (new,) for old, new in edit.renamed.items()}) for each in declarations.values()),
        [*(seed for seed in seeds if seed not in removed), *edit.added],
    )


def save(edit: Edit, user: User | None, *, replace: bool = False) -> updates.Summary:
    with State.undisturbed():
        summary = updates.apply(edited(edit), user, renamed=edit.renamed, replace=replace)
        for decision in Decision.objects.exclude(predicate="") if edit.renamed else ():
            topic = _renamed_topic(decision.topic, edit.renamed)
            Decision.objects.filter(pk=decision.pk).update(key=topic.key, about=topic.text, predicate=topic.predicate)
        for dispute in Dispute.objects.all() if edit.renamed else ():
            topic = _renamed_topic(dispute.topic, edit.renamed)
            Dispute.objects.filter(pk=dispute.pk).update(key=topic.key, about=topic.text)
    return summary


def dependants(name: str) -> list[str]:
    """The relations that take this category as an argument, and cannot do without it."""
    return [each.name for each in updates.current().ontology.relations if name in (each.domain, each.range)]


@State.undisturbed()
def remove(name: str, user: User | None) -> updates.Summary:
    """Its children move up to its parents."""
    if needing := dependants(name):
        raise InputError(f"{name} is an argument of {', '.join(needing)}. Change or remove that first.")
    current = updates.current()
    if not (gone := (rest := current.declarations).pop(name, None)):
        raise InputError(f"{name} has been removed already.")
    adopted = (replace(each, parents=_swapped(each.parents, {name: gone.parents})) for each in rest.values())
    declarations = (_redirected(each, {name: ()}) for each in adopted)
    return updates.apply(Definition.of(declarations, (seed for seed in current.seeds if seed.predicate != name)), user)


@State.undisturbed()
def set_overlap(first: str, second: str, allowed: bool, user: User | None) -> None:
    """Allow or forbid that something belongs to both of two categories, or a pair to both of two relations."""
    current = updates.current()
    declarations, ontology = current.declarations, current.ontology
    if first not in ontology or second not in ontology or ontology.exclusive(first, second) != allowed:
        return
    for name, other in ((first, second), (second, first)):
        declared = declarations[name]
        if isinstance(declared, Category):
            listed = _swapped(declared.overlaps, {other: ()})
            declarations[name] = replace(declared, overlaps=(*listed, other) if allowed and name == first else listed)
        else:
            listed = _swapped(declared.excludes, {other: ()})
            declarations[name] = replace(declared, excludes=listed if allowed or name != first else (*listed, other))
    definition = Definition.of(declarations.values(), current.seeds)
    if not checks.problems(definition) and definition.ontology.exclusive(first, second) == allowed:
        raise InputError(f"That is decided by a predicate above {first} or {second}. Edit that one.")
    updates.apply(definition, user)


def _redirected(declared: Declaration, targets: Mapping[str, tuple[str, ...]]) -> Declaration:
    """With each reference to a predicate replaced by its targets."""
    changes: dict = {}
    for key, names in checks.references(declared).items():
        swapped = _swapped(names, targets)
        single = isinstance(declared, Relation) and key in ("domain", "range", "inverse")
        changes[key] = "".join(swapped) if single else swapped
    return replace(declared, **changes)


def _swapped(names: tuple[str, ...], targets: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(target for name in names for target in targets.get(name, (name,))))


def _renamed_topic(topic: Topic, renamed: Mapping[str, str]) -> Topic:
    topic = topic._replace(predicate=renamed.get(topic.predicate, topic.predicate))
    if topic.kind == Kind.OVERLAP:
        return topic._replace(first=renamed.get(topic.first, topic.first))
    return topic._replace(first=_renamed_rule(topic.first, renamed)) if topic.kind == Kind.RULE else topic


def _renamed_rule(text: str, renamed: Mapping[str, str]) -> str:
    def step(each: Step) -> Step:
        return each._replace(relation=renamed.get(each.relation, each.relation))

    def trait(each: Trait) -> Trait:
        return each._replace(step=step(each.step))

    try:
        rule = parse_rule(text)
    except ValueError:
        return text
    if isinstance(rule, PathRule):
        return str(PathRule(renamed.get(rule.relation, rule.relation), tuple(map(step, rule.steps))))
    return str(rule._replace(head=trait(rule.head), body=rule.body and trait(rule.body)))
