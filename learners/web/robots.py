"""What a site allows, by RFC 9309: a robots.txt that is missing allows all, and one that fails allows nothing."""

from functools import lru_cache

from protego import Protego

from learners.web import fetching
from learners.web.fetching import Client, Response

TOKEN = "NELL"
"""The name by which a robots.txt addresses us."""
MOST_BYTES = 512 << 10
"""The RFC asks that 500 KiB be read."""


def fetch(client: Client, origin: str) -> Response:
    """Its body is empty if there is no such file."""
    response = client.get(f"{origin}/robots.txt")
    for _ in range(fetching.MOST_REDIRECTS):
        if response.redirect:
            response = client.get(response.redirect)
    return response


def text_of(response: Response) -> str:
    return response.body[:MOST_BYTES].decode("utf-8-sig", "replace").replace("\0", "")


def allows(text: str, url: str) -> bool:
    return _parsed(text).can_fetch(url, TOKEN)


def delay(text: str) -> float:
    """Seconds between requests, by Crawl-delay or Request-rate."""
    rules = _parsed(text)
    rate = rules.request_rate(TOKEN)
    return max(rules.crawl_delay(TOKEN) or 0.0, rate.seconds / rate.requests if rate and rate.requests else 0.0)


@lru_cache(maxsize=16)
def _parsed(text: str) -> Protego:
    return Protego.parse(text)
