import pytest

from learners.errors import InputError
from learners.web import links
from learners.web.fetching import Response
from learners.web.links import Link

ORIGIN = "https://example.org"


def answer(body, **headers):
    return Response(f"{ORIGIN}/news/feed", 200, headers, body if isinstance(body, bytes) else body.encode())


def test_links_follow_the_base_and_the_pages_encoding():
    body = (
        b'<meta charset=latin1><base href="/a/"><a href="caf\xe9">x</a><a href=b rel="ugc NoFollow">y</a><a href>z</a>'
    )
    assert links.page(answer(body)).links == [Link(f"{ORIGIN}/a/caf%C3%A9")]


@pytest.mark.parametrize(
    ("header", "read"),
    [("noindex", False), ("other: nofollow, noindex", True), ("NELL: none", False), ("max-snippet: 9, noindex", False)],
)
def test_a_robots_header_counts_unless_it_is_for_another_robot(header, read):
    assert links.page(answer("<p>Hello", **{"X-Robots-Tag": header})).has_text == read


@pytest.mark.parametrize(
    "body",
    [
        '\ufeff\n<?xml version="1.0"?><!-- <html> --><feed xmlns="http://www.w3.org/2005/Atom"><entry>'
        '<link rel="edit" href="x"/><link href="a?b=1&amp;c=2"/></entry></feed>',
        "<rss><channel><item><title>Salt & pepper</title><link><![CDATA[a?b=1&c=2]]></link></item></channel></rss>",
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">'
        "<item><link>a?b=1&amp;c=2</link></item></rdf:RDF>",
        "<urlset><url><loc>\n a?b=1&amp;c=2\n</loc></url><url/></urlset>",
    ],
    ids=["atom", "sloppy rss", "rss 1", "sitemap"],
)
def test_feeds_and_sitemaps_are_known_by_their_content(body):
    assert [link.url for link in links.listing(answer(body)).links] == [f"{ORIGIN}/news/a?b=1&c=2"]


def test_a_page_is_no_listing_and_a_damaged_sitemap_says_so():
    assert links.listing(answer("<!doctype html><html><rss>")) is None
    with pytest.raises(InputError, match="damaged sitemap"):
        links.listing(answer("<urlset><url>"))


def test_links_to_documents_are_kept_and_those_to_media_and_archives_are_not():
    body = "".join(f'<a href="/{name}">x</a>' for name in ("a.pdf", "b.html.gz", "c.JPG", "d.tar.gz", "e.zip?v=1"))
    assert links.page(answer(body)).links == [Link(f"{ORIGIN}/a.pdf"), Link(f"{ORIGIN}/b.html.gz")]
