"""Manners: saying who we are, reading robots.txt, and leaving a host time between requests."""

from datetime import datetime, timedelta
from functools import cache
from importlib import metadata

from django.conf import settings
from django.utils import timezone

from kb.models import Host
from learners.web import addresses, fetching, robots

ROBOTS_LIFE = timedelta(days=1)
"""RFC 9309 allows no more. Each visit also reads it afresh."""
LONGEST_DELAY = 86400.0
"""Seconds. A robots.txt may say anything, even infinity."""


def client() -> fetching.Client:
    contact = "".join(each for each in settings.NELL_CONTACT if " " <= each <= "~")
    about = "; ".join(filter(None, ["never-ending language learner", contact]))
    return fetching.Client(f"{robots.TOKEN}/{_version()} ({about})", addresses.networks(settings.NELL_ALLOW_PRIVATE))


def take_turn(host: Host) -> bool:
    """Whether the host may be asked now, and no other worker has got there first."""
    now = timezone.now()
    return bool(Host.objects.filter(origin=host.origin, ready__lte=now).update(ready=now + delay(host)))


def rest(host: Host, seconds: float = 0.0) -> None:
    """After an answer, leave the host alone for its delay, or for longer."""
    ready = timezone.now() + max(delay(host), timedelta(seconds=seconds))
    Host.objects.filter(origin=host.origin, ready__lt=ready).update(ready=ready)


def delay(host: Host) -> timedelta:
    return timedelta(seconds=min(max(settings.NELL_CRAWL_DELAY, robots.delay(host.robots)), LONGEST_DELAY))


def knows_rules(host: Host, since: datetime) -> bool:
    return host.consulted is not None and host.consulted >= max(since, timezone.now() - ROBOTS_LIFE)


def note_rules(host: Host, response: fetching.Response) -> None:
    host.robots, host.consulted = robots.text_of(response), timezone.now()
    host.save(update_fields=["robots", "consulted"])


def forget_idle() -> None:
    Host.objects.filter(ready__lt=timezone.now() - ROBOTS_LIFE).delete()


@cache
def _version() -> str:
    try:
        return metadata.version("nell")
    except metadata.PackageNotFoundError:  # A checkout that was never installed.
        return "0"
