import pytest

from kb.browsing.documents import WINDOW, passage
from learners.corpus.document import Document, Span


@pytest.mark.parametrize("text", ["", "word " * 12_000, "line of words\n" * 5_000, "x" * 50_000])
def test_reading_on_gives_the_whole_text_once(text):
    read, start = "", 0
    while start is not None:
        page = passage(Document(text), start, Span(0, 0))
        assert len(page.before + page.after) <= WINDOW
        read, start = read + page.before + page.marked + page.after, page.later
    assert read == text


def test_a_long_document_opens_at_the_marked_sentence():
    text = "word " * 12_000 + "This is it. " + "word " * 12_000
    page = passage(Document(text), None, Span(60_000, 60_011))
    assert page.marked == "This is it."
    assert page.earlier < 60_000 < page.later
