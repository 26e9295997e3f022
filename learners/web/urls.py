"""URLs in one spelling, so that a page is fetched once, and the scope that a crawl keeps to."""

import re
from urllib.parse import urljoin, urlsplit

from urllib3.util import parse_url

from learners.errors import InputError

LONGEST_URL = 2000
"""What browsers and sitemaps allow, and a database's index holds."""
PORTS = {"http": 80, "https": 443}
_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|msclkid)=", re.IGNORECASE)


def looks_like_url(place: str) -> bool:
    return bool(re.match(r"\s*([a-z][a-z0-9+.-]+://|www\.)", place, re.IGNORECASE))


def typed(text: str) -> str:
    """The URL that a person means, who may have left out its scheme."""
    text = text.strip()
    if not text or text.startswith(("/", ".", "~")):
        raise InputError("Give a web address, such as https://example.org/news/.")
    return canonical(text if re.match(r"[a-z][a-z0-9+.-]*:(?!\d)", text, re.IGNORECASE) else f"https://{text}")


def canonical(link: str, base: str = "") -> str:
    """Absolute and in ASCII, without a fragment, a default port or the parameters that only track visitors."""
    try:
        url = parse_url(urljoin(base, link.strip()))
    except ValueError as error:
        raise InputError(f"{link[:200]!r} is not a valid web address.") from error
    if url.scheme not in PORTS or not url.host or not re.fullmatch(r"[\w.-]+|\[[\da-f:.]+\]", url.host):
        raise InputError(f"{link[:200]!r} is not an http or https address.")
    if url.auth:
        raise InputError("A web address may not hold a user name or password, since everyone would see it.")
    query = "&".join(part for part in (url.query or "").split("&") if not _TRACKING.match(part))
    port = None if url.port == PORTS[url.scheme] else url.port
    whole = url._replace(port=port, path=url.path or "/", query=query or None, fragment=None).url
    if len(whole) > LONGEST_URL:
        raise InputError(f"A web address may have {LONGEST_URL:,} characters at most.")
    return whole


def origin(url: str) -> str:
    """The scheme, host and port: what one robots.txt governs."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def folder(url: str) -> str:
    return urljoin(url, ".")


def within(url: str, scope: str) -> bool:
    """Whether the URL starts with the scope. Sites link to themselves with either scheme, and with or without www."""
    return _bare(url).startswith(_bare(scope))


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")
