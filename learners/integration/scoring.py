"""Spreading the readers' work over this process's cores, and over any workers that are idle.

A piece of it is one category, or the relations between two categories. A helper maps the same index from the store,
and has the snapshot from the iteration's `Brief`. It sends back each panel with all that its readers could cite, since
nobody knows yet which claims will be shown. Only a few pieces are on offer at a time, so an iteration that nobody
helps writes next to nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any, Generic, NamedTuple, get_args, get_type_hints
from uuid import uuid4

import numpy as np

from learners.arrays import Array
from learners.cores import across_cores
from learners.corpus.index import Index
from learners.corpus.kept import ORDERS
from learners.corpus.store import Store
from learners.integration.given import Given
from learners.integration.reading import Spread, Work, score_category, score_relations
from learners.integration.weighing import Panel, Taught
from learners.packing import pack, unpack
from learners.readers.base import Citations
from learners.sharing import Crew
from learners.snapshot import Snapshot
from learners.views.standing import standing

ON_OFFER = 2  # pieces; a helper that finishes one finds the next
PATIENCE = 1.0  # seconds; a helper that takes longer over the last piece is probably still opening the index
RESULT = ".result"

_WORKS: dict[str, Work[Any, Any]] = {work.__name__: work for work in (score_category, score_relations)}


class Brief(NamedTuple):
    """What a helper needs beside its order."""

    shards: tuple[str, ...]
    hidden: frozenset[str]
    origin: str
    """The index's."""
    snapshot: Snapshot


@dataclass(frozen=True)
class _Sent(Generic[Taught]):
    panel: Panel[Taught]
    citations: Mapping[str, Citations]


def alone(given: Given, snapshot: Snapshot) -> Spread:
    return lambda work, pieces: across_cores(partial(work, given, snapshot), pieces)


@contextmanager
def with_help(given: Given, brief: Brief, crew: Crew) -> Iterator[Spread]:
    store = given.roster.index.store
    name = write_brief(store, brief)
    try:
        yield partial(_spread, given, brief.snapshot, crew, name)
    finally:
        store.files.delete(each for each in store.files.names(ORDERS) if each.startswith(name))


def write_brief(store: Store, brief: Brief) -> str:
    _write(store, name := f"{ORDERS}{uuid4().hex}", brief)
    return name


def brief_name(order: str) -> str:
    return order.partition("-")[0]


def read_brief(store: Store, name: str) -> Brief:
    return unpack(store.files.read(name), Brief)


def fill(given: Given, snapshot: Snapshot, order: str) -> None:
    store, common, work = given.roster.index.store, _common(given.roster.index), _WORKS[order.split("-")[1]]
    panels = work(given, snapshot, unpack(store.files.read(order), get_type_hints(work)["piece"], common))
    deliver(store, order, [_to_send(panel) for panel in panels], common)


def deliver(store: Store, order: str, result: object, common: Sequence[object] = ()) -> None:
    _write(store, order + RESULT, result, common)
    if not store.files.exists(order):  # Nobody waits for it any more, and its text may have been removed.
        store.files.delete([order + RESULT])


def _spread(
    given: Given, snapshot: Snapshot, crew: Crew, brief: str, work: Work[Any, Taught], pieces: Iterable[object]
) -> list[list[Panel[Taught]]]:
    index = given.roster.index
    every: dict[str, object] = {}
    done: dict[str, list[Panel[Taught]]] = {}

    def own() -> Iterator[str]:
        for number, piece in enumerate(pieces):
            every[order := f"{brief}-{work.__name__}-{number}"] = piece
            if crew.unclaimed() < ON_OFFER:
                _write(index.store, order, piece, _common(index))
                crew.offer(order)
            else:
                yield order
        yield from crew.take_back(PATIENCE)

    def do(order: str) -> None:
        done[order] = work(given, snapshot, every[order])

    across_cores(do, own())
    (panel,) = get_args(get_type_hints(work)["return"])
    sent: Any = list[_Sent[get_args(panel)]]  # type: ignore[misc,valid-type]
    for order in every.keys() - done.keys():
        with suppress(FileNotFoundError):
            done[order] = list(map(_received, unpack(index.store.files.read(order + RESULT), sent, _common(index))))
    across_cores(do, every.keys() - done.keys())
    return [done[order] for order in every]


def _to_send(panel: Panel[Taught]) -> _Sent[Taught]:
    rows = np.arange(len(panel.lesson))
    citations = {name: reading.cite(rows) for name, reading in panel.readings.items() if reading.cite}
    return _Sent(_citing(panel, {}), citations)


def _received(sent: _Sent[Taught]) -> Panel[Taught]:
    return _citing(sent.panel, {name: partial(_of_rows, each) for name, each in sent.citations.items()})


def _citing(panel: Panel[Taught], cites: Mapping[str, Callable[[Array], Citations]]) -> Panel[Taught]:
    return replace(panel, readings={name: each._replace(cite=cites.get(name)) for name, each in panel.readings.items()})


def _of_rows(citations: Citations, rows: Array) -> Citations:
    row, place, merit, pattern = citations
    wanted = np.isin(row, rows)
    return Citations(row[wanted], place[wanted], merit[wanted], list(compress(pattern, wanted.tolist())))


def _common(index: Index) -> Sequence[object]:
    return index, index.view(standing)


def _write(store: Store, name: str, record: object, common: Sequence[object] = ()) -> None:
    with suppress(FileNotFoundError), store.files.replacing(name) as file:  # A removal may erase the draft.
        pack(record, file, common)
