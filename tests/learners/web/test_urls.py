from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learners.errors import InputError
from learners.web import urls


@pytest.mark.parametrize(
    ("text", "url"),
    [
        (" HTTP://Example.ORG:80 ", "http://example.org/"),
        ("example.org:8443/a/../b#top", "https://example.org:8443/b"),
        ("https://example.org/café au lait?utm_source=x&q=1", "https://example.org/caf%C3%A9%20au%20lait?q=1"),
        ("https://bücher.example/", "https://xn--bcher-kva.example/"),
    ],
)
def test_a_typed_address_has_one_spelling(text, url):
    assert urls.typed(text) == url


@pytest.mark.parametrize(
    "text",
    [
        "",
        "/home/notes",
        "file:///notes.txt",
        "ftp://example.org",
        "https://me:pw@example.org",
        "http://[",
        "a b",
        "a" * 3000,
    ],
    ids=lambda text: text[:30],
)
def test_what_is_not_a_web_address_is_refused(text):
    with pytest.raises(InputError):
        urls.typed(text)


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(["http://", "//", "é", *"/.:?#%@[]\\ \0\nab1"])).map("".join))
def test_any_link_is_refused_or_becomes_plain_ascii(link):
    with suppress(InputError):
        url = urls.canonical(link, "https://example.org/a/")
        assert all("!" <= each <= "~" for each in url)
        assert url.startswith(f"{urls.origin(url)}/")


def test_a_scope_ignores_scheme_and_www_but_not_the_rest_of_the_host():
    scope = urls.folder("https://example.org/docs/index.html?page=/2")
    assert urls.within("http://www.example.org/docs/a", scope)
    assert not urls.within("https://example.org/blog/", scope)
    assert not urls.within("https://example.org.test/", urls.typed("example.org"))
