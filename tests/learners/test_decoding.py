import pytest

from learners.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["a,b\nCafé,city\n", "São Paulo isn’t “small”", "x,y\n" * 50_000 + "é"], ids=len)
def test_text_reads_the_same_in_every_usual_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_meaningless_byte_leaves_a_mark():
    assert decode(b"a\x81b") == "a\ufffdb"
