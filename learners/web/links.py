"""Where an answer leads: the links of a page, the entries of a feed, or the URLs of a sitemap."""

import io
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urlsplit
from xml.etree import ElementTree

import feedparser
from selectolax.lexbor import LexborHTMLParser

from learners.corpus.formats.html import MAX_OPEN_TAGS
from learners.decoding import decode
from learners.errors import InputError
from learners.web import fetching, robots, urls
from learners.web.fetching import Response

_ROOT = re.compile(rb"<(?![?!])(?:\w+:)?(\w+)")
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_URL_LINES = re.compile(rb"(?:https?://\S++\s*+)++")
_NOT_TEXT = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|css|js|mp[34]|m4[av]|og[gv]|wav|flac|webm|avi|mov|mkv|woff2?|ttf"
    r"|exe|msi|dmg|apk|deb|rpm|iso|jar|whl|zip|tar(\.\w+)?|tgz|7z|rar|rss|atom)$",
    re.IGNORECASE,
)


class Form(StrEnum):
    PAGE = "page"
    FEED = "feed"
    SITEMAP = "sitemap"
    INDEX = "index"
    """A sitemap of sitemaps."""


class Link(NamedTuple):
    url: str
    stamp: str = ""
    """Where a feed or sitemap says when the page last changed, that. The page need not be asked until it differs."""


class Leads(NamedTuple):
    form: Form
    links: list[Link]
    has_text: bool = False
    """Whether it is to be read itself."""


def listing(response: Response) -> Leads | None:
    """None unless it is a feed or a sitemap. The content decides, since servers give them all sorts of types."""
    body = response.body
    if body.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            body = zlib.decompressobj(31).decompress(body, fetching.MOST_BYTES)
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if _URL_LINES.fullmatch(body):
        return Leads(Form.SITEMAP, _valid(map(Link, decode(body).split()), response.url))
    root = _ROOT.search(_COMMENT.sub(b"", body[:8192])) if body.startswith(b"<") else None
    match root and root[1]:
        case b"urlset":
            return Leads(Form.SITEMAP, _sitemap(body, response.url))
        case b"sitemapindex":
            return Leads(Form.INDEX, _sitemap(body, response.url))
        case b"rss" | b"feed":
            return _feed(body, response.url)
        case b"RDF" if b"purl.org/rss/" in body[:8192]:
            return _feed(body, response.url)
    return None


def page(response: Response) -> Leads:
    """Obeys `noindex` and `nofollow`, in a header, a meta tag or a link."""
    wishes = _header_wishes(response.headers.get("X-Robots-Tag", ""))
    links: list[Link] = []
    too_deep = response.body.count(b"<div") - response.body.count(b"</div") > MAX_OPEN_TAGS  # Reading it will say so.
    if "html" in response.headers.get("Content-Type", "html").lower() and not too_deep:
        tree = LexborHTMLParser(response.body, encoding=True)
        for meta in tree.css(f"meta[name=robots i], meta[name={robots.TOKEN} i]"):
            wishes.update(re.findall(r"\w+", (meta.attrs.get("content") or "").lower()))
        if wishes.isdisjoint(("nofollow", "none")):
            bases = _valid((Link(base.attrs["href"] or "") for base in tree.css("base[href]")), response.url)
            anchors = tree.css("a[href]:not([rel~=nofollow i]), area[href]")
            targets = dict.fromkeys((anchor.attrs["href"] or "").partition("#")[0] for anchor in anchors)
            found = _valid(map(Link, targets), bases[0].url if bases else response.url)
            links = [link for link in found if not _NOT_TEXT.search(urlsplit(link.url).path)]
    return Leads(Form.PAGE, links, has_text=wishes.isdisjoint(("noindex", "none")))


def _header_wishes(header: str) -> set[str]:
    """In `otherbot: noindex, nofollow`, both are for that robot alone."""
    wishes, ours = set(), True
    for part in header.lower().split(","):
        name, colon, wish = (each.strip() for each in part.rpartition(":"))
        if colon and not name.startswith(("max-", "unavailable_after")):
            ours = name == robots.TOKEN.lower()
        if ours:
            wishes.add(wish)
    return wishes


def _sitemap(body: bytes, url: str) -> list[Link]:
    try:
        entries = ElementTree.fromstring(body)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"It is a damaged sitemap: {error}.") from error
    return _valid((Link(each.findtext("{*}loc", ""), each.findtext("{*}lastmod", "")) for each in entries), url)


def _feed(body: bytes, url: str) -> Leads:
    """An entry's text is on its page. The feed's own text is read only if some entry has no page."""
    # Given bytes, feedparser would try them as the name of a file.
    feed = feedparser.parse(io.BytesIO(body), sanitize_html=False, response_headers={"content-location": url})
    # Entries have a stamp even without a date, or the whole archive would be asked for at every visit.
    links = [Link(entry.get("link", ""), dict(entry).get("updated") or "listed") for entry in feed.entries]
    return Leads(Form.FEED, _valid(links, url), has_text=not all(link.url for link in links))


def _valid(links: Iterable[Link], base: str) -> list[Link]:
    found: dict[str, str] = {}
    for url, stamp in links:
        if url.strip():
            with suppress(InputError):
                found.setdefault(urls.canonical(url, base), stamp.strip().replace("\0", "")[:64])
    return [Link(*each) for each in found.items()]
