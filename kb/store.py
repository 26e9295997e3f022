"""This install's corpus store: NELL_STORE, or a folder in NELL_HOME."""

from functools import lru_cache
from typing import TYPE_CHECKING

from django.conf import settings

from learners.errors import InputError

if TYPE_CHECKING:
    from learners.corpus.store import Store


def corpus_store() -> "Store":
    return _opened(settings.NELL_STORE or str(settings.NELL_HOME / "corpus"))


@lru_cache(1)
def _opened(location: str) -> "Store":
    from learners.corpus.store import MARKER, Store  # It brings in polars, which most commands never need.
    from learners.storage import Storage

    # Tidying and restoring delete what no row lists, so a store must not start among someone's own files.
    found = [] if (files := Storage(location)).exists(MARKER) else files.names()
    if found and not any(name.partition(".")[0] == MARKER for name in found):
        raise InputError(f"{location} holds other files, such as {found[0]}. Give NELL_STORE a folder of its own.")
    return Store(location)
