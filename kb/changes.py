"""The change feed, from which a client keeps an exact mirror of what NELL holds.

A feed begins by listing the beliefs as they are, and goes on with the events since it began. Whatever changed during
the listing is among those events, so the mirror comes right. If the events can no longer bring a cursor up to date,
the feed begins again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple
from zlib import crc32

from django.db.models import Max

from kb import paging
from kb.consistency import frozen
from kb.exports.records import COLUMNS, Row
from kb.learning.housekeeping import DETAILED_ITERATIONS
from kb.models import HELD, Belief, Change, Event, Predicate, State

CLAIM_ORDER = ("subject_id", "predicate_id", "object_id")
"""It outlasts iterations, as a row's id and confidence do not."""
CHANGES_AT_ONCE = 200
"""Each costs a query, and a trainer makes one with every key."""
_EVENT_COLUMNS = tuple("after" if column == "status" else column for column in COLUMNS)


@dataclass(slots=True)
class Update(Row):
    """`put` adds or replaces the belief with this predicate and these ids. `retract` removes it, if it is there."""

    action: Literal["put", "retract"]
    sequence: int


class Position(NamedTuple):
    sequence: int
    """All changes up to this one have been told."""
    event: int
    """So have the events of the next change, up to this one."""
    listed: paging.Key | None
    """While the listing lasts, its last claim."""
    predicates: int
    """The last predicate that there was."""
    history: int
    """A digest of what no event tells: the names of those predicates, and whether a backup has replaced the past."""


class Feed(NamedTuple):
    updates: list[Update]
    position: Position
    reset: bool
    """The client is to empty its mirror first."""
    more: bool


def since(position: Position | None, size: int) -> Feed:
    with frozen() as state:
        if position is None or not _continues(position, state):
            return _listing(state.sequence, None, size)
        return _listing(position.sequence, position.listed, size) if position.listed else _events(position, state, size)


def now() -> Position:
    """For a client that wants only what happens from here on."""
    with frozen() as state:
        return _position(state.sequence)


def _listing(sequence: int, key: paging.Key | None, size: int) -> Feed:
    rows, last = paging.after(Belief.objects.held(), CLAIM_ORDER, key, size, COLUMNS)
    more = last is not None or sequence < State.get().sequence
    return Feed([_update(row, sequence) for row in rows], _position(sequence, listed=last), key is None, more)


def _events(position: Position, state: State, size: int) -> Feed:
    updates: list[Update] = []
    sequence, event = position.sequence, position.event
    changes = Change.objects.filter(sequence__gt=sequence).order_by("sequence").values_list("pk", "sequence")
    for change, number in changes[:CHANGES_AT_ONCE]:
        events = Event.objects.filter(change=change)
        rows, last = paging.after(events, ["id"], (event,), size - len(updates), _EVENT_COLUMNS)
        updates += [_update(row, number or 0) for row in rows]
        if last:
            event = int(last[0] or 0)
            break
        sequence, event = number or 0, 0
        if len(updates) == size:
            break
    return Feed(updates, _position(sequence, event), False, sequence < state.sequence)


def _update(row: Sequence[Any], sequence: int) -> Update:
    held = row[COLUMNS.index("status")] in HELD
    return Update(*row, action="put" if held else "retract", sequence=sequence)  # type: ignore[misc]


def _position(sequence: int, event: int = 0, listed: paging.Key | None = None) -> Position:
    last = Predicate.objects.aggregate(id=Max("pk", default=0))["id"]
    return Position(sequence, event, listed, last, _history(sequence, last))


def _history(sequence: int, last_predicate: int) -> int:
    names = Predicate.objects.filter(pk__lte=last_predicate).order_by("pk").values_list("name", flat=True)
    at = Change.objects.filter(sequence=sequence).values_list("at", flat=True).first()
    return crc32("\n".join([str(at and at.timestamp()), *names]).encode())


def _continues(position: Position, state: State) -> bool:
    iteration = Change.objects.filter(sequence=position.sequence).values_list("iteration", flat=True).first() or 0
    forgotten = iteration < state.iteration - DETAILED_ITERATIONS
    return not forgotten and position.history == _history(position.sequence, position.predicates)
