"""Whether this process can reach what it needs: the database, the store, and the broker if there is one."""

import logging
from collections.abc import Callable

from django.conf import settings

from kb.models import State
from kb.store import corpus_store

BROKER_PATIENCE = 3

logger = logging.getLogger(__name__)


def check() -> dict[str, bool]:
    """The cause of a failure goes to the log alone, since it may name hosts and accounts."""
    probes = {"database": State.objects.exists, "store": _store} | ({"broker": _broker} if settings.REDIS_URL else {})
    return {name: _passes(name, probe) for name, probe in probes.items()}


def _passes(name: str, probe: Callable[[], object]) -> bool:
    try:
        probe()
    except Exception as error:
        logger.warning("The %s cannot be used: %s", name, " ".join(str(error).split()))
        return False
    return True


def _store() -> object:
    from learners.corpus.store import MARKER

    return corpus_store().files.read(MARKER)


def _broker() -> object:
    from redis import Redis

    with Redis.from_url(settings.REDIS_URL, socket_timeout=BROKER_PATIENCE, retry=None) as broker:
        return broker.ping()
