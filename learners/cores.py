"""Using all the cores for array work, with results that do not depend on how many there are."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8  # more only wait for the interpreter's lock


def across_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Like `map`. Each item is done by one thread from start to end."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        return list(pool.map(work, items))
