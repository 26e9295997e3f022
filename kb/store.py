"""This install's corpus store."""

from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from learners.corpus.store import Store


def corpus_store() -> "Store":
    from learners.corpus.store import Store  # It brings in polars, which most commands never need.

    return Store(settings.NELL_HOME / "corpus")
