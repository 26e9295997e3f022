"""One iteration: read, estimate the readers' accuracy, reason, decide jointly, and promote."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from learners import ahead
from learners.ahead import Ahead, following
from learners.arrays import Array
from learners.collection import without_collection
from learners.concepts.naming import Naming
from learners.corpus.index import Index
from learners.corpus.kept import ORDERS
from learners.corpus.store import Store
from learners.discovery.proposal import Proposal
from learners.discovery.propose import propose
from learners.indexing import copy_of_index, open_index
from learners.integration import scoring
from learners.integration.findings import findings
from learners.integration.given import Given, take_given
from learners.integration.joint import Field, infer, infer_with_rules
from learners.integration.promotion import promote, threshold
from learners.integration.reading import Spread, read_categories, read_relations, support_arguments
from learners.integration.scoring import Brief
from learners.outcome import Outcome
from learners.rules.reasoning import Reasoning, reason
from learners.sharing import Hire
from learners.snapshot import Snapshot
from learners.views.meanings import ModelUnavailable, Orders, kept_name_vectors, name_vectors

REPORTED = 0.9  # another system's surest claim is this probable


class Learner:
    """Iterates over one corpus, whose index it keeps for as long as people name the same things."""

    def __init__(
        self, store: Store, shards: Sequence[str], hidden: Collection[str] = (), hire: Hire = lambda work: None
    ) -> None:
        self.store, self._shards, self._hidden, self._hire = store, tuple(shards), frozenset(hidden), hire
        self._ahead: Ahead | None = None
        self._helped: tuple[Brief, Given] | None = None
        self._indexed: tuple[Naming, Index] | None = None
        self._model_failure = ""

    @without_collection()
    @threadpool_limits.wrap(1)  # Predicates are spread over the cores. Threads inside a sum would change its rounding.
    def iterate(self, snapshot: Snapshot, report: Callable[[str], None] = lambda step: None) -> Outcome:
        index = self.index(snapshot, report)
        feasible = self._feasible(index, snapshot, report)
        outcome = self._found_ahead(index, feasible, report)
        outcome = outcome or self._iterate(take_given(index, feasible), feasible, report)
        if feasible.without != snapshot.without:
            return replace(outcome, notes=(f"{self._model_failure}, so NELL learns without it.",))
        return outcome

    def _iterate(self, given: Given, snapshot: Snapshot, report: Callable[[str], None]) -> Outcome:
        coupled = "coupling" not in snapshot.without

        with self._spreading(given, snapshot) as spread:
            report("Reading categories")
            reads = read_categories(given, snapshot, spread)
            claims = [_reported(given, snapshot), *((read.keys, read.probability) for read in reads)]
            field = infer(given, claims, coupled=coupled)

            report("Reading relations")
            relations = read_relations(given, snapshot, spread, field.members)
        reads += relations
        claims += [(read.keys, read.probability) for read in relations]
        claims += [support_arguments(field, relations)] if coupled else []
        field = infer(given, claims, coupled=coupled)

        report("Reasoning")
        reasoning = Reasoning((), {}) if "rules" in snapshot.without else _reason(field, snapshot)
        field = infer_with_rules(field, reasoning.conclusions)

        report("Deciding")
        decision = promote(field, snapshot, reads)
        return Outcome(
            *findings(decision, reads, reasoning.conclusions, snapshot.reported),
            labelled=dict(
                zip(given.labelled, given.claims(np.array([*given.labelled.values()], np.int64)), strict=True)
            ),
            progress=decision.progress,
            features=tuple(
                feature for read in reads for reading in read.panel.readings.values() for feature in reading.features
            ),
            rules=reasoning.rules,
            unmentioned=given.unmentioned,
        )

    @contextmanager
    def looking_ahead(self, snapshot: Snapshot, outcome: Outcome) -> Iterator[None]:
        """While the block publishes this outcome, an idle worker may begin the next iteration."""
        index = self.index(snapshot)
        if index.origin and (crew := self._hire("score")):
            brief = self._brief(index, following(self._feasible(index, snapshot), outcome))
            self._ahead = Ahead(self.store, brief, crew)
        try:
            yield
        finally:
            if self._ahead and not self._ahead.begun():
                self.stop_looking_ahead()

    def stop_looking_ahead(self) -> None:
        if self._ahead:
            self._ahead.close()
            self._ahead = None

    @without_collection()
    @threadpool_limits.wrap(1)
    def propose(
        self, snapshot: Snapshot, settled: Sequence[Proposal] = (), report: Callable[[str], None] = lambda step: None
    ) -> list[Proposal]:
        index = self.index(snapshot, report)
        return propose(index, self._feasible(index, snapshot, report), settled, report)

    @without_collection()
    @threadpool_limits.wrap(1)
    def index(self, snapshot: Snapshot, report: Callable[[str], None] = lambda step: None) -> Index:
        self._helped, naming = None, Naming.of(snapshot)
        if self._indexed is None or self._indexed[0] != naming:
            self._indexed = None
            crew = None if "names" in snapshot.without else self._hire("embed")
            orders = Orders(self.store, crew) if crew else None
            foresee = partial(self._order, orders) if orders else None
            index = open_index(self.store, self._shards, self._hidden, naming, foresee, report)
            if orders:
                orders.finish(report)
            self._indexed = naming, index
        return self._indexed[1]

    @without_collection()
    @threadpool_limits.wrap(1)
    def help(self, brief: Brief, order: str) -> None:
        """Fill an order of another worker's iteration. What it needs may be gone: then a FileNotFoundError."""
        if self._helped is None or self._helped[0] is not brief:
            self._helped, naming = None, Naming.of(brief.snapshot)
            if self._indexed is None or (self._indexed[0], self._indexed[1].origin) != (naming, brief.origin):
                self._indexed = None
                self._indexed = naming, copy_of_index(self.store, self._shards, self._hidden, naming, brief.origin)
            index = self._indexed[1]
            if "names" not in brief.snapshot.without and name_vectors not in index.views:
                index.views[name_vectors] = kept_name_vectors(index)
            self._helped = brief, take_given(index, brief.snapshot)
        given = self._helped[1]
        if order == scoring.brief_name(order):
            ahead.fill(self.store, order, partial(self._iterate, given, brief.snapshot))
        else:
            scoring.fill(given, brief.snapshot, order)

    def mentions(self, snapshot: Snapshot) -> dict[str, int]:
        """How often the corpus mentions each term that it mentions at all, by id."""
        concepts = self.index(snapshot).concepts
        rows = ((term.id, concepts.rows.get(term.id)) for term in snapshot.terms)
        return {id_: int(concepts.count[row]) for id_, row in rows if row is not None and concepts.count[row]}

    def _order(self, orders: Orders, names: pl.Series) -> None:
        try:
            if not self._model_failure:
                orders.place(names)
        except ModelUnavailable as error:
            self._model_failure = str(error)

    def _found_ahead(self, index: Index, snapshot: Snapshot, report: Callable[[str], None]) -> Outcome | None:
        if self._ahead:
            report("Reading on another worker")
        outcome = self._ahead.outcome(self._brief(index, snapshot)) if self._ahead else None
        self.stop_looking_ahead()
        self.store.files.delete(self.store.files.names(ORDERS))  # An iteration that was killed may have left some.
        return outcome

    def _brief(self, index: Index, snapshot: Snapshot) -> Brief:
        return Brief(self._shards, self._hidden, index.origin, snapshot)

    def _spreading(self, given: Given, snapshot: Snapshot) -> AbstractContextManager[Spread]:
        """Others can help only with an index that the store keeps. Any other is small."""
        if given.roster.index.origin and (crew := self._hire("score")):
            return scoring.with_help(given, self._brief(given.roster.index, snapshot), crew)
        return nullcontext(scoring.alone(given, snapshot))

    def _feasible(
        self, index: Index, snapshot: Snapshot, report: Callable[[str], None] = lambda step: None
    ) -> Snapshot:
        """Without the embedding model, if that cannot be had."""
        if "names" not in snapshot.without and not self._model_failure:
            report("Embedding names")
            try:
                index.view(name_vectors)
            except ModelUnavailable as error:
                self._model_failure = str(error)
        return replace(snapshot, without=snapshot.without | {"names"}) if self._model_failure else snapshot


def _reported(given: Given, snapshot: Snapshot) -> tuple[Array, Array]:
    """Another system's claims, as one more reader's."""
    keys = given.keys(snapshot.reported)
    return keys[keys >= 0], REPORTED * np.array([*snapshot.reported.values()])[keys >= 0]


def _reason(field: Field, snapshot: Snapshot) -> Reasoning:
    """Rules see only what was read or labelled, so none counts its own conclusions as support."""
    given, likely = field.given, field.probability >= threshold(snapshot)
    premises = dict(zip(given.claims(field.keys[likely]), field.probability[likely].tolist(), strict=True))
    concepts = given.roster.index.concepts
    named = {concept for claim in premises for concept in claim[1:] if claim.object and concept in concepts.rows}
    names = {concept: concepts.name[concepts.rows[concept]] for concept in sorted(named)}
    return reason(snapshot.ontology, premises, snapshot.rules, denied=given.claims(given.false), names=names)
