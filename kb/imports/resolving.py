"""From a file's names and ids to concepts. Names match exactly, so "ALL" is never "all"."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from kb import bulk, concepts
from kb.imports.records import Fact, Mention
from kb.models import Belief
from kb.rulings import Catalogue
from learners import outcome
from learners.errors import InputError
from learners.ontology import Relation
from learners.snapshot import Claim, Term, concept_id


class Resolver:
    """Looks up all the facts' names at once, and notes the terms and concepts that do not exist yet."""

    def __init__(self, facts: Collection[Fact], terms: Mapping[str, Term], catalogue: Catalogue) -> None:
        self._ontology, self._terms = catalogue.ontology, dict(terms)
        mentions = dict.fromkeys(side for fact in facts for side in (fact.subject, fact.object) if side)
        self._known = concepts.by_id(key for each in mentions if (key := each.id or each.name) not in terms)
        self.new_terms: dict[str, Term] = {}
        self.new_concepts: dict[str, outcome.Concept] = {}
        for name, id, own in mentions:
            if id and own and id not in terms and id not in self._known:
                self.new_terms.setdefault(id, Term(id, name or id))
        self._terms |= self.new_terms
        self._owners: dict[str, list[str]] = defaultdict(list)
        for term in self._terms.values():
            self._owners[term.name].append(term.id)
        called = set(self._owners)
        for term in self._terms.values():
            for synonym in set(term.synonyms) - called:
                self._owners[synonym].append(term.id)
        names = {self._terms[each.id].name if each.id in self._terms else each.name for each in mentions}
        self._meanings = concepts.by_name(names)

        self._categories: dict[str, set[str]] = defaultdict(set)
        doubtful = {id for name in names for ids in [self._choices(name)] if len(ids) > 1 for id in ids}
        for batch in bulk.batches(doubtful):
            held = Belief.objects.held().filter(subject__in=batch, object=None)
            for subject, predicate in held.values_list("subject", "predicate__name"):
                self._categories[subject].add(predicate)

    def claim(self, fact: Fact) -> Claim:
        declared = self._ontology[fact.predicate]
        if isinstance(declared, Relation):
            return Claim(fact.predicate, self._id(fact.subject, declared.domain), self._id(fact.object, declared.range))
        return Claim(fact.predicate, self._id(fact.subject, fact.predicate))

    def name(self, mention: Mention, id: str) -> str:
        """What a label should call the concept: the file's name for it, if it has that name."""
        if term := self._terms.get(id):
            return term.name
        if id in self.new_concepts or id in self._meanings.get(mention.name, ()):
            return mention.name
        return self._known[mention.id or mention.name].name if mention else ""

    def termed(self, mention: Mention) -> Mention:
        """The mention with its term's id, or with a name alone."""
        key = mention.id or mention.name
        if term := self._terms.get(key):
            return Mention(term.name, term.id)
        return Mention(mention.name or (self._known[key].name if key in self._known else key))

    def twin(self, id: str) -> str:
        """A concept that NELL founded under a term's name, which the next iteration will join to the term."""
        if (term := self._terms.get(id)) and len(self._owners[term.name]) == 1:
            others = [other for other in self._meanings.get(term.name, ()) if other not in self._terms]
            if len(others) == 1:
                return others[0]
        return id

    def _id(self, mention: Mention, category: str) -> str:
        name, id, _ = mention
        if id in self._terms:
            return id
        if id in self._known:
            return self._known[id].id
        if not name:
            raise InputError(f"There is no concept with the id “{id[:100]}”.")
        if not id and name in self._terms:
            return name
        # An id that is not its name's own is another sense of that name.
        choices = self._choices(name) if id in ("", concept_id(name)) else []
        if len(choices) > 1 and not id:
            fitting = [each for each in choices if category in self._categories[each]]
            if len(fitting) != 1:
                raise InputError(
                    f"“{name}” is ambiguous. Give its id in subject_id or object_id: {', '.join(choices[:5])}."
                )
            return fitting[0]
        if len(choices) == 1:
            return choices[0]
        if not id and name in self._known:
            return self._known[name].id
        id = id or concept_id(name)
        self.new_concepts.setdefault(id, outcome.Concept(id, name, names=(name,)))
        return id

    def _choices(self, name: str) -> list[str]:
        return self._owners.get(name) or self._meanings.get(name, [])
