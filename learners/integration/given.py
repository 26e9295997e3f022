"""What an iteration starts from, in the index's terms: people's labels and the last iteration's beliefs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learners.arrays import Array, distinct
from learners.corpus.index import Index
from learners.integration.claims import NO_OBJECT, Logic, claim_keys, parts
from learners.ontology import Category, Relation
from learners.outcome import Concept
from learners.snapshot import Claim, Label, Referent, Snapshot, concept_id
from learners.views.kinds import kinds


class Roster:
    """The index's concepts, and after them those that people have labelled and the corpus lacks."""

    def __init__(self, index: Index, snapshot: Snapshot) -> None:
        self.index, self.ontology = index, snapshot.ontology
        self.ids = list(index.concepts.ids)
        self.strangers: list[Concept] = []
        self.rows = dict(index.concepts.rows)
        referents = (referent for label in snapshot.labels for referent in (label.subject, label.object) if referent)
        self._terms = {term.id: term.name for term in snapshot.terms}
        self._meanings = index.concepts.meanings(sorted({referent.name for referent in referents}))
        for id_ in sorted({id_ for claim in snapshot.reported for id_ in claim[1:]} & self._terms.keys()):
            self._stranger(id_, self._terms[id_])

    def row(self, referent: Referent, category: str) -> int:
        """The concept that a person meant: the one that they saw, or else the name's sense that fits the category."""
        concepts, meanings = self.index.concepts, self._meanings.get(referent.name, [])
        known = concepts.rows.get(referent.concept)
        if len(meanings) > 1 and (seen := self._in_document(referent.document, meanings)) is not None:
            return seen
        if known is not None and (referent.document or referent.concept != concept_id(referent.name) or not meanings):
            return known
        if meanings and referent.concept not in self._terms:
            return self._fitting(meanings, self.ontology[category])
        id_ = referent.concept if referent.concept in self._terms else self._term_ids.get(referent.name)
        id_ = id_ or referent.concept or concept_id(referent.name)
        return self._stranger(id_, self._terms.get(id_, referent.name))

    def _stranger(self, id_: str, name: str) -> int:
        if id_ not in self.rows:
            self.rows[id_] = len(self.ids)
            self.ids.append(id_)
            self.strangers.append(Concept(id_, name, names=(name,)))
        return self.rows[id_]

    @cached_property
    def _term_ids(self) -> dict[str, str]:
        return {name: id_ for id_, name in reversed(self._terms.items())}

    def mentioned(self, row: int) -> bool:
        return row < len(self.index) and self.index.concepts.count[row] > 0

    def _in_document(self, key: str, meanings: list[int]) -> int | None:
        stream, mentions = self.index.stream, self.index.mentions
        if (document := stream.numbers.get(key)) is None:
            return None
        there = set(
            mentions.concept[
                slice(
                    *np.searchsorted(
                        mentions.sentence,
                        np.searchsorted(stream.document, [document, document + 1]).astype(mentions.sentence.dtype),
                    )
                )
            ].tolist()
        )
        return next((row for row in meanings if row in there), None)

    def _fitting(self, meanings: list[int], category: Category | Relation) -> int:
        if len(meanings) == 1 or isinstance(category, Relation):
            return meanings[0]
        view, count = self.index.view(kinds), self.index.concepts.count[meanings]
        fit = view.strength[meanings][:, view.named(noun.lower() for noun in category.nouns)].sum(axis=1)
        return meanings[
            int(np.argmax((np.minimum(fit, 1) + 0.1) * np.sqrt(count + 1) / np.sqrt(np.arange(1, len(meanings) + 1))))
        ]


@dataclass(frozen=True)
class Given:
    logic: Logic
    roster: Roster
    labelled: Mapping[Label, int]
    """The claim that each label is about."""
    true: Array
    """What people hold true, with all that follows from it. Like the other arrays: claims' keys, in order."""
    false: Array
    seeds: Array
    held: Array
    """What the last iteration believed, and what people hold true."""

    def __post_init__(self) -> None:
        self.roster.ids.append("")  # so that the row of no object has no id

    def keys(self, claims: Iterable[Claim]) -> Array:
        """The keys of claims, or -1 for those whose predicate or concepts are gone."""
        return _keys(self.logic, self.roster, claims)

    def claims(self, keys: Array) -> list[Claim]:
        """With a symmetric relation's lesser id first."""
        names, ids = self.logic.names, self.roster.ids
        claims = [
            Claim(names[p], ids[s], ids[o]) for p, s, o in zip(*(part.tolist() for part in parts(keys)), strict=True)
        ]
        return [
            Claim(c.predicate, c.object, c.subject) if c.predicate in self._symmetric and c.object < c.subject else c
            for c in claims
        ]

    def about(self, keys: Array, predicate: str) -> tuple[Array, Array]:
        """The subjects and objects of a predicate's claims among some keys, where the index has them."""
        _, subject, object_ = parts(keys[self.logic.of(keys, predicate)])
        known = np.maximum(subject, object_) < len(self.roster.index)
        return subject[known], object_[known]

    @cached_property
    def unmentioned(self) -> dict[str, tuple[str, ...]]:
        """By predicate, the names in its seeds that the corpus never mentions."""
        missing: dict[str, dict[str, None]] = {}
        for label, key in ((label, key) for label, key in self.labelled.items() if label.seed and label.true):
            for referent, row in zip((label.subject, label.object), map(int, parts(np.array(key))[1:]), strict=True):
                if referent and not self.roster.mentioned(row):
                    missing.setdefault(label.predicate, {})[referent.name] = None
        return {predicate: tuple(names) for predicate, names in missing.items()}

    @cached_property
    def _symmetric(self) -> set[str]:
        return {relation.name for relation in self.logic.ontology.relations if relation.symmetric}


def take_given(index: Index, snapshot: Snapshot) -> Given:
    logic, roster = Logic(snapshot.ontology), Roster(index, snapshot)

    def rows(label: Label) -> tuple[int, int]:
        predicate = snapshot.ontology[label.predicate]
        if isinstance(predicate, Relation) and label.object:
            return roster.row(label.subject, predicate.domain), roster.row(label.object, predicate.range)
        return roster.row(label.subject, predicate.name), NO_OBJECT

    table = np.array([(logic.numbers[label.predicate], *rows(label)) for label in snapshot.labels], np.int64)
    labelled = dict(zip(snapshot.labels, claim_keys(*table.reshape(-1, 3).T).tolist(), strict=True))

    def keys_of(labels: Iterable[Label]) -> Array:
        return distinct(np.array([labelled[label] for label in labels], np.int64))

    true = logic.closure(keys_of(label for label in labelled if label.true))
    false = np.setdiff1d(keys_of(label for label in labelled if not label.true), true)
    believed = _keys(logic, roster, snapshot.beliefs)
    believed = np.setdiff1d(believed[believed >= 0], false)
    seeds = logic.closure(keys_of(label for label in labelled if label.true and label.seed))
    return Given(logic, roster, labelled, true, false, seeds, logic.closure(np.append(true, believed)))


def _keys(logic: Logic, roster: Roster, claims: Iterable[Claim]) -> Array:
    rows, numbers, gone = roster.rows, logic.numbers, -2
    found = [(numbers.get(p, gone), rows.get(s, gone), rows.get(o, gone) if o else NO_OBJECT) for p, s, o in claims]
    table = np.array(found, np.int64).reshape(-1, 3)
    return np.where((table == gone).any(axis=1), -1, claim_keys(*table.T))
