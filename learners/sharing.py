"""Handing pieces of work to other workers.

A piece is an *order*: a file in the store, which any worker can fill by writing the result beside it. Its owner does
whatever nobody else has done, by the same code, so no result depends on who helped.
"""

from collections.abc import Callable, Iterator
from math import inf
from typing import Literal, Protocol


class Crew(Protocol):
    """The workers who may fill one kind of order."""

    def offer(self, order: str) -> None: ...

    def unclaimed(self) -> int:
        """How many offers nobody has begun."""

    def take_back(self, patience: float = inf) -> Iterator[str]:
        """Each offer that nobody has begun, or that someone gives up, the last first.

        It ends when nobody has any in hand, or when it has waited so many seconds.
        """


Hire = Callable[[Literal["embed", "score"]], Crew | None]
"""A new crew for a kind of order, if there may be one."""
