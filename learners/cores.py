"""Using all the cores for array work, with results that do not depend on how many there are."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore
from typing import TypeVar

import polars as pl

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8  # more only wait for the interpreter's lock


def across_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Like `map`. Each item is done by one thread from start to end, and is asked for only just before its turn.

    There are as many threads as polars has, which heeds a container's limits and POLARS_MAX_THREADS.
    """
    threads = min(pl.thread_pool_size(), MOST_THREADS)
    room, results = Semaphore(threads), []
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            results.append(pool.submit(work, item))
            results[-1].add_done_callback(lambda _: room.release())
            room.acquire()
    return [each.result() for each in results]
