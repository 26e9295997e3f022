"""Using all the cores for array work, with results that do not depend on how many there are."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import polars as pl

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8  # more only wait for the interpreter's lock


def across_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Like `map`. Each item is done by one thread from start to end.

    There are as many threads as polars has, which heeds a container's limits and POLARS_MAX_THREADS.
    """
    with ThreadPoolExecutor(min(pl.thread_pool_size(), MOST_THREADS)) as pool:
        return list(pool.map(work, items))
